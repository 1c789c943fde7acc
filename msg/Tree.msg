string subtask
TreeNode[] nodes  # depth first
string chosen
