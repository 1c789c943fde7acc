# The result of scheduling all open requests together.
builtin_interfaces/Time stamp
float64 clock  # the time of the stamp, counted as in Constraint
string cause
Tree[] trees   # the most urgent first
Feedback[] feedback
int32 rounds
Stage[] stages
Amount[] uses
bool has_slack  # the timetable would hold if it began some minutes later
# The remaining fields are set when no joint plan was found.
string fault
bool is_cut_short  # the search gave up, so a plan may still exist
bool is_forbidden  # a house rule is in the conflict
string[] conflict
Concession[] concessions  # the cheapest first

string date  # the date at `clock`, as YYYY-MM-DD; it is always set
