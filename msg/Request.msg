# A person's request, as it was understood.
string id
string text
Subtask[] subtasks
Constraint[] constraints
string[] not_understood  # the parts of the text that were not understood
string[] notes   # what was taken as background, or assumed
Ambiguity[] ambiguities
OrderTerms standing  # empty unless the request gives a standing order
