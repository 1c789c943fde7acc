"""The household's day: its periods, and when each resident sleeps, eats and goes out."""
