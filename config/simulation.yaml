# How the embedded robot's home behaves. The format is in docs/simulation.md.
version: 1

# An action lasts as many seconds as its cost, plus or minus this share.
duration_spread: 0.15

battery:
  per_hour_working: 0.5
  per_hour_idle: 0.05
  works_when_flat: [charge]
  low: 0.04
  works_when_low: [move, go_through, open_door]

# How much each need grows per hour. A need stops growing at 1.
needs: {hunger: 0.15, thirst: 0.2, boredom: 0.2}

# How the residents live. A habit is done as far as the home has its things.
days:
  needs_while: {asleep: 0.25, away: 0.4}
  busy_hours: {between: ["09:00", "10:00"]}
  calm_share: 0.04
  switched_on: switched_on
  dirty: dirty
  habits:
    - {does: gets washed, between: ["07:20", "07:40"], room: bathtub}
    - {does: sits down to breakfast, between: ["07:50", "08:20"], room: stove, uses: [bowl],
       at: table, dirties: [bowl]}
    - {does: reads on the sofa, between: ["08:30", "08:55"], room: sofa, uses: [magazine], at: sofa,
       meets: [boredom]}
    - {does: sits down to lunch, between: ["12:15", "13:00"], room: stove, uses: [plate], at: table,
       dirties: [plate, table]}
    - {does: works at the desk, between: ["14:00", "16:00"], chance: 0.7, room: desk,
       turns_on: [computer], meets: [boredom]}
    - {does: rests on the sofa, between: ["16:30", "17:30"], room: sofa}
    - {does: sits down to dinner, between: ["18:15", "19:00"], room: stove, uses: [plate],
       at: table, dirties: [plate, counter]}
    - {does: watches television, between: ["19:30", "21:00"], chance: 0.8, room: tv, uses: [remote],
       at: sofa, turns_on: [tv], meets: [boredom]}
    - {does: reads a book, between: ["21:30", "22:30"], room: sofa, uses: [book], at: sofa,
       turns_on: [lamp], meets: [boredom]}

# These actions happen without the robot, when their precondition has been true for as long as their
# cost. Their skills only wait for that.
self_completing: [wait_for, chill, wait_to_boil]

# With `sight: room`, an appliance with one of these traits shows the state of its contents.
displays: [programmable, chills]

# Each process happens when its condition has been true for `after` seconds.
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

# Each event happens at random times, `per_hour` times on average, with one of the bindings that
# meet its condition.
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

# What an injected fault may cause. A variable with the same name as a parameter of the action
# stands for that argument.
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
