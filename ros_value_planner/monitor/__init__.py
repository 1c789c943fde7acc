"""Carrying out subgoals in closed loop."""
