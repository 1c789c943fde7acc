"""The Robotouille benchmark: cooking tasks, some of which need waiting."""
