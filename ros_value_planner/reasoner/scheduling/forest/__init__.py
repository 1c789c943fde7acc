"""Behavior Forest: a tree for each subtask, and a coordinator. It knows of no domain."""
