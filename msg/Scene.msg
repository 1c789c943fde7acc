# All that the robot believes. A fact in neither list is false.
builtin_interfaces/Time stamp  # of the latest observation taken in
uint64 revision
SceneObject[] objects
Fact[] facts
Fact[] unknown
Quantity[] quantities
Literal[] assumed  # what has been assumed, and not sensed since
