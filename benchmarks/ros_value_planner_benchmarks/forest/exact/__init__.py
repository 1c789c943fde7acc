"""The parts of the exact solver."""
