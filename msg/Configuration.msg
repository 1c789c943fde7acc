# What a node was started with. It is published each time that the node becomes active.
builtin_interfaces/Time stamp
string node         # its role, such as value_reasoner
uint32 version      # of the format of these topics
string parameters   # all of them, defaults included, as a JSON object
ConfigFile[] files  # the files that it read, except models and stored state
