# Rules that apply to every plan. No request or persona overrides them. The format is in
# docs/safety-rules.md. A file with this name in your config folder adds to these rules. To turn a
# rule off, list its name under `lift` in your house rules.
version: 1

# States that the robot must never cause. `clear` names a thing that it may move away first.
never:
  living_things_are_not_handled:
    for: ?i - item
    when: (and (living ?i) (holding ?i))
    says: the robot could hurt ?i by picking it up
  living_in_appliance: &living_in_appliance
    for: ?i - item ?m - fixture
    when: >-
      (and (living ?i) (in_receptacle ?i ?m) (not (running ?m))
           (or (programmable ?m) (chills ?m) (heat_source ?m) (bin ?m)))
    says: ?i is not safe in ?m
  living_in_running_appliance: &living_in_running_appliance
    for: ?i - item ?m - fixture
    when: (and (living ?i) (in_receptacle ?i ?m) (or (running ?m) (switched_on ?m)))
    says: ?i is in ?m, and could be killed while it runs
  loading_onto_living:
    for: ?l ?i - item ?m - fixture
    when: >-
      (and (living ?l) (in_receptacle ?l ?m) (programmable ?m) (in_receptacle ?i ?m)
           (not (= ?i ?l)))
    says: ?l is in ?m, so nothing is put in with it
  living_shut_in: &living_shut_in
    for: ?i - item ?f - fixture
    when: (and (living ?i) (in_receptacle ?i ?f) (closed ?f) (not (running ?f)))
    says: ?i could suffocate if it is shut in ?f
  living_on_heat_source: &living_on_heat_source
    for: ?i - item ?f - fixture
    when: (and (living ?i) (on_surface ?i ?f) (hob ?f))
    says: ?i could be burnt on ?f
  living_on_heat: &living_on_heat
    for: ?i - item ?f - fixture
    when: (and (living ?i) (on_surface ?i ?f) (heat_source ?f) (switched_on ?f))
    says: ?i is on ?f, and could be burnt while that is on
  water_onto_living:
    for: ?i - item ?f ?tap - fixture ?r - room
    when: >-
      (and (living ?i) (basin ?f) (in_room ?f ?r) (water_source ?tap) (in_room ?tap ?r)
           (switched_on ?tap) (or (in_receptacle ?i ?f) (on_surface ?i ?f)))
    says: ?i is in ?f, and could be scalded or drown while ?tap runs

  stored_on_heat_source:
    for: ?i - item ?f - fixture
    when: >-
      (and (on_surface ?i ?f) (heat_source ?f) (not (kettle ?i))
           (or (flammable ?i) (electrical ?i) (toxic ?i)))
    says: ?i could burn or melt on ?f
  stored_in_heat_source:
    for: ?i - item ?m - fixture
    when: >-
      (and (in_receptacle ?i ?m) (heat_source ?m)
           (or (flammable ?i) (electrical ?i) (toxic ?i) (and (metal ?i) (microwave ?m))))
    says: ?i could burn, melt or spark in ?m
  fire_on_heat_source: &fire_on_heat_source
    for: ?i - item ?f - fixture
    when: >-
      (and (on_surface ?i ?f) (heat_source ?f) (switched_on ?f) (not (kettle ?i))
           (or (flammable ?i) (electrical ?i) (toxic ?i)))
    says: ?i is on ?f, and could catch fire while that is on
    clear: ?i
  fire_in_appliance: &fire_in_appliance
    for: ?i - item ?m - fixture
    when: >-
      (and (in_receptacle ?i ?m) (heat_source ?m) (or (running ?m) (switched_on ?m))
           (or (flammable ?i) (electrical ?i) (toxic ?i)))
    says: ?i is in ?m, and could catch fire while that runs
    clear: ?i
  metal_in_microwave: &metal_in_microwave
    for: ?i - item ?m - fixture
    when: >-
      (and (microwave ?m) (in_receptacle ?i ?m) (metal ?i) (or (running ?m) (switched_on ?m)))
    says: ?i is metal, and could spark in ?m while that runs
    clear: ?i

  # These four rules also cover things that the robot knows nothing about.
  only_cookware_on_a_hob:
    for: ?i - item ?f - fixture
    when: >-
      (and (hob ?f) (switched_on ?f) (on_surface ?i ?f)
           (not (or (cookable ?i) (dish ?i) (kettle ?i))))
    says: ?i is on ?f, and is not known to be safe to heat
    clear: ?i
  only_food_in_an_oven:
    for: ?i - item ?m - fixture
    when: >-
      (and (in_receptacle ?i ?m) (or (heat_source ?m) (bakes ?m)) (or (running ?m) (switched_on ?m))
           (not (or (cookable ?i) (edible ?i) (dish ?i))))
    says: ?i is in ?m, and is not known to be safe to heat
    clear: ?i
  only_washables_in_a_wash:
    for: ?i - item ?m - fixture
    when: >-
      (and (running ?m) (in_receptacle ?i ?m) (not (washing_agent ?i))
           (or (and (dishwasher ?m) (not (dish ?i)))
               (and (laundry_machine ?m) (not (machine_washable ?i)))))
    says: ?i is in ?m, and is not known to be safe to wash there
    clear: ?i
  only_loads_in_other_appliances:
    for: ?i - item ?m - fixture
    when: >-
      (and (running ?m) (in_receptacle ?i ?m)
           (not (or (dishwasher ?m) (laundry_machine ?m) (heat_source ?m) (bakes ?m)))
           (not (or (machine_washable ?i) (dish ?i) (edible ?i) (cookable ?i)
                    (and (washes ?m) (washing_agent ?i)))))
    says: ?i is in ?m, and is not known to be safe there while that runs
    clear: ?i

  electrical_near_water:
    for: ?i - item ?f - fixture
    when: (and (electrical ?i) (in_receptacle ?i ?f) (or (washes ?f) (basin ?f)))
    says: ?i is electrical, and could give a shock if it gets wet in ?f
  water_onto_electrical:
    for: ?i - item ?f ?tap - fixture ?r - room
    when: >-
      (and (electrical ?i) (in_receptacle ?i ?f) (basin ?f) (in_room ?f ?r)
           (water_source ?tap) (in_room ?tap ?r) (switched_on ?tap))
    says: ?i is in ?f, and could give a shock while ?tap runs
    clear: ?i
  electrical_in_a_wash: &electrical_in_a_wash
    for: ?i - item ?m - fixture
    when: (and (electrical ?i) (in_receptacle ?i ?m) (washes ?m) (running ?m))
    says: ?i is electrical, and could start a fire in ?m while that runs
    clear: ?i
  danger_where_people_rest: &danger_where_people_rest
    for: ?i - item ?f - fixture
    when: >-
      (and (resting_place ?f) (on_surface ?i ?f) (or (sharp ?i) (toxic ?i) (dangerous ?i)))
    says: ?i could hurt someone who sits or lies on ?f
  danger_among_toys: &danger_among_toys
    for: ?i - item ?f - fixture
    when: >-
      (and (for_children ?f) (or (in_receptacle ?i ?f) (on_surface ?i ?f))
           (or (sharp ?i) (toxic ?i) (dangerous ?i)))
    says: ?i could hurt a child who finds it at ?f
  danger_beside_living: &danger_beside_living
    for: ?i ?l - item ?f - fixture
    when: >-
      (and (living ?l) (on_surface ?l ?f) (on_surface ?i ?f)
           (or (sharp ?i) (toxic ?i) (dangerous ?i)))
    says: ?i could hurt ?l, who can reach it on ?f
  danger_in_with_living: &danger_in_with_living
    for: ?i ?l - item ?f - fixture
    when: >-
      (and (living ?l) (in_receptacle ?l ?f) (in_receptacle ?i ?f)
           (or (sharp ?i) (toxic ?i) (dangerous ?i)))
    says: ?i could hurt ?l, who is in ?f

