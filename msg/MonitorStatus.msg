string THINKING=thinking
string ACTING=acting
string IDLE=idle
string FINISHED=finished

builtin_interfaces/Time stamp
string activity
