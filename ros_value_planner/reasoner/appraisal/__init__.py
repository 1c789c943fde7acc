"""Guessing the traits and the proper place of things that no rule names."""
