"""Requests: what they are made of, reading them from words, and planning them."""
