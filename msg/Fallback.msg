# Something did not work as it should, and a node carried on without it.
builtin_interfaces/Time stamp
string node
string detail
