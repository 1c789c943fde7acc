# All that the robot believes. A fact in neither list is false.
builtin_interfaces/Time stamp  # of the latest observation taken in
uint64 revision
SceneObject[] objects
Fact[] facts
Fact[] unknown
Quantity[] quantities
Literal[] assumed  # what has been assumed, and not sensed since
Origin[] origins   # a fact that none lists is as the home file gave it; the last to list it counts
