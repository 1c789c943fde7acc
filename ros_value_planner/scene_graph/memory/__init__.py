"""What the robot remembers: earlier scenes, and where things were seen."""
