# The monitor's diagnosis of a failure, and the remedies that it considered.
string STRATEGY_ERROR=strategy_error
string SCRIPT_PARSING_ERROR=script_parsing_error
string PRECONDITION_VIOLATED=precondition_violated
string EFFECT_MISSING=effect_missing
string OBJECT_NOT_FOUND=object_not_found
string PATH_BLOCKED=path_blocked
string GRASP_FAILED=grasp_failed
string TIMEOUT=timeout
string RESOURCE_EXHAUSTED=resource_exhausted
string HARDWARE_FAULT=hardware_fault

string error       # empty after a veto, a pause or a restart
string[] signs  # the evidence for the diagnosis
float64 severity
float64 doubt      # the chance that the fault will last
string[] recalled  # earlier failures of the same cause, and what cured them
Edge[] edges       # the possible remedies; the chosen one comes first
ModelCall[] model_calls
