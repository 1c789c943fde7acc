# A condition that one step brings about and a later one needs. Steps are counted from 1.
string condition  # in PDDL
uint32 supplier   # 0 if it holds from the start
uint32 consumer   # 0 if the goal needs it
