"""The behaviour forest, applied to work in a home."""
