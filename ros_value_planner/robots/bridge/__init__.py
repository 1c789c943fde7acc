"""Connects a real robot through its robot file: skills become ROS calls, topics become facts."""
