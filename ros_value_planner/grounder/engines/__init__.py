"""Planning engines. Each runs in its own process, so that it can be stopped at any time."""
