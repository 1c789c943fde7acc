# Twice a second, while a node is active.
string incarnation  # changes when the node starts again
