"""Taking requests, carrying them out, and telling truthfully how they went."""
