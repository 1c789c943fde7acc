"""The soak benchmark: a month of work, idle CPU use, killed nodes, and stopped runs."""
