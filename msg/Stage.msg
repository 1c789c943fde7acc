# A piece of a subplan, with its place in the timetable.
string subtask  # REQUEST_ID/NAME
string subplan
Subgoal subgoal
string[] things  # that it may use
Fact[] steps     # as foreseen; the grounder plans those that are run
bool is_wait     # an appliance works, and the robot is free
float64 start    # as in Constraint
float64 end
