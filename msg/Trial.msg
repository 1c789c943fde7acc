# One attempt at a step, kept because it failed or is related to a failure.
builtin_interfaces/Time stamp
string id
Fact action
Amount[] parameters
string[] causes  # all that could be blamed if it failed: the step, its route, its effect, the part
string error     # as in Recovery; empty if it succeeded
string blamed    # one of the causes
string follows   # the failed trial that led to this one
string remedy    # the remedy that led to it, as in Edge
