# All that the robot believes. A fact in neither list is false.
builtin_interfaces/Time stamp  # the time of the latest observation that was applied
uint64 revision
SceneObject[] objects
Fact[] facts
Fact[] unknown
Quantity[] quantities
Literal[] assumed  # what has been assumed, and not sensed since
Origin[] origins   # the last entry that lists a fact counts; unlisted facts are from the home file
