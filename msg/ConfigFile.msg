string name  # as the node opened it; one that comes with the package is bundled/NAME
string text
