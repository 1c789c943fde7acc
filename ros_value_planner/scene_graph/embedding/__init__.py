"""The graph network that turns a scene into a vector, and its training."""
