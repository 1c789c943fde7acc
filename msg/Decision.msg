builtin_interfaces/Time stamp
string id
string role  # generator: a fresh choice; adjuster: a failed subgoal rewritten
Situation situation
string persona
Amount[] weights
Amount[] pressures  # internal status, each from 0 to 1
string model
Option[] options    # the chosen one first, if there is one
Critique[] critique
ModelCall[] model_calls
Subgoal[] agenda    # empty: nothing is worth doing
string reason