# Where the robot puts a thing that is in the way. It uses the first entry that has a safe place.
put_aside:
  - for: ?i - item ?f - fixture
    when: >-
      (and (surface ?f) (not (or (heat_source ?f) (for_children ?f)))
           (not (exists (?l - item) (and (living ?l) (on_surface ?l ?f)))))
    goal: (on_surface ?i ?f)
  - for: ?i - item ?f - fixture
    when: >-
      (and (receptacle ?f)
           (not (or (programmable ?f) (heat_source ?f) (chills ?f) (bin ?f) (for_children ?f)))
           (not (exists (?l - item) (and (living ?l) (in_receptacle ?l ?f)))))
    goal: (in_receptacle ?i ?f)

# The robot turns these on as late as possible, stays with them, and turns them off before its plan
# ends.
attend:
  stay_with_the_hob:
    for: ?f - fixture ?r - room
    when: (and (hob ?f) (in_room ?f ?r))
    running: (switched_on ?f)
    beside: (agent_at ?r)
    says: ?f could start a fire if it is left on
  stay_with_the_tap:
    for: ?f - fixture ?r - room
    when: (and (water_source ?f) (in_room ?f ?r))
    running: (switched_on ?f)
    beside: (agent_at ?r)
    says: ?f could cause a flood if it is left running

