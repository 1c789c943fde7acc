"""The forest benchmark: household requests with many constraints."""
