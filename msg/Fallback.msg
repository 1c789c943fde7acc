# Something did not work as it should, and a node continued without it.
builtin_interfaces/Time stamp
string node
string detail
