"""The value-planner command."""
