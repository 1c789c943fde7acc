# A file that a node read.
string name  # the path that the node opened; a file that comes with the package is bundled/NAME
string text
