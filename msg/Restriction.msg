# A state that a request or a safety rule forbids for a time. It is enforced like a house rule.
string says
string never   # a condition in PDDL
float64 start  # seconds since midnight
float64 end
string source  # what it comes from, in words that `says` can follow; empty for a request
