(define (domain lift)
  (:requirements :adl :durative-actions :fluents :derived-predicates)
  (:types floor)
  (:constants ground - floor)
  (:predicates (at ?f - floor) (above ?a ?b - floor) (away))
  (:functions (charge))
  (:derived (away) (exists (?f - floor) (and (at ?f) (not (= ?f ground)))))
  ; Going up takes power.
  (:durative-action rise
    :parameters (?from ?to - floor)
    :duration (= ?duration 2.5)
    :condition (and (at start (at ?from)) (over all (above ?to ?from)) (at start (> (charge) 1)))
    :effect (and (at start (not (at ?from))) (at end (at ?to)) (at end (decrease (charge) 1))))
  (:action drop
    :precondition (away)
    :effect (and (at ground) (forall (?f - floor) (when (above ?f ground) (not (at ?f)))))))
