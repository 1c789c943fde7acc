# What is worth doing, and how much it gains. The format is in docs/values.md.
version: 1

dimensions:
  environmental_security: keeping the home free of hazards
  physiological_security: food, water, hygiene and the robot's own power
  stewardship: keeping order, and wasting nothing
  achievement: getting chores done
  benevolence: caring for people and living things
  hedonism: pleasure and comfort
  stimulation: novelty and things to do

# Each pressure rises from 0 at `from` to 1 at `to`. Every `loss` is per minute.
status:
  low_battery:
    reads: (battery)
    from: 0.5
    to: 0.15
    per_hour: -0.5
    keep_above: 0.05
    loss: {physiological_security: 1, achievement: 0.5}
  hunger:
    for: ?p - resident
    when: &awake_at_home (and (not (asleep ?p)) (not (away ?p)))
    reads: (hunger ?p)
    from: 0.3
    to: 0.8
    per_hour: 0.15
    loss: {physiological_security: 0.1, benevolence: 0.15}
  thirst:
    for: ?p - resident
    when: *awake_at_home
    reads: (thirst ?p)
    from: 0.4
    to: 0.8
    per_hour: 0.2
    loss: {physiological_security: 0.1, benevolence: 0.15}
  boredom:
    for: ?p - resident
    when: (and (not (asleep ?p)) (not (away ?p)) (not (busy ?p)))
    reads: (boredom ?p)
    from: 0.1
    to: 0.6
    per_hour: 0.2
    loss: {stimulation: 0.03}

# Gains are counted only when this is true, so a thing in the hand is neither tidy nor untidy.
settle_when: (hand_empty)

# No rule applies to these objects.
leave_alone:
  for: ?i - item
  when: >-
    (or (exists (?p - resident) (served ?i ?p))
        (exists (?f - fixture) (and (in_receptacle ?i ?f) (or (bin ?f) (running ?f)))))

