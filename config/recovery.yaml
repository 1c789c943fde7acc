# How failures are diagnosed, and the remedies for each. The format is in docs/recovery.md.
version: 1

# A remedy's score is quality - cost - risk + model, with each term multiplied by its weight. A
# softmax then picks one remedy.
weights: {quality: 1, cost: 0.3, risk: 0.3, model: 0.15}
temperature: 0.02

# Thresholds for the doubt, which is the probability that a fault will last, given how often it has
# occurred.
thresholds: {leave_main: 0.5, give_up: 0.995}

# The probability that a temporary fault is followed at once by another fault of the same type.
recurrence: 0.1
# How long the robot avoids a step that keeps failing, if there is another way.
trap_minutes: 60

# The diagnosis is the first type whose `signs` are all present.
errors:
  timeout:
    description: the skill did not answer in time
    signs: [silent]
    severity: 0.6
    lasts: 0.2
    remedies: [retry, redo, substitute, replan]
  hardware_fault:
    description: the hardware reports a fault
    signs: [alarm]
    severity: 1
    lasts: 0.2
    recoverable: false
    blames: part
    wait: 5
    remedies: [retry, redo, replan]
  resource_exhausted:
    description: the battery is flat
    signs: [battery_flat]
    severity: 0.8
    lasts: 0.2
    recoverable: false
    blames: nothing
    wait: 12
    remedies: [retry, redo]
  effect_missing:
    description: the skill claimed a success that was not seen
    signs: [claimed]
    severity: 0.4
    lasts: 0.2
    remedies: [retry, redo, substitute, replan]
  object_not_found:
    description: the object cannot be seen
    signs: [lost_sight]
    severity: 0.4
    lasts: 0.2
    blames: nothing
    wait: 15
    remedies: [retry, redo, substitute, replan]
  grasp_failed:
    description: the grasp missed, or slipped
    signs: [gripper]
    severity: 0.3
    lasts: 0.01
    blames: effect
    try_with: [{approach: 90}, {approach: -90}, {approach: 180}]
    remedies: [retry, redo, substitute, replan]
  precondition_violated:
    description: something that the plan needs is no longer so
    signs: [link_broken]
    severity: 0.2
    lasts: 0.1
    remedies: [retry, redo, substitute, replan]
  script_parsing_error:
    description: the robot did not accept the command
    signs: [refused]
    severity: 0.5
    lasts: 0.2
    remedies: [retry, redo, substitute, replan]
  path_blocked:
    description: the way is blocked
    signs: [base]
    severity: 0.4
    lasts: 0.2
    blames: route
    wait: 5
    remedies: [retry, redo, substitute, replan]
  strategy_error:
    description: the step does not work here, although all that it needs holds
    signs: []
    severity: 0.5
    lasts: 0.2
    remedies: [retry, redo, substitute, replan]
