"""TravelPlanner: the Behavior Forest on trips that are asked for in words."""
