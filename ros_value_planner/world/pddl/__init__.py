"""PDDL: its model, and the reader that builds it."""