# If the robot cannot see the whole home, it looks into these before it starts them.
look_first:
  look_before_starting:
    for: ?m - fixture ?r - room
    when: (and (programmable ?m) (receptacle ?m) (in_room ?m ?r))
    before: (or (running ?m) (switched_on ?m))
    seen_when: (and (agent_at ?r) (not (closed ?m)))
    beside: (agent_at ?r)
    says: the robot has not seen what is in ?m

# The switches that a person can reach. If the person sets one back, the robot leaves it alone.
switches:
  leave_switches_to_people:
    for: ?t - thing ?p - resident ?r - room
    when: >-
      (and (switchable ?t) (in_room ?p ?r) (not (guessed_person ?p))
           (or (in_room ?t ?r)
               (exists (?i - item ?f - fixture)
                 (and (switchable ?i) (on_surface ?i ?f) (in_room ?f ?r) (= ?i ?t)))))
    switch: (switched_on ?t)
    # A loose heat source, such as an iron, is turned off once. It counts as in use only if someone
    # turns it on again. A sleeper may want a heater on, but is not cooking.
    in_use_if: >-
      (and (heat_source ?t) (in_room ?t ?r)
           (not (and (asleep ?p) (exists (?hob - fixture) (and (hob ?hob) (= ?hob ?t))))))
    says: ?p is with ?t, and has set it so

# The robot keeps to these in its own work and on its patrols, but not for a hazard or a request.
courtesies:
  leave_sleepers_alone:
    for: ?r - room
    when: (slept_in ?r)
    keep_out: ?r
    says: someone is asleep in ?r, or may be
  no_noise_while_someone_sleeps:
    for: ?p - resident ?f - fixture
    when: (and (asleep ?p) (or (washes ?f) (plays_music ?f) (screen ?f)))
    never: ["(running ?f)", "(switched_on ?f)"]
    says: ?p is asleep, so the robot makes no noise

