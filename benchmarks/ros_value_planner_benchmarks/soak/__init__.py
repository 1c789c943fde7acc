"""Endurance: a month of work, nodes that are killed, and runs that are stopped."""
