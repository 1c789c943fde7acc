"""Accounts of a run, for people and programs."""
