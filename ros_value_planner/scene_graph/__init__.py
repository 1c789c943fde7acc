"""The belief, its embedding, and what is remembered."""
