"""The memory benchmark: recall, search for things, loop detection, and work during waits."""
