# One standing order, and how it has been kept.
string id
string text  # the words in which it was given; empty for the structured form
string speaker
OrderTerms terms
Subtask[] subtasks        # empty if `terms` has a task in words, or a reminder
Constraint[] constraints  # their times are times of day
string says               # the whole order, in words
bool is_active            # false once it will never fire again
string next               # the next local time that it names, as YYYY-MM-DDTHH:MM:SS; may be empty
Firing[] firings          # the latest 20, oldest first
# The numbers of all firings with each outcome.
uint32 kept
uint32 not_kept
uint32 missed
