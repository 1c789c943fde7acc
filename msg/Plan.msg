# The plan that is being executed. A new one follows each change to it.
builtin_interfaces/Time stamp
Subgoal subgoal
Step[] steps
CausalLink[] links
