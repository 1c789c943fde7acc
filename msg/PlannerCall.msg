# One goal that was given to the grounder, and its answer.
builtin_interfaces/Time stamp  # when it was answered
Literal[] goal
string condition
string verdict  # as in GroundSubgoal
Step[] steps
string detail
string engine
float64 seconds