rules:
  # The gains for removing hazards. safety_rules.yaml says which hazards come before all other work.
  heat_left_on:
    for: ?t - thing
    when: (and (heat_source ?t) (switchable ?t))
    goal: (not (switched_on ?t))
    gains: {environmental_security: 2, stewardship: 0.3}
    loss: {environmental_security: 0.15}
    repeat: 0.9
    restore: at_once
    do: turn off ?t
    because: ?t is on and could start a fire
  tap_running:
    for: ?f - fixture
    when: (and (water_source ?f) (switchable ?f))
    goal: (not (switched_on ?f))
    gains: {environmental_security: 1, stewardship: 1.5}
    loss: {environmental_security: 0.05, stewardship: 0.15}
    repeat: 0.9
    restore: at_once
    do: turn off ?f
    because: ?f is running
  spill:
    for: ?f - fixture
    when: (spilled ?f)
    goal: (not (spilled ?f))
    gains: {environmental_security: 1.5, achievement: 0.3}
    loss: {environmental_security: 0.1}
    repeat: 0.9
    do: mop up the spill on ?f
    because: someone could slip on ?f
  danger_left_out:
    for: ?i - item ?f - fixture
    when: (and (dangerous ?i) (belongs_in ?i ?f) (not (dirty ?i)))
    goal: (in_receptacle ?i ?f)
    gains: {environmental_security: 1}
    loss: {environmental_security: 0.03}
    do: shut ?i away in ?f
    because: ?i could hurt someone where it is
  unsafe_place:
    for: ?i - item ?f - fixture
    when: (unsafe_on ?i ?f)
    goal: (not (on_surface ?i ?f))
    gains: {environmental_security: 1}
    loss: {environmental_security: 0.03}
    do: take ?i off ?f
    because: ?i is a hazard on ?f
  window_open:
    for: ?f - fixture ?r - room
    when: >-
      (and (window ?f) (openable ?f) (in_room ?f ?r)
           (not (exists (?p - resident) (in_room ?p ?r))))
    goal: (closed ?f)
    gains: {environmental_security: 0.4, stewardship: 0.2}
    do: close ?f
    because: ?f is open with nobody in ?r

  # Waste and order
  fridge_open:
    for: ?f - fixture
    when: (and (chills ?f) (openable ?f))
    goal: (closed ?f)
    gains: {stewardship: 1.5, physiological_security: 0.5}
    loss: {stewardship: 0.1}
    restore: soon
    do: close ?f
    because: ?f is letting the cold out
  food_left_out:
    for: ?i - item ?f - fixture
    when: (and (perishable ?i) (belongs_in ?i ?f) (not (dirty ?i)))
    goal: (in_receptacle ?i ?f)
    gains: {stewardship: 1.8, physiological_security: 1.2}
    loss: {stewardship: 0.04, physiological_security: 0.02}
    do: put ?i in ?f
    because: ?i will spoil where it is
  power_wasted:
    for: ?f - fixture ?r - room
    when: >-
      (and (switchable ?f) (in_room ?f ?r) (or (light ?f) (gadget ?f))
           (not (exists (?p - resident) (in_room ?p ?r))))
    goal: (not (switched_on ?f))
    gains: {stewardship: 0.8}
    loss: {stewardship: 0.02}
    do: turn off ?f
    because: ?f is on with nobody in ?r
  left_open:
    for: ?f - fixture
    when: (and (kept_shut ?f) (openable ?f))
    goal: (closed ?f)
    gains: {stewardship: 0.2}
    restore: soon
    do: close ?f
    because: ?f is standing open
  put_away:
    for: ?i - item ?f - fixture
    when: >-
      (and (belongs_in ?i ?f) (not (dirty ?i)) (not (perishable ?i)) (not (dangerous ?i))
           (not (being_used ?i)))
    goal: (in_receptacle ?i ?f)
    gains: {stewardship: 1.5}
    repeat: 0.9
    do: put ?i away in ?f
    because: ?i is out of place
  put_back:
    for: ?i - item ?f - fixture
    when: (and (belongs_on ?i ?f) (surface ?f) (not (dirty ?i)) (not (being_used ?i)))
    goal: (on_surface ?i ?f)
    gains: {stewardship: 1.3}
    do: put ?i back on ?f
    because: ?i is out of place
  rubbish:
    for: ?i - item ?f - fixture
    when: (and (rubbish ?i) (bin ?f))
    goal: (in_receptacle ?i ?f)
    gains: {stewardship: 1.3, physiological_security: 0.5}
    do: throw ?i in ?f
    because: ?i is rubbish

  # Chores
  wipe:
    for: ?f - fixture
    when: (and (wipeable ?f) (dirty ?f))
    goal: (not (dirty ?f))
    gains: {achievement: 2, physiological_security: 0.5}
    synergies:
      - when: (and (surface ?f) (not (exists (?i - item) (on_surface ?i ?f))))
        gains: {achievement: 0.7}
    do: wipe ?f clean
    because: ?f is dirty
  wash_up:
    for: ?i - item ?f - fixture
    when: >-
      (and (dish ?i) (dirty ?i) (belongs_in ?i ?f) (not (being_used ?i))
           (or (fillable ?i) (not (exists (?m - fixture) (dishwasher ?m)))))
    goal: (and (not (dirty ?i)) (in_receptacle ?i ?f))
    gains: {achievement: 2.5, physiological_security: 0.8}
    do: wash ?i and put it in ?f
    because: ?i is dirty
  load_dishwasher:
    for: ?i - item ?m - fixture
    when: >-
      (and (dish ?i) (dirty ?i) (not (fillable ?i)) (not (being_used ?i))
           (dishwasher ?m) (not (running ?m)))
    goal: (in_receptacle ?i ?m)
    gains: {achievement: 1.3}
    repeat: 0.9
    do: load ?i into ?m
    because: ?i is dirty
  load_laundry:
    for: ?i - item ?m - fixture
    when: (and (laundry ?i) (dirty ?i) (laundry_machine ?m) (not (running ?m)))
    goal: (in_receptacle ?i ?m)
    gains: {achievement: 1.5}
    repeat: 0.9
    do: load ?i into ?m
    because: ?i needs washing
  run_machine:
    for: ?m - fixture
    when: >-
      (and (washes ?m)
           (exists (?a ?b ?c - item)
             (and (in_receptacle ?a ?m) (in_receptacle ?b ?m) (in_receptacle ?c ?m)
                  (dirty ?a) (dirty ?b) (dirty ?c)
                  (not (= ?a ?b)) (not (= ?a ?c)) (not (= ?b ?c)))))
    goal: (running ?m)
    gains: {achievement: 2.5, stewardship: -0.3}
    do: start ?m
    because: ?m holds a full load

  # Care
  meal:
    for: ?i - item ?p - resident
    when: >-
      (and (cookable ?i) (not (dirty ?i)) (not (between_meals ?p))
           (not (asleep ?p)) (not (away ?p)))
    goal: (served ?i ?p)
    gains: {physiological_security: 5, benevolence: 6, achievement: 1}
    synergies:
      - when: >-
          (or (and (for_breakfast ?i) (in_the_morning))
              (and (not (for_breakfast ?i)) (or (in_the_afternoon) (in_the_evening))))
        gains: {benevolence: 2}
    needs: hunger
    do: cook ?i for ?p
    because: ?p is hungry
  water:
    for: ?i - item ?p - resident
    when: (and (dish ?i) (fillable ?i) (not (asleep ?p)) (not (away ?p)))
    goal: (served ?i ?p)
    gains: {physiological_security: 3, benevolence: 4}
    synergies:
      - when: (exists (?m - item) (and (served ?m ?p) (cookable ?m)))
        gains: {benevolence: 1, hedonism: 0.5}
    needs: thirst
    do: bring ?p water in ?i
    because: ?p is thirsty
  tea:
    for: ?i ?k - item ?p - resident
    when: (and (dish ?i) (fillable ?i) (kettle ?k) (not (asleep ?p)) (not (away ?p)))
    goal: (and (brewed ?i) (served ?i ?p))
    gains: {hedonism: 4, benevolence: 2}
    needs: thirst
    repeat: 0.5
    recovery_minutes: 480
    do: make ?p tea in ?i
    because: ?p is thirsty
  plant:
    for: ?f ?s - fixture ?i - item
    when: (and (plant ?f) (dry ?f) (watering_can ?i) (belongs_on ?i ?s))
    goal: (and (not (dry ?f)) (on_surface ?i ?s))
    gains: {benevolence: 3.5, stewardship: 0.3}
    do: water ?f
    because: ?f is drying out
  recharge:
    goal: (charged)
    gains: {physiological_security: 6, achievement: 3}
    repeat: 1
    needs: low_battery
    do: recharge
    because: the battery is low

  in_good_time:
    for: ?i - item ?f - fixture
    when: >-
      (and (needed_on ?i ?f) (surface ?f) (not (heat_source ?f)) (not (dirty ?i))
           (not (or (perishable ?i) (dangerous ?i) (sharp ?i) (toxic ?i) (living ?i))))
    goal: (on_surface ?i ?f)
    gains: {benevolence: 2, achievement: 0.5}
    do: put ?i ready on ?f
    because: someone usually wants ?i there at about this time

  # Pleasure and novelty. People soon have enough of these, and want them again only slowly.
  treat:
    for: ?i - item ?p - resident
    when: >-
      (and (treat ?i) (not (dirty ?i)) (not (early_or_late))
           (not (asleep ?p)) (not (away ?p)) (not (busy ?p)))
    goal: (served ?i ?p)
    gains: {hedonism: 2, benevolence: 0.3, physiological_security: -0.6}
    synergies:
      - when: >-
          (and (or (in_the_afternoon) (in_the_evening))
               (not (exists (?o - item) (and (served ?o ?p) (ready_to_serve ?o)))))
        gains: {hedonism: 2, physiological_security: 0.3}
      - when: &has_something (exists (?o - item) (and (served ?o ?p) (ready_to_serve ?o)))
        gains: {hedonism: -0.8}
      - when: >-
          (exists (?f - fixture ?r - room)
            (and (plays_music ?f) (switched_on ?f) (in_room ?f ?r) (in_room ?p ?r)))
        gains: {hedonism: 1}
    repeat: 0.4
    recovery_minutes: 720
    do: bring ?p ?i as a treat
    because: ?p would enjoy ?i
  cold_drink:
    for: ?i - item ?p - resident
    when: >-
      (and (drink ?i) (chilled ?i) (not (early_or_late))
           (not (asleep ?p)) (not (away ?p)) (not (busy ?p)))
    goal: (served ?i ?p)
    gains: {hedonism: 3, benevolence: 0.3}
    synergies: [{when: *has_something, gains: {hedonism: -2.5}}]
    repeat: 0.4
    recovery_minutes: 720
    do: bring ?p ?i, chilled
    because: ?p would enjoy a cold drink
  comfort:
    for: ?i - item ?p - resident
    when: >-
      (and (comforting ?i) (not (dirty ?i)) (not (being_used ?i)) (not (early_or_late))
           (not (asleep ?p)) (not (away ?p)) (not (busy ?p)))
    goal: (served ?i ?p)
    gains: {hedonism: 1.5, benevolence: 1}
    synergies: [{when: *has_something, gains: {hedonism: -0.8, benevolence: -0.8}}]
    repeat: 0.3
    recovery_minutes: 960
    do: bring ?p ?i
    because: ?p would be cosier with ?i
  atmosphere:
    for: ?f - fixture ?p - resident ?r - room
    when: >-
      (and (in_room ?p ?r) (in_room ?f ?r) (switchable ?f)
           (or (mood_light ?f)
               (and (plays_music ?f)
                    (not (exists (?s - fixture) (and (screen ?s) (switched_on ?s) (in_room ?s ?r))))))
           (not (early_or_late)) (not (asleep ?p)) (not (away ?p)) (not (busy ?p)))
    goal: (switched_on ?f)
    gains: {hedonism: 1.5, stewardship: -0.4}
    repeat: 0.5
    recovery_minutes: 480
    do: turn on ?f
    because: ?r would be pleasanter for ?p with ?f on
  pastime:
    for: ?i - item ?p - resident
    when: >-
      (and (pastime ?i) (not (being_used ?i)) (not (early_or_late))
           (not (asleep ?p)) (not (away ?p)) (not (busy ?p)))
    goal: (served ?i ?p)
    gains: {stimulation: 5, benevolence: 0.3}
    synergies:
      - when: >-
          (exists (?f - fixture ?r - room)
            (and (curtain ?f) (not (closed ?f)) (in_room ?f ?r) (in_room ?p ?r)))
        gains: {stimulation: 1}
      - {when: *has_something, gains: {stimulation: -3.8}}
    needs: boredom
    repeat: 0.35
    recovery_minutes: 720
    do: bring ?p ?i
    because: ?p is bored
  programme:
    for: ?f - fixture ?p - resident ?r - room
    when: >-
      (and (screen ?f) (switchable ?f) (in_room ?p ?r) (in_room ?f ?r) (not (early_or_late))
           (not (exists (?s - fixture) (and (plays_music ?s) (switched_on ?s) (in_room ?s ?r))))
           (not (asleep ?p)) (not (away ?p)) (not (busy ?p)))
    goal: (switched_on ?f)
    gains: {stimulation: 2, hedonism: 0.3, stewardship: -0.5}
    needs: boredom
    repeat: 0.5
    recovery_minutes: 480
    do: turn on ?f
    because: ?p is bored
  daylight:
    for: ?f - fixture ?p - resident ?r - room
    when: &curtain_by_day >-
      (and (curtain ?f) (openable ?f) (in_room ?f ?r) (in_room ?p ?r)
           (not (after_dark)) (not (asleep ?p)))
    goal: (not (closed ?f))
    gains: {stimulation: 1.2}
    repeat: 0.7
    do: open ?f
    because: ?f is keeping the daylight from ?p

