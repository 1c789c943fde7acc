# A state to bring about, and the reason for it.
string rule         # the value rule that it serves
Literal[] goal      # at most three, including errands on the way
string condition    # in PDDL, to hold at the end too: a free hand, a door shut again
string description  # "turn off stove_1"
string purpose      # "stove_1 is on and could start a fire"
