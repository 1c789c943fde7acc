; Robotouille for one cook. Costs are its steps, and parameters have its names.
; What cooks, fries, fills or boils is `busy`. It has `had_time` once the cook has been elsewhere, or
; has lingered, and then a `finish_` action waits for whatever time is still lacking.
(define (domain robotouille)
  (:requirements :adl :action-costs)
  (:types station thing - object item container meal - thing)
  (:predicates
    (loc ?s - station) (nothing) (has_item ?i - item) (has_container ?c - container)
    (station_empty ?s - station) (item_on ?i - item ?s - station) (item_at ?i - item ?s - station)
    (atop ?i ?j - item) (clear ?i - item) (container_at ?c - container ?s - station)
    (container_empty ?c - container) (in ?m - meal ?c - container) (addedto ?i - item ?m - meal)
    (iscut ?i - item) (iscooked ?i - item) (isfried ?i - item) (isboiling ?m - meal)
    (iscuttable ?i - item) (iscookable ?i - item) (isfryable ?i - item) (isfryableifcut ?i - item)
    (isstove ?s - station) (isboard ?s - station) (isfryer ?s - station) (issink ?s - station)
    (ispot ?c - container) (isbowl ?c - container)
    (busy ?t - thing) (had_time ?t - thing) (would_hold ?m - meal ?c - container))
  (:functions (total-cost))

  (:action move
    :parameters (?s1 ?s2 - station)
    :precondition (and (loc ?s1) (not (= ?s1 ?s2)))
    :effect (and (not (loc ?s1)) (loc ?s2) (forall (?t - thing) (when (busy ?t) (had_time ?t)))
                 (increase (total-cost) 1)))

  (:action linger
    :parameters (?t - thing)
    :precondition (busy ?t)
    :effect (and (had_time ?t) (increase (total-cost) 3)))

  (:action pick-up-item
    :parameters (?i1 - item ?s1 - station)
    :precondition (and (nothing) (loc ?s1) (item_on ?i1 ?s1) (clear ?i1) (not (busy ?i1)))
    :effect (and (has_item ?i1) (station_empty ?s1) (not (nothing)) (not (item_at ?i1 ?s1))
                 (not (clear ?i1)) (not (item_on ?i1 ?s1)) (increase (total-cost) 1)))

  (:action place-item
    :parameters (?i1 - item ?s1 - station)
    :precondition (and (has_item ?i1) (loc ?s1) (station_empty ?s1))
    :effect (and (nothing) (item_at ?i1 ?s1) (clear ?i1) (item_on ?i1 ?s1) (not (has_item ?i1))
                 (not (station_empty ?s1)) (increase (total-cost) 1)))

  (:action stack
    :parameters (?i1 ?i2 - item ?s1 - station)
    :precondition (and (has_item ?i1) (loc ?s1) (item_at ?i2 ?s1) (clear ?i2) (not (= ?i1 ?i2)))
    :effect (and (nothing) (item_at ?i1 ?s1) (atop ?i1 ?i2) (clear ?i1) (not (clear ?i2))
                 (not (has_item ?i1)) (increase (total-cost) 1)))

  (:action unstack
    :parameters (?i1 ?i2 - item ?s1 - station)
    :precondition (and (nothing) (loc ?s1) (item_at ?i1 ?s1) (atop ?i1 ?i2) (clear ?i1))
    :effect (and (has_item ?i1) (clear ?i2) (not (nothing)) (not (atop ?i1 ?i2)) (not (clear ?i1))
                 (not (item_at ?i1 ?s1)) (increase (total-cost) 1)))

  (:action pick-up-container
    :parameters (?c1 - container ?s1 - station)
    :precondition (and (nothing) (loc ?s1) (container_at ?c1 ?s1) (not (busy ?c1)))
    :effect (and (has_container ?c1) (station_empty ?s1) (not (container_at ?c1 ?s1))
                 (not (nothing)) (increase (total-cost) 1)))

  (:action place-container
    :parameters (?c1 - container ?s1 - station)
    :precondition (and (has_container ?c1) (loc ?s1) (station_empty ?s1))
    :effect (and (nothing) (container_at ?c1 ?s1) (not (has_container ?c1))
                 (not (station_empty ?s1)) (increase (total-cost) 1)))

  ; The skill cuts until it is cut.
  (:action cut
    :parameters (?i1 - item ?s1 - station)
    :precondition (and (nothing) (loc ?s1) (isboard ?s1) (iscuttable ?i1) (item_on ?i1 ?s1)
                       (clear ?i1) (not (iscut ?i1)))
    :effect (and (iscut ?i1) (when (isfryableifcut ?i1) (isfryable ?i1)) (increase (total-cost) 3)))

  (:action cook
    :parameters (?i1 - item ?s1 - station)
    :precondition (and (nothing) (loc ?s1) (isstove ?s1) (iscookable ?i1) (item_on ?i1 ?s1)
                       (clear ?i1) (not (busy ?i1)) (not (iscooked ?i1)))
    :effect (and (busy ?i1) (increase (total-cost) 1)))

  (:action finish_cooking
    :parameters (?i1 - item ?s1 - station)
    :precondition (and (isstove ?s1) (iscookable ?i1) (item_on ?i1 ?s1) (had_time ?i1))
    :effect (and (iscooked ?i1) (not (busy ?i1)) (not (had_time ?i1))))

  (:action fry
    :parameters (?i1 - item ?s1 - station)
    :precondition (and (nothing) (loc ?s1) (isfryer ?s1) (isfryable ?i1) (item_on ?i1 ?s1)
                       (clear ?i1) (not (busy ?i1)) (not (isfried ?i1)))
    :effect (and (busy ?i1) (increase (total-cost) 1)))

  (:action finish_frying
    :parameters (?i1 - item ?s1 - station)
    :precondition (and (isfryer ?s1) (isfryable ?i1) (item_on ?i1 ?s1) (had_time ?i1))
    :effect (and (isfried ?i1) (not (busy ?i1)) (not (had_time ?i1))))

  (:action fill-pot
    :parameters (?c1 - container ?s1 - station)
    :precondition (and (nothing) (loc ?s1) (issink ?s1) (ispot ?c1) (container_at ?c1 ?s1)
                       (container_empty ?c1) (not (busy ?c1)))
    :effect (and (busy ?c1) (increase (total-cost) 1)))

  (:action finish_filling
    :parameters (?m1 - meal ?c1 - container ?s1 - station)
    :precondition (and (issink ?s1) (would_hold ?m1 ?c1) (container_at ?c1 ?s1) (had_time ?c1))
    :effect (and (in ?m1 ?c1) (not (container_empty ?c1)) (not (busy ?c1)) (not (had_time ?c1))))

  (:action boil-water
    :parameters (?m1 - meal ?c1 - container ?s1 - station)
    :precondition (and (nothing) (loc ?s1) (isstove ?s1) (ispot ?c1) (container_at ?c1 ?s1)
                       (in ?m1 ?c1) (not (busy ?c1)) (not (isboiling ?m1)))
    :effect (and (busy ?c1) (increase (total-cost) 1)))

  (:action finish_boiling
    :parameters (?m1 - meal ?c1 - container ?s1 - station)
    :precondition (and (isstove ?s1) (in ?m1 ?c1) (container_at ?c1 ?s1) (had_time ?c1))
    :effect (and (isboiling ?m1) (not (busy ?c1)) (not (had_time ?c1))))

  (:action add-to
    :parameters (?i1 - item ?m1 - meal ?c1 - container ?s1 - station)
    :precondition (and (has_item ?i1) (loc ?s1) (ispot ?c1) (container_at ?c1 ?s1) (in ?m1 ?c1))
    :effect (and (addedto ?i1 ?m1) (nothing) (not (has_item ?i1)) (increase (total-cost) 1)))

  (:action fill-bowl
    :parameters (?m1 - meal ?c1 ?c2 - container ?s1 - station)
    :precondition (and (has_container ?c2) (loc ?s1) (isbowl ?c1) (ispot ?c2) (in ?m1 ?c2)
                       (container_at ?c1 ?s1) (container_empty ?c1))
    :effect (and (in ?m1 ?c1) (container_empty ?c2) (not (in ?m1 ?c2)) (not (container_empty ?c1))
                 (increase (total-cost) 1))))
