; A home, for a robot with one hand. The robot's position is a room, and each skill includes the
; drive to its object within that room. Costs are in seconds.
(define (domain household)
  (:requirements :adl :action-costs :numeric-fluents)
  (:types room door thing - object
          fixture item resident - thing)

  (:predicates
    ; Where things are
    (agent_at ?r - room) (hand_empty) (holding ?i - item)
    (adjoins ?a ?b - room) (connects ?d - door ?a ?b - room)
    (in_room ?t - thing ?r - room)
    (on_surface ?i - item ?f - fixture) (in_receptacle ?i - item ?f - fixture)
    (belongs_on ?i - item ?f - fixture) (belongs_in ?i - item ?f - fixture)

    ; States
    (closed ?x - object) (switched_on ?t - thing) (running ?f - fixture)
    (dirty ?t - thing) (spilled ?f - fixture) (dry ?f - fixture)
    (filled_with_liquid ?i - item) (cooked ?i - item) (chilled ?i - item)
    (boiling ?i - item) (boiled ?i - item) (brewed ?i - item)
    (served ?i - item ?p - resident) (charged)

    ; Affordances: what can be done with a thing
    (surface ?f - fixture) (receptacle ?f - fixture) (openable ?x - object)
    (switchable ?t - thing) (wipeable ?f - fixture) (water_source ?f - fixture)
    (hob ?f - fixture) (chills ?f - fixture) (charger ?f - fixture) (plant ?f - fixture)
    (programmable ?f - fixture) (washes ?f - fixture) (bakes ?f - fixture)
    (fillable ?i - item) (dish ?i - item) (cookable ?i - item) (drink ?i - item)
    (pastime ?i - item) (ready_to_serve ?i - item) (watering_can ?i - item) (kettle ?i - item)

    ; Traits that only value rules and events read
    (floor ?f - fixture) (bin ?f - fixture) (kept_shut ?f - fixture) (window ?f - fixture)
    (curtain ?f - fixture) (dishwasher ?f - fixture) (laundry_machine ?f - fixture)
    (heat_source ?t - thing) (light ?t - thing) (mood_light ?t - thing) (gadget ?t - thing)
    (plays_music ?t - thing) (screen ?t - thing) (perishable ?i - item) (edible ?i - item)
    (treat ?i - item) (dangerous ?i - item) (rubbish ?i - item) (laundry ?i - item)
    (comforting ?i - item) (unsafe_on ?i - item ?f - fixture)

    ; Traits that safety rules read. traits.yaml says which kinds have them.
    (living ?x) (small_child ?x) (flammable ?x) (metal ?x) (electrical ?x) (toxic ?x) (sharp ?x)
    (machine_washable ?x) (washing_agent ?x)
    (microwave ?x) (basin ?x) (resting_place ?x) (for_children ?x))

  (:functions
    (total-cost) (travel_time ?a ?b - room) (battery)
    (hunger ?p - resident) (thirst ?p - resident) (boredom ?p - resident))

  ; Moving

  (:action move
    :parameters (?from ?to - room)
    :precondition (and (agent_at ?from) (adjoins ?from ?to))
    :effect (and (not (agent_at ?from)) (agent_at ?to)
                 (increase (total-cost) (travel_time ?from ?to))))

  (:action go_through
    :parameters (?d - door ?from ?to - room)
    :precondition (and (agent_at ?from) (connects ?d ?from ?to) (not (closed ?d)))
    :effect (and (not (agent_at ?from)) (agent_at ?to)
                 (increase (total-cost) (travel_time ?from ?to))))

  (:action open_door
    :parameters (?d - door ?from ?to - room)
    :precondition (and (agent_at ?from) (connects ?d ?from ?to) (openable ?d) (closed ?d))
    :effect (and (not (closed ?d)) (increase (total-cost) 8)))

  (:action close_door
    :parameters (?d - door ?from ?to - room)
    :precondition (and (agent_at ?from) (connects ?d ?from ?to) (openable ?d) (not (closed ?d)))
    :effect (and (closed ?d) (increase (total-cost) 8)))

  ; Picking and placing

  (:action pick
    :parameters (?i - item ?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (on_surface ?i ?f) (hand_empty))
    :effect (and (holding ?i) (not (hand_empty)) (not (on_surface ?i ?f))
                 (increase (total-cost) 12)))

  (:action place
    :parameters (?i - item ?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (surface ?f) (holding ?i))
    :effect (and (on_surface ?i ?f) (hand_empty) (not (holding ?i)) (increase (total-cost) 10)))

  (:action take_out
    :parameters (?i - item ?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (in_receptacle ?i ?f) (not (closed ?f))
                       (hand_empty))
    :effect (and (holding ?i) (not (hand_empty)) (not (in_receptacle ?i ?f))
                 (increase (total-cost) 14)))

  (:action put_in
    :parameters (?i - item ?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (receptacle ?f) (not (closed ?f))
                       (holding ?i))
    :effect (and (in_receptacle ?i ?f) (hand_empty) (not (holding ?i))
                 (increase (total-cost) 12)))

  ; Containers and switches. The robot can use these even while it holds something.

  (:action open
    :parameters (?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (openable ?f) (closed ?f) (not (running ?f)))
    :effect (and (not (closed ?f)) (increase (total-cost) 8)))

  (:action close
    :parameters (?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (openable ?f) (not (closed ?f)))
    :effect (and (closed ?f) (increase (total-cost) 8)))

  (:action switch_on
    :parameters (?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (switchable ?f) (not (switched_on ?f)))
    :effect (and (switched_on ?f) (increase (total-cost) 8)))

  (:action switch_off
    :parameters (?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (switchable ?f) (switched_on ?f))
    :effect (and (not (switched_on ?f)) (increase (total-cost) 8)))

  (:action switch_off_on
    :parameters (?i - item ?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (on_surface ?i ?f)
                       (switchable ?i) (switched_on ?i))
    :effect (and (not (switched_on ?i)) (increase (total-cost) 8)))

  (:action switch_off_in
    :parameters (?i - item ?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (in_receptacle ?i ?f) (not (closed ?f))
                       (switchable ?i) (switched_on ?i))
    :effect (and (not (switched_on ?i)) (increase (total-cost) 8)))

  ; Water and cleaning

  (:action fill
    :parameters (?i - item ?tap - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?tap ?r) (water_source ?tap) (switched_on ?tap)
                       (holding ?i) (fillable ?i) (not (filled_with_liquid ?i)))
    :effect (and (filled_with_liquid ?i) (increase (total-cost) 10)))

  (:action water
    :parameters (?plant - fixture ?i - item ?r - room)
    :precondition (and (agent_at ?r) (in_room ?plant ?r) (plant ?plant) (dry ?plant)
                       (holding ?i) (watering_can ?i) (filled_with_liquid ?i))
    :effect (and (not (dry ?plant)) (not (filled_with_liquid ?i)) (increase (total-cost) 12)))

  (:action wash
    :parameters (?i - item ?tap - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?tap ?r) (water_source ?tap) (switched_on ?tap)
                       (holding ?i) (dish ?i) (dirty ?i))
    :effect (and (not (dirty ?i)) (not (filled_with_liquid ?i)) (increase (total-cost) 25)))

  (:action wipe
    :parameters (?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (wipeable ?f) (dirty ?f) (hand_empty))
    :effect (and (not (dirty ?f)) (increase (total-cost) 45)))

  (:action mop_up
    :parameters (?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (spilled ?f) (hand_empty))
    :effect (and (not (spilled ?f)) (increase (total-cost) 35)))

  ; Cooking and chilling

  (:action cook
    :parameters (?i - item ?hob - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?hob ?r) (hob ?hob) (switched_on ?hob)
                       (on_surface ?i ?hob) (cookable ?i) (not (cooked ?i)))
    :effect (and (cooked ?i) (not (chilled ?i)) (increase (total-cost) 90)))

  (:action chill
    :parameters (?i - item ?f - fixture)
    :precondition (and (chills ?f) (closed ?f) (in_receptacle ?i ?f) (not (chilled ?i)))
    :effect (and (chilled ?i) (increase (total-cost) 180)))

  ; Appliances that run by themselves. The robot may leave. wait_for models the time that they take.

  (:action start
    :parameters (?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (programmable ?f) (closed ?f)
                       (not (running ?f)))
    :effect (and (running ?f) (increase (total-cost) 8)))

  (:action wait_for
    :parameters (?f - fixture)
    :precondition (and (programmable ?f) (running ?f))
    :effect (and (not (running ?f))
                 (forall (?i - item)
                   (and (when (and (washes ?f) (in_receptacle ?i ?f)) (not (dirty ?i)))
                        (when (and (bakes ?f) (cookable ?i) (in_receptacle ?i ?f))
                              (and (cooked ?i) (not (chilled ?i))))))
                 (increase (total-cost) 600)))

  (:action boil
    :parameters (?k - item ?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (on_surface ?k ?f) (kettle ?k) (hand_empty)
                       (filled_with_liquid ?k) (not (boiling ?k)) (not (boiled ?k)))
    :effect (and (boiling ?k) (increase (total-cost) 8)))

  (:action wait_to_boil
    :parameters (?k - item)
    :precondition (and (kettle ?k) (boiling ?k))
    :effect (and (not (boiling ?k)) (boiled ?k) (increase (total-cost) 180)))

  (:action brew
    :parameters (?i ?k - item ?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (on_surface ?k ?f) (kettle ?k) (boiled ?k)
                       (holding ?i) (dish ?i) (fillable ?i) (not (dirty ?i))
                       (not (filled_with_liquid ?i)))
    :effect (and (filled_with_liquid ?i) (brewed ?i) (not (boiled ?k)) (not (filled_with_liquid ?k))
                 (increase (total-cost) 15)))

  ; Serving the resident

  (:action serve_meal
    :parameters (?i - item ?p - resident ?r - room)
    :precondition (and (agent_at ?r) (in_room ?p ?r) (holding ?i) (cookable ?i) (cooked ?i))
    :effect (and (served ?i ?p) (hand_empty) (not (holding ?i)) (assign (hunger ?p) 0)
                 (increase (total-cost) 10)))

  (:action serve_water
    :parameters (?i - item ?p - resident ?r - room)
    :precondition (and (agent_at ?r) (in_room ?p ?r) (holding ?i) (dish ?i) (fillable ?i)
                       (filled_with_liquid ?i) (not (dirty ?i)))
    :effect (and (served ?i ?p) (hand_empty) (not (holding ?i)) (assign (thirst ?p) 0)
                 (increase (total-cost) 10)))

  (:action hand_over
    :parameters (?i - item ?p - resident ?r - room)
    :precondition (and (agent_at ?r) (in_room ?p ?r) (holding ?i) (ready_to_serve ?i))
    :effect (and (served ?i ?p) (hand_empty) (not (holding ?i))
                 (when (drink ?i) (scale-down (thirst ?p) 2))
                 (when (pastime ?i) (scale-down (boredom ?p) 1.5))
                 (increase (total-cost) 10)))

  (:action charge
    :parameters (?f - fixture ?r - room)
    :precondition (and (agent_at ?r) (in_room ?f ?r) (charger ?f) (not (charged)))
    :effect (and (charged) (assign (battery) 1) (increase (total-cost) 120))))
