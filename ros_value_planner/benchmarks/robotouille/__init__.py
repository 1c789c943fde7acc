"""Robotouille's cooking tasks."""
