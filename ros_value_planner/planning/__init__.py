"""Search, relaxation and plan constraints, which three of the nodes share."""
