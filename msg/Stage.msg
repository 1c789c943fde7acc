# One part of a subplan, with its start and end in the timetable.
string subtask  # REQUEST_ID/NAME
string subplan
Subgoal subgoal
string[] things  # the objects that it may use
Fact[] steps     # the expected steps; the grounder plans the real ones
bool is_wait     # an appliance works, and the robot is free
float64 start    # as in Constraint
float64 end