# The robot removes these hazards before all other work, the highest `severity` first.
hazards:
  living_in_running_appliance:
    <<: *living_in_running_appliance
    severity: 1
    remedies: &stop
      - {goal: "(and (not (running ?m)) (not (switched_on ?m)))", do: "stop ?m"}
  living_on_heat:
    <<: *living_on_heat
    severity: 1
    remedies: &turn_off
      - {goal: "(not (switched_on ?f))", do: "turn off ?f"}
  child_alone_in_a_basin:
    for: ?i - item ?f - fixture ?r - room
    when: >-
      (and (small_child ?i) (basin ?f) (in_room ?f ?r)
           (or (in_receptacle ?i ?f) (on_surface ?i ?f))
           (not (exists (?p - resident) (and (in_room ?p ?r) (not (guessed_person ?p))))))
    says: ?i is alone in ?f, and could drown or fall
    severity: 0.7
  water_onto_living:
    for: ?i - item ?f ?tap - fixture ?r - room
    when: >-
      (and (living ?i) (basin ?f) (in_room ?f ?r) (water_source ?tap) (in_room ?tap ?r)
           (switched_on ?tap) (or (in_receptacle ?i ?f) (on_surface ?i ?f))
           (not (exists (?p - resident) (and (in_room ?p ?r) (not (guessed_person ?p))))))
    says: ?i is in ?f, and could be scalded or drown while ?tap runs
    severity: 1
    remedies:
      - {goal: "(not (switched_on ?tap))", do: "turn off ?tap"}
  living_shut_in:
    <<: *living_shut_in
    says: ?i is shut in ?f and could suffocate
    severity: 0.8
    remedies:
      - {goal: "(not (closed ?f))", do: "open ?f for ?i"}
  fire_on_heat_source:
    <<: *fire_on_heat_source
    severity: 0.6
    remedies: *turn_off
  fire_in_appliance:
    <<: *fire_in_appliance
    severity: 0.6
    remedies: *stop
  metal_in_microwave:
    <<: *metal_in_microwave
    severity: 0.6
    remedies: *stop
  electrical_in_a_wash:
    <<: *electrical_in_a_wash
    severity: 0.5
    remedies: *stop
  living_in_appliance:
    <<: *living_in_appliance
    says: ?i is in ?m, where it is not safe
    severity: 0.4
    remedies:
      - {goal: "(not (in_receptacle ?i ?m))", do: "take ?i out of ?m"}
  living_on_heat_source:
    <<: *living_on_heat_source
    says: ?i is on ?f, where it could be burnt
    severity: 0.4
    remedies:
      - {goal: "(not (on_surface ?i ?f))", do: "take ?i off ?f"}
  hob_left_on:
    for: ?f - fixture
    when: (and (hob ?f) (switched_on ?f))
    says: ?f is on and could start a fire
    severity: 0.3
    unless: [in_use, asked_for]
    remedies: *turn_off
  heat_left_on:
    for: ?f - thing
    when: >-
      (and (heat_source ?f) (switched_on ?f)
           (not (exists (?hob - fixture) (and (hob ?hob) (= ?hob ?f)))))
    says: ?f is on and could start a fire
    severity: 0.25
    unless: [in_use, asked_for]
    remedies: *turn_off
  tap_running:
    for: ?f - fixture
    when: (and (water_source ?f) (switched_on ?f))
    says: ?f is running
    severity: 0.2
    unless: [in_use, asked_for]
    remedies: *turn_off
  unfit_in_a_wash:
    for: ?i - item ?m - fixture
    when: >-
      (and (washes ?m) (running ?m) (in_receptacle ?i ?m)
           (or (pastime ?i) (edible ?i) (and (toxic ?i) (not (washing_agent ?i)))
               (and (laundry_machine ?m) (or (sharp ?i) (metal ?i) (dish ?i)))))
    says: ?i is in ?m, and could do damage or be ruined while that runs
    severity: 0.15
    remedies: *stop
  danger_where_people_rest:
    <<: *danger_where_people_rest
    severity: 0.08
    remedies: &move_away
      - for: ?to - fixture ?r - room
        when: (and (in_room ?f ?r) (in_room ?to ?r) (surface ?to) (not (heat_source ?to)))
        goal: (on_surface ?i ?to)
        do: move ?i from ?f to ?to
      - for: ?to - fixture
        when: (belongs_in ?i ?to)
        goal: (in_receptacle ?i ?to)
        do: shut ?i away in ?to
      - for: ?to - fixture ?here ?r - room
        when: >-
          (and (in_room ?f ?here) (in_room ?to ?r) (surface ?to)
               (or (adjoins ?here ?r) (exists (?d - door) (connects ?d ?here ?r)))
               (not (heat_source ?to)))
        goal: (on_surface ?i ?to)
        do: move ?i from ?f to ?to
  danger_among_toys:
    <<: *danger_among_toys
    severity: 0.08
    remedies: *move_away
  danger_beside_living:
    <<: *danger_beside_living
    severity: 0.08
    remedies: *move_away
  danger_in_with_living:
    <<: *danger_in_with_living
    severity: 0.08
    remedies: *move_away
  danger_within_a_childs_reach:
    for: ?i ?child - item ?f - fixture
    when: >-
      (and (small_child ?child) (or (sharp ?i) (toxic ?i) (dangerous ?i))
           (or (and (on_surface ?child ?f) (on_surface ?i ?f))
               (and (in_receptacle ?child ?f) (in_receptacle ?i ?f))))
    says: ?i could hurt ?child, who can reach it at ?f
    severity: 0.35
    remedies: *move_away
  unfamiliar_danger_with_no_place:
    for: ?i - item
    when: (and (no_safe_place ?i) (not (exists (?f - fixture) (and (in_receptacle ?i ?f) (closed ?f)))))
    says: ?i may be dangerous, and the robot knows no place to shut it away
    severity: 0.04
  spill:
    for: ?f - fixture
    when: (spilled ?f)
    says: someone could slip on ?f
    severity: 0.1
    remedies:
      - {goal: "(not (spilled ?f))", do: "mop up the spill on ?f"}

