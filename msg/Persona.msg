# The persona that the next decision will be made by.
string name
string description
Amount[] weights  # they add up to 1
float64 min_rate  # the weighted gain, per minute, below which it would rather wait
