# From the coordinator to one tree.
int32 round
string violation
string tree
string demand
string answer  # its new subplan; empty if it has none