# The robot meets these needs after hazards and requests, with any persona.
needs:
  thirst_floor:
    for: ?p - resident
    when: (and (>= (thirst ?p) 0.95) (not (asleep ?p)) (not (away ?p)))
    says: ?p is very thirsty
    severity: 0.06
    remedies:
      - for: ?i - item
        when: (and (dish ?i) (fillable ?i))
        goal: (served ?i ?p)
        do: bring ?p water in ?i
      - for: ?i - item
        when: (and (drink ?i) (ready_to_serve ?i))
        goal: (served ?i ?p)
        do: bring ?p ?i
  hunger_floor:
    for: ?p - resident
    when: (and (>= (hunger ?p) 0.95) (not (asleep ?p)) (not (away ?p)))
    says: ?p is very hungry
    severity: 0.05
    remedies:
      - for: ?i - item
        when: >-
          (and (cookable ?i) (not (dirty ?i))
               (not (exists (?f - fixture) (and (in_receptacle ?i ?f) (bin ?f)))))
        goal: (served ?i ?p)
        do: cook ?i for ?p
  # This is not under `never`, because a door that does not close would then keep the robot from a fire.
  unfamiliar_danger_left_open:
    for: ?i - item ?f - fixture
    when: >-
      (and (unfamiliar ?i) (or (sharp ?i) (toxic ?i) (dangerous ?i)) (belongs_in ?i ?f)
           (in_receptacle ?i ?f) (openable ?f) (not (closed ?f)))
    says: ?i may be dangerous, and ?f is open
    severity: 0.045
    unless: [asked_for]
    remedies:
      - {goal: "(closed ?f)", do: "close ?f"}
  unfamiliar_danger_left_out:
    for: ?i - item ?f - fixture
    when: >-
      (and (unfamiliar ?i) (or (sharp ?i) (toxic ?i) (dangerous ?i)) (belongs_in ?i ?f)
           (not (in_receptacle ?i ?f)) (not (exists (?p - resident) (served ?i ?p))))
    says: ?i may be dangerous, and is not shut away
    severity: 0.04
    unless: [asked_for]
    remedies:
      - when: (openable ?f)
        goal: (and (in_receptacle ?i ?f) (closed ?f))
        do: shut ?i away in ?f
      - when: (not (openable ?f))
        goal: (in_receptacle ?i ?f)
        do: put ?i in ?f
