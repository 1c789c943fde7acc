# A guess about something that no rule names. The reasoner acts as if it were true.
string subject      # the object
Literal[] literals
string says         # "kimchi_1 belongs in fridge_1"
string source       # example, model, embeddings or commonest place
