# The plan that is being executed. A new one follows each replanning.
builtin_interfaces/Time stamp
Subgoal subgoal
Step[] steps
