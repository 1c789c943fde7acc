# A problem that the robot cannot solve, and that a person should know about.
string HAZARD=hazard  # a danger in the home
string NEED=need      # a person's hunger or thirst
string SENSOR=sensor  # a fact that can no longer be sensed
string SERVER=server  # a skill's server that is missing

builtin_interfaces/Time stamp  # when it was raised
string id         # the same each time that this cause occurs
string kind
string text       # what is wrong and why the robot cannot solve it, in plain words
string rule       # the safety rule or value rule that it comes from, if there is one
string[] objects  # the objects that it is about
float64 severity  # a greater number is worse
