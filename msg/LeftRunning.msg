# A subgoal that waits for something which goes on by itself.
Subgoal subgoal
Fact step        # the wait
float64 seconds  # until the robot must be back
Literal[] back   # what it means to be back
