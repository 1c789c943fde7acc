# The behaviour tree of one subtask, and the subplan that it chose.
string subtask
TreeNode[] nodes  # depth first
string chosen
