"""Turning what a household says that it wants into weights, value rules and house rules."""
