"""Planning engines. Each runs as a process of its own, which can be ended."""
