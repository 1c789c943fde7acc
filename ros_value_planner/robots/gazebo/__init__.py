"""A mobile manipulator in Gazebo."""
