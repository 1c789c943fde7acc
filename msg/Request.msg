# What was understood.
string id
string text
Subtask[] subtasks
Constraint[] constraints
string[] not_understood  # parts of the text
string[] notes   # what was taken as background, or assumed
Ambiguity[] ambiguities
