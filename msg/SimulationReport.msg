# The simulator's true state and gains, for scoring. No planner node subscribes to it.
builtin_interfaces/Time stamp
uint32 objects
Amount[] gains   # with the losses taken off
Amount[] losses
Fact[] facts
Quantity[] quantities
string news  # what has just happened in the home, if anything
bool final
string fault     # the type of a fault that has just been injected
string skill_id  # the skill that the fault affects
