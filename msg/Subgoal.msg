string rule         # the value rule that it serves
Literal[] goal      # at most three, all to hold together
string condition    # a problem file's goal, in PDDL; empty for a value rule's subgoal
string description  # "turn off stove_1"
string purpose      # "stove_1 is on and could start a fire"
