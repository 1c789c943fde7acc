"""Where things are, in metres: the site file, its map, and coordinate frames."""
