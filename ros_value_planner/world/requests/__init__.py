"""Requests in their structured form, and their files."""
