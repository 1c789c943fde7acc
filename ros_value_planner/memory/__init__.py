"""The belief, and its embedding."""
