# What was understood.
string id
string text
Subtask[] subtasks
Constraint[] constraints
string[] unread  # the parts that were not understood
string[] notes   # what was taken as background, or assumed
Doubt[] doubts
