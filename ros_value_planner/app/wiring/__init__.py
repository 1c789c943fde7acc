"""Building each node's core from its settings, and running them all in one process."""
