# What a request has ruled out. It is kept as a house rule is.
string says
string never   # a condition in PDDL
float64 start  # seconds since midnight
float64 end