# Questions for the model about things that no rule covers. After a yes, the robot acts as if `then`
# were true.
questions:
  hazard_there:
    for: ?i - item ?f - fixture
    when: >-
      (and (on_surface ?i ?f) (heat_source ?f)
           (not (dish ?i)) (not (cookable ?i)) (not (belongs_on ?i ?f)))
    ask: Could ?i burn or melt on ?f?
    then: (unsafe_on ?i ?f)
    says: ?i is a hazard on ?f

# What the robot can bring about. Where one of these is open and no rule is about its goal, the model
# says whether it is worth doing, and what it gains.
outcomes:
  turn_off:
    for: ?t - thing ?r - room
    when: (and (switchable ?t) (switched_on ?t) (in_room ?t ?r))
    goal: (not (switched_on ?t))
    do: turn off ?t
    because: ?t is on in ?r
  turn_off_item:
    for: ?i - item ?f - fixture ?r - room
    when: (and (switchable ?i) (switched_on ?i) (on_surface ?i ?f) (in_room ?f ?r))
    goal: (not (switched_on ?i))
    do: turn off ?i
    because: ?i is on, and lies on ?f in ?r
  turn_on:
    for: ?f - fixture ?p - resident ?r - room
    when: >-
      (and (in_room ?p ?r) (in_room ?f ?r) (switchable ?f) (not (heat_source ?f))
           (or (screen ?f) (plays_music ?f) (mood_light ?f)) (not (early_or_late)))
    goal: (switched_on ?f)
    repeat: 0.5
    recovery_minutes: 480
    needs: boredom
    do: turn on ?f
    because: ?p is bored
  close:
    for: ?f - fixture ?r - room
    when: (and (openable ?f) (in_room ?f ?r) (or (receptacle ?f) (window ?f)))
    goal: (closed ?f)
    do: close ?f
    because: ?f is open in ?r
  open:
    for: ?f - fixture ?p - resident ?r - room
    when: *curtain_by_day
    goal: (not (closed ?f))
    do: open ?f
    because: ?f is shut in ?r
  mop_up:
    for: ?f - fixture ?r - room
    when: (and (spilled ?f) (in_room ?f ?r))
    goal: (not (spilled ?f))
    do: mop up ?f
    because: something is spilled on ?f in ?r
  wipe:
    for: ?f - fixture ?r - room
    when: (and (dirty ?f) (wipeable ?f) (in_room ?f ?r))
    goal: (not (dirty ?f))
    do: wipe ?f clean
    because: ?f is dirty in ?r
  wash:
    for: ?i - item ?f - fixture
    when: (and (dirty ?i) (dish ?i) (belongs_in ?i ?f))
    goal: (and (not (dirty ?i)) (in_receptacle ?i ?f))
    do: wash ?i and put it in ?f
    because: ?i is dirty
  load:
    for: ?i - item ?m - fixture
    when: (and (dirty ?i) (laundry ?i) (laundry_machine ?m) (not (running ?m)))
    goal: (in_receptacle ?i ?m)
    do: load ?i into ?m
    because: ?i is dirty
  water:
    for: ?f ?s - fixture ?i - item
    when: (and (dry ?f) (plant ?f) (watering_can ?i) (belongs_on ?i ?s))
    goal: (and (not (dry ?f)) (on_surface ?i ?s))
    do: water ?f
    because: ?f is dry
  put_away:
    for: ?i - item ?f - fixture
    when: (and (belongs_in ?i ?f) (not (dirty ?i)) (not (being_used ?i)))
    goal: (in_receptacle ?i ?f)
    do: put ?i away in ?f
    because: ?i is not in its place
  put_back:
    for: ?i - item ?f - fixture
    when: (and (belongs_on ?i ?f) (surface ?f) (not (dirty ?i)) (not (being_used ?i)))
    goal: (on_surface ?i ?f)
    do: put ?i back on ?f
    because: ?i is not in its place
  throw_away:
    for: ?i - item ?f - fixture
    when: (and (rubbish ?i) (bin ?f))
    goal: (in_receptacle ?i ?f)
    do: throw ?i in ?f
    because: ?i is rubbish
  feed:
    for: ?i - item ?p - resident
    when: (and (cookable ?i) (not (dirty ?i)) (not (between_meals ?p)))
    goal: (served ?i ?p)
    needs: hunger
    do: cook ?i for ?p
    because: ?p is hungry
  give_water:
    for: ?i - item ?p - resident
    when: (and (dish ?i) (fillable ?i))
    goal: (served ?i ?p)
    needs: thirst
    do: bring ?p water in ?i
    because: ?p is thirsty
  entertain:
    for: ?i - item ?p - resident
    when: (and (pastime ?i) (ready_to_serve ?i) (not (being_used ?i)) (not (early_or_late)))
    goal: (served ?i ?p)
    repeat: 0.35
    recovery_minutes: 720
    needs: boredom
    do: bring ?p ?i
    because: ?p is bored
  offer:
    for: ?i - item ?p - resident
    when: >-
      (and (ready_to_serve ?i) (not (pastime ?i)) (not (dirty ?i)) (not (early_or_late))
           (not (asleep ?p)) (not (away ?p)) (not (busy ?p)))
    goal: (served ?i ?p)
    repeat: 0.4
    recovery_minutes: 720
    do: bring ?p ?i
    because: ?p is resting, and might like ?i
