# A named number: a gain in a value dimension, a weight, a status pressure or a rule's tally.
string name
float64 value
