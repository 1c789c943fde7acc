# The tuning parameters of each node, with their defaults. To change them, copy this file and launch
# with params_file:=. Times are in seconds. docs/interfaces.md describes each parameter.
/**/scene_graph:
  ros__parameters:
    memory_megabytes: 20.0
    recalled_scenes: 3
    recall_distance: 1.0
    learns_routines: true
/**/value_reasoner:
  ros__parameters:
    model_timeout: 30.0
    grounder_timeout: 30.0
    kind_encoder: auto
    critics: none
    critic_rounds: 3
    tolerance: 0.1
    model_writes: false
    shows_consequences: true
    lookahead_minutes: 20.0
    search_tries: 3000
    thinking_seconds: 1.0
/**/pddl_grounder:
  ros__parameters:
    planner_timeout: 20.0
    planner_megabytes: 2000
    improve_seconds: 0.0
/**/execution_monitor:
  ros__parameters:
    reasoner_timeout: 180.0
    grounder_timeout: 30.0
    effect_timeout: 5.0
    skill_timeout_factor: 3.0
    skill_timeout_margin: 30.0
    recoveries_per_step: 4
    max_adjustments: 2
    judge_timeout: 3.0
    stop_timeout: 30.0
    restart_timeout: 120.0
    answer_timeout: 30.0
    approval_timeout: 300.0
    battery_reserve: 0.1
    hazards_interrupt: true
    patrol_minutes: 20.0
    search_minutes: 10.0
    weighs_travel: true
    interleaves: true
    late_seconds: 30.0
    loop_laps: 2
