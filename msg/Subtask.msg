# One goal of a request.
string name
string goal         # a condition in PDDL
string description  # "cook dinner"; the name, if empty
bool is_fresh       # best done shortly before its deadline, as a meal is
