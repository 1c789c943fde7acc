# A state that a request or a safety rule has ruled out for a time. It is kept as a house rule is.
string says
string never   # a condition in PDDL
float64 start  # seconds since midnight
float64 end
string source  # what it comes from, in words that `says` can follow; empty for a request
