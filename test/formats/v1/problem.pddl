(define (problem up) (:domain lift)
  (:objects étage - floor)
  (:init (at ground) (above étage ground) (= (charge) 3))
  (:goal (at étage)))
