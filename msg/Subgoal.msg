string rule         # the value rule that it serves
Literal[] goal      # at most three, all to hold together
string condition    # in PDDL, to hold at the end too: a free hand, or a problem file's goal
string description  # "turn off stove_1"
string purpose      # "stove_1 is on and could start a fire"
