"""The values benchmark: the robot's gain, compared with the optimum and with baselines."""
