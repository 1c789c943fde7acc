"""The main job in pyrobosim."""
