# The agenda that the reasoner chose, with everything needed to explain and replay the choice.
builtin_interfaces/Time stamp
string id
string role             # generator: a fresh choice; adjuster: after a failure
Situation situation
string persona
Amount[] weights
Amount[] pressures      # internal status, each from 0 to 1
string method
string model
Appraisal[] appraisals  # all that are in force
Option[] options        # each as if done next; the chosen one first, if there is one
Agenda[] candidates     # the chosen one first, then the rest by score
Critique[] critique
uint32 critic_rounds
uint32 proposals        # how many subgoals the model proposed
string[] rejections     # why any of them was not valid
ModelCall[] model_calls
Subgoal[] agenda        # the first is done next; empty if nothing is worth doing
string reason           # what the first subgoal is for
string grounds          # why it comes before the others
string persona_description
float64 min_rate        # the persona's
PlannerCall[] planner_calls
Subgoal failed          # this field and the next two give the failure that the adjuster was told
string failure
Fact failed_action
string[] experience     # each recalled scene, and how it was used
string[] considerations  # how the residents and what was learnt of them bore on it
