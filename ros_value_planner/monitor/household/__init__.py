"""The people who live with the robot: their day, courtesy to them, and what they want."""
