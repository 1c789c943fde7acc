"""Replays the contents of a bag to the planner."""
