string point   # what the critic raised
string answer  # what the generator did about it
