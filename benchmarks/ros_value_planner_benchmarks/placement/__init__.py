"""The placement benchmark: where things belong, compared with people's labels."""
