"""Homes: our YAML, VirtualHome graphs and the generator."""
