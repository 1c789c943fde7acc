# One point that the critic raised about an agenda.
string point   # what the critic raised
string answer  # what the generator did about it
