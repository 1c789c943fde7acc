# Each node publishes this twice a second while it is active.
string incarnation  # changes when the node starts again
