# One object in the world.
string name  # cup_1
string type  # its PDDL type: item
string kind  # what a person calls it: cup
