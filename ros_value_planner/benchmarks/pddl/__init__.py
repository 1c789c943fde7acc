"""Public PDDL files."""
