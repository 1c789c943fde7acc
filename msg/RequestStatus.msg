# A request, its phase and its progress.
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
string FEASIBLE=feasible  # the result of a request with is_trial, if it could be met
string ANSWERED=answered  # it was a question, and `detail` has the answer
string STANDING=standing  # it has become a standing order, and `detail` says what will happen

builtin_interfaces/Time stamp
Request request
string phase
string detail
string[] begun     # the names of the subtasks that have started
string[] done
Amount[] used      # by resource
string[] unmet     # what was broken or given up
string[] conflict  # the subtasks and constraints that cannot all be met
string offer       # a question to confirm, an offer to do a part, or the relaxation that costs the persona least
ModelCall[] model_calls  # the calls that read the request; only one message has them
string speaker     # who asked; may be empty
float64 clock      # the time of the stamp, counted as in Constraint
string date        # the date at `clock`, as YYYY-MM-DD
string order_id    # the standing order that it is a firing of, or in the phase `standing` has given
