"""Diagnosing a failed step, and choosing a remedy."""
