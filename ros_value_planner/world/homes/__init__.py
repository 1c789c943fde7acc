"""Homes: our YAML format, VirtualHome graphs, pyrobosim worlds and generated homes."""
