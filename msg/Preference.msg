# Something that the robot has learnt about what the household wants.
string id
WorkScope scope
float64 factor   # multiplies the gains of work in the scope; with 0, that work is not done
string place     # where the thing of the scope is kept, if that is what was learnt
string says
string evidence  # what it was learnt from
