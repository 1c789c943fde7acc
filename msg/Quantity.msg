# The value of a PDDL function: (battery) = 0.8.
Fact term
float64 value
