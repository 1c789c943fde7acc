# Who last told of some facts, and when.
builtin_interfaces/Time stamp
string source
string[] facts  # facts and quantities, in PDDL: (battery)
