"""The decision methods other than the default, which are there for comparison."""
