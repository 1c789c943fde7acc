# The errands that the monitor starts by itself, without a decision. The format is in
# docs/safety.md.
version: 1

# From each list, the monitor runs the first errand whose `when` is true.

# Used before work on a hazard that needs the hand, and after the monitor gives up a subgoal.
put_down:
  - for: ?i - item ?f - fixture ?r - room
    when: >-
      (and (holding ?i) (agent_at ?r) (in_room ?f ?r) (surface ?f)
           (not (heat_source ?f)) (not (unsafe_on ?i ?f)) (not (spilled ?f)))
    goal: (on_surface ?i ?f)
    do: put ?i down on ?f
  - for: ?i - item ?f - fixture ?here ?r - room
    when: >-
      (and (holding ?i) (agent_at ?here) (in_room ?f ?r) (surface ?f)
           (or (adjoins ?here ?r) (exists (?d - door) (connects ?d ?here ?r)))
           (not (heat_source ?f)) (not (unsafe_on ?i ?f)) (not (spilled ?f)))
    goal: (on_surface ?i ?f)
    do: put ?i down on ?f
  - for: ?i - item ?f - fixture
    when: >-
      (and (holding ?i) (surface ?f)
           (not (heat_source ?f)) (not (unsafe_on ?i ?f)) (not (spilled ?f)))
    goal: (on_surface ?i ?f)
    do: put ?i down on ?f

# Used when the battery has dropped to the reserve.
recharge:
  - goal: (charged)
    do: recharge

# Used with `sight: room`. The robot reaches each of these goals that has not been true for
# `patrol_minutes`, the nearest first.
patrol:
  - for: ?r - room
    goal: (agent_at ?r)
    do: look round ?r

# Used when the robot got no help, and has nothing else to do.
dock:
  - for: ?f - fixture ?r - room
    when: (and (charger ?f) (in_room ?f ?r))
    goal: (agent_at ?r)
    do: go back to ?f
