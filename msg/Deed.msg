# One goal that the robot has worked on.
float64 clock       # when it ended, as in Constraint
string description
string[] things     # the objects that its goal names
bool succeeded
