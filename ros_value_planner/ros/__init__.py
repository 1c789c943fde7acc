"""Runs each node's core as a ROS 2 node. No other package imports rclpy."""
