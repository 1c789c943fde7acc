# One call to the robot: a skill that the monitor sent, or a call that a skill made.
builtin_interfaces/Time stamp
string skill_id
string kind      # skill; or action, service, topic, plansys2, python or ask
string name
string type
string request   # as YAML, since it may be of any type
string result    # also YAML; empty in the message that is published as the call begins
bool dry_run     # nothing was sent
