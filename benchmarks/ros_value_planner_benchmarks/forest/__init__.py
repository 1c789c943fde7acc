"""Household requests with many constraints."""
