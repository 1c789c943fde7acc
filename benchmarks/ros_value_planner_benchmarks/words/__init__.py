"""Whether the robot does what people mean by their words."""
