# Everything a decision depends on, apart from the reasoner's own configuration.
Scene scene
Amount[] tallies      # how often each rule has paid lately
Subgoal[] set_aside   # failed lately: not to be proposed
float64 seconds_left  # infinite when the run has no end
float64 time_of_day   # seconds since midnight, for house rules
Subgoal[] course      # what is left of the last agenda
Fact[] avoid          # steps that are known to fail
Limit[] limits        # what the robot cannot do
Recalled[] recalled   # similar scenes from memory
Whereabouts[] guesses  # where each missing thing is assumed to be
string[] waits        # actions that the monitor leaves running
LeftRunning[] left_running
Restriction[] restrictions  # of the open requests
string date           # YYYY-MM-DD
string[] courtesies   # why the robot keeps out of a room, or keeps quiet; `avoid` has their steps
Preference[] preferences  # what it has learnt about the household
Persona[] personas    # of the residents who have one, each under the resident's name
Amount[] recent_gains  # by dimension, over about the last day; they show whose turn it is
