# A subgoal that was weighed.
Subgoal subgoal
Amount[] gains         # by value dimension
float64 weighted_gain  # for this persona
float64 seconds
bool planned           # true: projected from a validated plan; false: estimated
bool unreachable       # the planner found no plan
string objection       # why it cannot be chosen; empty if it can
