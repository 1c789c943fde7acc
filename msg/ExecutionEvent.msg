string RUN_STARTED=run_started
string DECIDED=decided
string SUBGOAL_STARTED=subgoal_started
string STEP_ENDED=step_ended
string REPLANNING=replanning
string SUBGOAL_ENDED=subgoal_ended
string RUN_ENDED=run_ended

string SUCCEEDED=succeeded
string FAILED=failed
string CANCELLED=cancelled

builtin_interfaces/Time stamp
string kind
string decision_id
Subgoal subgoal
Fact action        # step_ended only, as are the next three
uint32 step        # counted from 1
uint32 step_count
float64 duration   # seconds that the step took
string outcome     # step_ended and subgoal_ended only
string detail      # the cause of a failure or of replanning
string verdict     # subgoal_ended only: the grounder's last, as in GroundSubgoal
