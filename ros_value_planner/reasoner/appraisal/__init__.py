"""Guessing about things that no rule names."""
