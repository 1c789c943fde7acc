# A subgoal that was weighed, as if it were done next.
Subgoal subgoal
Amount[] gains            # by value dimension
float64 weighted_gain     # for this persona
float64 seconds
Amount[] averted          # the losses that it prevents, over the time that is looked ahead
float64 weighted_averted
bool planned              # the grounder has a validated plan for it
bool unreachable          # the planner or the robot cannot do it, so it is set aside
string objection          # why it cannot be chosen; empty if it can
