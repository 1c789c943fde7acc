"""Robots that serve the skill action."""
