"""The trained reader's two networks, and their weights files."""
