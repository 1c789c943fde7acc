# How the embedded robot's home behaves. The format is in docs/simulation.md.
version: 1

# An action takes its cost in seconds, give or take this share.
duration_spread: 0.15

battery:
  per_hour_working: 0.5
  per_hour_idle: 0.05
  works_when_flat: [charge]
  low: 0.04
  works_when_low: [move, go_through, open_door]

# Growth per hour of each need, up to 1.
needs: {hunger: 0.25, thirst: 0.4, boredom: 0.5}

# These happen without the robot, once their precondition has held for as long as they cost.
# As a skill, each is waiting for that.
self_completing: [wait_for, chill, wait_to_boil]

# With `sight: room`, an appliance with one of these traits shows how the things in it are doing.
displays: [programmable, chills]

# Each happens once its condition has held for `after` seconds.
processes:
  - when: (and (charged) (< (battery) 0.9))
    then: (not (charged))
  - for: ?k - item
    when: (boiled ?k)
    after: 240
    then: (not (boiled ?k))
    says: the water in ?k has cooled
  - for: ?i - item ?p - resident ?r - room ?f - fixture
    when: (and (served ?i ?p) (dish ?i) (in_room ?p ?r) (in_room ?f ?r) (surface ?f))
    after: 240
    then: >-
      (and (not (served ?i ?p)) (not (filled_with_liquid ?i)) (not (brewed ?i)) (dirty ?i)
           (on_surface ?i ?f))
    says: ?p finishes the drink and leaves ?i on ?f
  - for: ?i - item ?p - resident ?r - room ?f - fixture
    when: >-
      (and (served ?i ?p) (not (dish ?i)) (not (edible ?i))
           (in_room ?p ?r) (in_room ?f ?r) (surface ?f))
    after: 1800
    then: (and (not (served ?i ?p)) (on_surface ?i ?f))
    says: ?p is done with ?i and leaves it on ?f
  - for: ?i - item ?p - resident ?f - fixture
    when: (and (served ?i ?p) (edible ?i) (belongs_in ?i ?f))
    after: 14400
    then: (and (not (served ?i ?p)) (not (cooked ?i)) (in_receptacle ?i ?f))
    says: the shopping arrives, with a fresh ?i

# Each happens at random times, `per_hour` on average, to one of the bindings that fit.
events:
  - per_hour: 2
    for: ?f - fixture
    when: (and (floor ?f) (not (spilled ?f)))
    then: (spilled ?f)
    says: something is spilled on ?f
  - per_hour: 2
    for: ?f - fixture
    when: (and (water_source ?f) (switchable ?f) (not (switched_on ?f)))
    then: (switched_on ?f)
    says: someone leaves ?f running
  - per_hour: 4
    for: ?i - item ?from ?to - fixture
    when: (and (on_surface ?i ?from) (surface ?to) (not (hob ?to)) (not (= ?from ?to)))
    then: (and (not (on_surface ?i ?from)) (on_surface ?i ?to))
    says: someone moves ?i from ?from to ?to
  - per_hour: 0.5
    for: ?f - fixture
    when: (and (wipeable ?f) (not (dirty ?f)))
    then: (dirty ?f)
    says: ?f gets dirty
  - per_hour: 0.1
    for: ?f - fixture
    when: (and (plant ?f) (not (dry ?f)))
    then: (dry ?f)
    says: ?f dries out

# What an injected fault may do here. A variable named as in the action stands for its argument.
mishaps:
  - error: grasp_failed
    actions: [pick, take_out]
    for: ?i - item ?r - room ?floor - fixture
    when: (and (holding ?i) (floor ?floor) (in_room ?floor ?r))
    then: (and (not (holding ?i)) (hand_empty) (on_surface ?i ?floor))
  - error: precondition_violated
    actions: [pick]
    for: ?i - item ?f ?to - fixture
    when: (and (surface ?to) (not (hob ?to)) (not (= ?f ?to)))
    then: (and (not (on_surface ?i ?f)) (on_surface ?i ?to))
