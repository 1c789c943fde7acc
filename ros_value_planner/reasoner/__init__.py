"""Choosing what to do: generator, critic and adjuster."""
