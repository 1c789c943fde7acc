"""The TravelPlanner benchmark: the Behavior Forest plans trips that are asked for in words."""
