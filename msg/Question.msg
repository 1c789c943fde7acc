# Published when it is asked, and again when it is closed. Answer with the `answer` service.
string APPROVAL=approval
string HELP=help
string PREFERENCE=preference

string YES=yes
string NO=no
string UNANSWERED=unanswered

builtin_interfaces/Time stamp
string id
string kind
string text
float64 seconds  # how long the robot waits
string reply     # empty while it is open
