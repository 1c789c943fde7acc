"""Writing and reading rosbag2, without ROS."""
