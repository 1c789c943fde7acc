# One thing that happened during execution. Which fields are set depends on `kind`.
string RUN_STARTED=run_started
string RESTARTED=restarted
string DECIDED=decided
string SUBGOAL_STARTED=subgoal_started
string STEP_ENDED=step_ended
string STEP_SKIPPED=step_skipped
string RECOVERING=recovering
string REPLANNING=replanning
string INTERRUPTED=interrupted
string CONTINUED=continued
string LEFT_RUNNING=left_running
string SEARCHING=searching
string LOOPED=looped
string PAUSED=paused
string RESUMED=resumed
string ASKED=asked
string ANSWERED=answered
string SUBGOAL_ENDED=subgoal_ended
string RUN_ENDED=run_ended

string SUCCEEDED=succeeded
string FAILED=failed
string CANCELLED=cancelled

string ORIGIN_DECISION=decision
string ORIGIN_REQUEST=request
string ORIGIN_TASK=task
string ORIGIN_HAZARD=hazard
string ORIGIN_NEED=need
string ORIGIN_RESERVE=reserve
string ORIGIN_PUT_DOWN=put_down
string ORIGIN_PATROL=patrol
string ORIGIN_DOCK=dock
string ORIGIN_COURTESY=courtesy

builtin_interfaces/Time stamp
string kind
string decision_id  # empty if the monitor acts without a decision, as it does for a hazard
Subgoal subgoal
Fact action        # the step that ended, was skipped or is recovered from
string skill_id
Amount[] parameters
uint32 step        # counted from 1
uint32 step_count
float64 duration   # seconds that the step took
string outcome     # step_ended and subgoal_ended only
string detail      # the cause; or the question, or its answer
string verdict     # subgoal_ended only: the grounder's last verdict, as in GroundSubgoal
Recovery recovery  # recovering only
Literal[] assumed  # step_ended only: the effects that nothing has sensed
ModelCall[] model_calls  # searching only
string origin  # Where the subgoal comes from. It is empty if the event is not about an active goal.
