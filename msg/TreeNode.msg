# One node of a behaviour tree.
string name
int32 depth
string status  # success or failure; empty if it was not ticked
string note
