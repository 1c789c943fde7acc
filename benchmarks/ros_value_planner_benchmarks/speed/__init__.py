"""The speed benchmark: grounding against a whole-problem planner, and cost against home size."""
