"""Executing one goal's plan, step by step."""
