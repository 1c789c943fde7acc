"""Turning words into a meaning. See docs/request-words.md."""
