# A guess about something that no rule names. The reasoner acts as if it were true.
string subject      # the object
Literal[] literals
string says         # "kimchi_1 belongs at fridge_1"
string source       # example, person, model or embeddings

# These are set if the guess is that something is worth doing.
string outcome      # its entry under `outcomes` in values.yaml
string[] objects    # one for each variable of that entry
Amount[] gains      # by value dimension
