string READING=reading
string UNDERSTOOD=understood
string WORKING=working
string KEEPING=keeping  # the subtasks are done, and a constraint still runs
# These are final.
string MET=met
string NOT_MET=not_met
string CANCELLED=cancelled
string UNCLEAR=unclear
string REFUSED=refused
string CONFLICT=conflict
string UNDECIDED=undecided  # the search gave up
string FEASIBLE=feasible  # of a trial

builtin_interfaces/Time stamp
Request request
string phase
string detail
string[] begun     # subtasks
string[] done
Amount[] used      # by resource
string[] unmet     # what was broken or given up
string[] conflict  # subtasks and constraints that cannot all be met
string offer       # to go on with a part, or the relaxation that costs the persona least
ModelCall[] model_calls  # of the reading; in one message only
