"""Recall, search, loops and waits."""
