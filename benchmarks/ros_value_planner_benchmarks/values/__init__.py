"""Gain, against the optimum and the baselines."""
