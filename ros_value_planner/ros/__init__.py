"""The cores as ROS 2 nodes. Nothing else imports rclpy."""
