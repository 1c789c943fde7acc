# The vector by which the memory finds scenes that are similar to this one.
builtin_interfaces/Time stamp
uint64 revision   # of the scene that was embedded
float32[] vector  # unit length; the scene as the persona sees it
