# A sequence of subgoals, as the critic projected it.
string source      # who proposed it: course, search, model, critic or adjuster
Subgoal[] subgoals
Amount[] gains     # by value dimension
Amount[] averted   # the losses that it prevents, compared with doing nothing
float64 seconds
float64 score      # weighted gains plus weighted averted losses, minus the price of the time
