# A change to the requests that would resolve a conflict.
string says
float64 cost  # by the persona's weights
