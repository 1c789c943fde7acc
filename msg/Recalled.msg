# A scene from memory that is like the present one, and what was done from there.
uint64 scene        # its number in the memory
uint64 trace        # the number of the first scene of its trace
float64 distance    # between the embeddings, from 0 to 2
Subgoal[] subgoals  # in order, without those that failed
