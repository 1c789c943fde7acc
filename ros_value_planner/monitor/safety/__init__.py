"""Hazards, alerts and switches."""
