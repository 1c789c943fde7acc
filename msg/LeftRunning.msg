# A subgoal that is waiting for an appliance, while the robot does other work.
Subgoal subgoal
Fact step        # the step that waits
float64 seconds  # until the robot must be back
Literal[] back   # what must hold for the robot to count as back
