"""The main job in Gazebo."""
