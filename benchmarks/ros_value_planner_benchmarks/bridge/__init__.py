"""What robot_bridge costs on a robot that publishes many transforms."""
