"""The Gazebo benchmark: a run of the robot in Gazebo, with and without disturbances."""
