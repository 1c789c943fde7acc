"""The ALFWorld benchmark: household tasks as text games."""
