"""Other decision methods, for comparison."""
