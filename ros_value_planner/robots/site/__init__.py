"""The geometry of a real robot's site: the site file, the Nav2 map, and coordinate frames."""
