# A demand that the coordinator made of one behaviour tree, and the tree's answer.
int32 round
string violation
string tree
string demand
string answer  # its new subplan; empty if it has none
