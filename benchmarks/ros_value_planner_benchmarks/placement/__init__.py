"""Where things belong, against people's labels."""
