# One action in a plan, with its time.
Fact action
float64 start     # seconds after the plan's start
float64 duration  # expected seconds
