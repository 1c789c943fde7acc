"""A real robot, bound by a YAML file: its skills to ROS calls, and its topics to facts."""
