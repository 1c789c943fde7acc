"""Putting what a bag holds to the planner again."""
