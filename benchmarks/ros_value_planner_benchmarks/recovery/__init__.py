"""Injected faults, and the reaction to a hazard."""
