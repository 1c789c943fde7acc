# What the monitor is doing now.
string THINKING=thinking
string ACTING=acting
string WAITING=waiting
string ASKING=asking
string PAUSED=paused
string IDLE=idle
string FINISHED=finished

builtin_interfaces/Time stamp
string activity
string detail        # why it is paused, or what it waits for
Subgoal[] subgoals   # the active one, and then those that it interrupted
Step[] running
Question question    # its id is empty if none is open
Fact[] avoided       # steps that are known to fail
float64 time_of_day  # at the stamp, in seconds since midnight
Alert[] alerts       # as on the topic `alerts`
string[] hazards     # everything that is unsafe now, the worst first, including what the robot has turned on
string date          # at the stamp, as YYYY-MM-DD
