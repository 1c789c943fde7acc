"""The recovery benchmark: injected faults, and the time to react to a hazard."""
