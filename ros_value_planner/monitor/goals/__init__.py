"""The goals that the monitor works on, and where they come from."""
