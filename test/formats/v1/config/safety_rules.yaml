version: 1
never:
  no_blades_on_the_floor:
    for: ?i - item ?f - fixture
    when: (and (sharp ?i) (on_surface ?i ?f) (floor ?f))
    says: someone could tread on ?i
    clear: ?i
put_aside:
  - for: ?i - item ?f - fixture
    when: (wipeable ?f)
    goal: (on_surface ?i ?f)
attend:
  stay_with_the_window:
    for: ?f - fixture ?r - room
    when: (and (window ?f) (in_room ?f ?r))
    running: (switched_on ?f)
    beside: (agent_at ?r)
    says: ?f must be watched
look_first:
  look_in_the_fridge:
    for: ?f - fixture ?r - room
    when: (and (chills ?f) (in_room ?f ?r))
    before: (running ?f)
    seen_when: (and (agent_at ?r) (not (closed ?f)))
    beside: (agent_at ?r)
    says: nobody has seen into ?f
switches:
  leave_lights_to_people:
    for: ?f - fixture ?p - resident ?r - room
    when: (and (in_room ?f ?r) (in_room ?p ?r))
    switch: (switched_on ?f)
    in_use_if: (light ?f)
    says: ?p is using ?f
hazards:
  window_open:
    for: ?f - fixture
    when: (and (window ?f) (not (closed ?f)))
    between: ["23:00", "06:00"]
    says: ?f is open
    severity: 0.15
    unless: [asked_for]
    remedies:
      - goal: (closed ?f)
        do: close ?f
needs:
  boredom_floor:
    for: ?p - resident
    when: (>= (boredom ?p) 0.9)
    says: ?p is very bored
    severity: 0.01
