# What the monitor does by itself to keep things safe. The format is in docs/safety.md.
version: 1

# Of each list, the first errand whose `when` holds is run.

# Before a hazard that needs the hand, and after giving up.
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

# When the battery is down to the reserve.
recharge:
  - goal: (charged)
    do: recharge

# With `sight: room`, each of these that has not held for `patrol_minutes`, the nearest first.
patrol:
  - for: ?r - room
    goal: (agent_at ?r)
    do: look round ?r

# When nobody has helped, and there is nothing else to do.
dock:
  - for: ?f - fixture ?r - room
    when: (and (charger ?f) (in_room ?f ?r))
    goal: (agent_at ?r)
    do: go back to ?f
