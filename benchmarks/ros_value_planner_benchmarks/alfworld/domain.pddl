; What a player of ALFWorld can do, as its published rules have it. Each command is one step.
(define (domain alfworld)
  (:requirements :adl :action-costs)
  (:types place thing)
  (:predicates
    (at ?p - place) (closed ?p - place) (in ?t - thing ?p - place) (holding ?t - thing) (hand_empty)
    (clean ?t - thing) (hot ?t - thing) (cool ?t - thing) (lit ?t - thing)
    (receptacle ?p - place) (washes ?p - place) (heats ?p - place) (cools ?p - place)
    ; What the task names.
    (wanted ?t - thing) (lamp ?t - thing) (target ?p - place))
  (:functions (total-cost))

  (:action go
    :parameters (?from ?to - place)
    :precondition (and (at ?from) (receptacle ?to))
    :effect (and (not (at ?from)) (at ?to) (increase (total-cost) 1)))

  (:action open
    :parameters (?p - place)
    :precondition (and (at ?p) (closed ?p))
    :effect (and (not (closed ?p)) (increase (total-cost) 1)))

  (:action take
    :parameters (?t - thing ?p - place)
    :precondition (and (wanted ?t) (at ?p) (in ?t ?p) (not (closed ?p)) (hand_empty))
    :effect (and (holding ?t) (not (hand_empty)) (not (in ?t ?p)) (increase (total-cost) 1)))

  (:action put
    :parameters (?t - thing ?p - place)
    :precondition (and (wanted ?t) (target ?p) (at ?p) (holding ?t) (not (closed ?p)))
    :effect (and (in ?t ?p) (hand_empty) (not (holding ?t)) (increase (total-cost) 1)))

  (:action clean
    :parameters (?t - thing ?p - place)
    :precondition (and (wanted ?t) (washes ?p) (at ?p) (holding ?t))
    :effect (and (clean ?t) (increase (total-cost) 1)))

  (:action heat
    :parameters (?t - thing ?p - place)
    :precondition (and (wanted ?t) (heats ?p) (at ?p) (holding ?t))
    :effect (and (hot ?t) (increase (total-cost) 1)))

  (:action cool
    :parameters (?t - thing ?p - place)
    :precondition (and (wanted ?t) (cools ?p) (at ?p) (holding ?t))
    :effect (and (cool ?t) (increase (total-cost) 1)))

  (:action use
    :parameters (?t - thing ?p - place)
    :precondition (and (lamp ?t) (at ?p) (in ?t ?p))
    :effect (and (lit ?t) (increase (total-cost) 1))))
