# One coordination of all the open requests.
builtin_interfaces/Time stamp
float64 clock  # that moment, as in Constraint
string cause
Tree[] trees   # the most urgent first
Feedback[] feedback
int32 rounds
Stage[] stages
Amount[] uses
bool has_slack  # the timetable would hold if it began some minutes later
# The rest is for when no joint plan was found.
string fault
bool is_cut_short  # the search gave up, so there may be one
bool is_forbidden  # a house rule is in the conflict
string[] conflict
Concession[] concessions  # the cheapest first
