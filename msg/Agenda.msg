# A sequence of subgoals, as the critic projected it.
string source      # who proposed it: course, search, model, critic or adjuster
Subgoal[] subgoals
Amount[] gains     # by value dimension
Amount[] averted   # the losses that it prevents, against doing nothing
float64 seconds
float64 score      # what agendas are compared by: both, weighted, less the price of the time
