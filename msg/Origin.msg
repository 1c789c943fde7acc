# The source that last reported some facts, and when it did.
builtin_interfaces/Time stamp
string source
string[] facts  # facts and quantities, in PDDL: (battery)
