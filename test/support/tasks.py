"""Small PDDL tasks, one for each feature that we support: a domain and a problem."""


def problem(domain, objects, init, goal):
    sections = f"(:objects {objects}) (:init {init}) (:goal {goal})"
    return f"(define (problem p) (:domain {domain}) {sections})"


# This has mixed case, unordered sections, wrong types and an undeclared object.
LOOSE = """
(DEFINE (Domain Loose)
  (:action Open :parameters (?b -box ?r - room) :precondition (and (in ?b ?r) (open hall))
    :effect (and (open ?b) (seen ?r)))
  (:functions)
  (:predicates (open ?b - box) (seen ?b - box) (in ?b - box ?r - room))
  (:constants)
  (:types box room))
"""

UNTYPED = """
(define (domain untyped)
  (:constants home)
  (:predicates (at ?place) (road ?a ?b))
  (:action go :parameters (?a ?b) :precondition (and (at ?a) (or (road ?a ?b) (= ?b home)))
    :effect (and (not (at ?a)) (at ?b))))
"""

COSTS = """
(define (domain costs) (:requirements :action-costs)
  (:predicates (at ?place)) (:functions (total-cost) (toll ?a ?b))
  (:action go :parameters (?a ?b) :precondition (at ?a)
    :effect (and (not (at ?a)) (at ?b) (increase (total-cost) (toll ?a ?b)))))
"""

DERIVED = """
(define (domain derived) (:requirements :adl :derived-predicates)
  (:predicates (source ?x) (near ?x ?y) (wired ?x ?y) (powered ?x) (dark ?x))
  (:derived (dark ?x) (not (powered ?x)))
  (:derived (powered ?x) (or (source ?x) (exists (?y) (and (wired ?y ?x) (powered ?y)))))
  (:action wire :parameters (?x ?y) :precondition (near ?x ?y) :effect (wired ?x ?y)))
"""

NUMERIC = """
(define (domain numeric) (:requirements :numeric-fluents)
  (:predicates (at ?place) (pump ?place)) (:functions (fuel) (distance ?a ?b))
  (:action drive :parameters (?a ?b) :precondition (and (at ?a) (>= (fuel) (distance ?a ?b)))
    :effect (and (not (at ?a)) (at ?b) (decrease (fuel) (distance ?a ?b))))
  (:action fill :parameters (?a) :precondition (and (at ?a) (pump ?a) (< (fuel) 8))
    :effect (increase (fuel) 2.5)))
"""
ROADS = "(at a) (pump b) (= (fuel) 3) (= (distance a b) 2) (= (distance b c) {})"

MIXED = """
(define (domain mixed) (:requirements :adl :derived-predicates :numeric-fluents)
  (:predicates (full ?t) (linked ?a ?b)) (:functions (level ?t))
  (:derived (full ?t) (>= (level ?t) 3))
  (:action pour :parameters (?t) :precondition (not (full ?t))
    :effect (and (increase (level ?t) 1)
                 (forall (?u) (when (and (linked ?t ?u) (> (level ?t) 0))
                                    (increase (level ?u) 2))))))
"""

ROBOTS = """
(define (domain robots) (:requirements :typing :durative-actions :numeric-fluents)
  (:types robot room)
  (:predicates (at ?r - robot ?x - room) (way ?r - robot ?x ?y - room) (swept ?x - room)
               (logged ?x - room))
  (:functions (speed ?r - robot) (worked ?r - robot))
  (:durative-action move :parameters (?r - robot ?x ?y - room)
    :duration (= ?duration (/ 20 (speed ?r)))
    :condition (and (at start (at ?r ?x)) (over all (way ?r ?x ?y)))
    :effect (and (at start (not (at ?r ?x))) (at end (at ?r ?y))))
  (:durative-action sweep :parameters (?r - robot ?x - room)
    :duration (= ?duration 30)
    :condition (over all (at ?r ?x))
    :effect (at end (and (swept ?x) (increase (worked ?r) 30))))
  (:action log :parameters (?x - room) :precondition (swept ?x) :effect (logged ?x)))
"""
FLEET = (
    "r s - robot hall a b - room",
    """(at r hall) (at s hall) (way r hall a) (way s hall b) (way r a hall)
    (= (speed r) 3) (= (speed s) 2) (= (worked r) 0) (= (worked s) 0)""",
)

# Its two actions must overlap: mending needs the light of a burning match.
CELLAR = """
(define (domain cellar) (:requirements :durative-actions)
  (:predicates (light) (match) (mended))
  (:durative-action strike :parameters () :duration (= ?duration 40)
    :condition (at start (match))
    :effect (and (at start (not (match))) (at start (light)) (at end (not (light)))))
  (:durative-action mend :parameters () :duration (= ?duration 15)
    :condition (over all (light)) :effect (at end (mended))))
"""

LATE_MATCH = CELLAR.replace("(mended))\n", "(mended) (there))\n", 1).replace(
    ":condition (over all (light)) :effect (at end (mended)))",
    """:condition (and (at start (there)) (over all (light))) :effect (at end (mended)))
  (:durative-action walk :parameters () :duration (= ?duration 90)
    :condition (and) :effect (at end (there)))""",
)

SLOW_START = """
(define (domain start) (:requirements :durative-actions :numeric-fluents)
  (:predicates (there)) (:functions (speed))
  (:action warm :parameters () :precondition (and) :effect (assign (speed) 2))
  (:durative-action go :parameters () :duration (= ?duration (/ 10 (speed)))
    :condition (and) :effect (at end (there))))
"""

# As in the IPC's logistics domain, a signature has one variable twice. It also lacks :functions,
# and a space.
SLOPPY = """
(define (domain sloppy) (:predicates (in ?obj ?obj) (out ?obj))
  (:action load :parameters (?a ?b) :precondition (out?a)
    :effect (and (in ?a ?b) (increase (total-cost) 2))))
"""

TENTHS = "(at a) (= (fuel) 0.3) (= (distance a b) 0.1) (= (distance b c) 0.2)"

TASKS = {
    "overlap later on": (LATE_MATCH, problem("cellar", "", "(match)", "(mended)")),
    "changing duration": (SLOW_START, problem("start", "", "(= (speed) 0)", "(there)")),
    "sloppy": (SLOPPY, problem("sloppy", "a b", "(out a)", "(in a b)")),
    "tenths": (NUMERIC, problem("numeric", "a b c", TENTHS, "(= (fuel) 0)")),
    "loose": (
        LOOSE,
        problem("other", "box - box hall - room", "(open hall) (in box hall)", "(open box)"),
    ),
    "untyped": (UNTYPED, problem("untyped", "a b", "(at a) (road home b)", "(at b)")),
    "costs": (
        COSTS,
        problem(
            "costs",
            "a b c d",
            "(at a) (= (toll a c) 9) (= (toll a b) 2) (= (toll b c) 3)",
            "(at c)",
        ),
    ),
    "derived": (
        DERIVED,
        problem(
            "derived", "a b c", "(source a) (near a b) (near b c)", "(forall (?x) (not (dark ?x)))"
        ),
    ),
    "numeric": (NUMERIC, problem("numeric", "a b c", ROADS.format(7), "(and (at c) (> (fuel) 0))")),
    "mixed": (
        MIXED,
        problem(
            "mixed",
            "a b",
            "(linked a b) (= (level a) 0) (= (level b) 0)",
            "(and (full a) (full b))",
        ),
    ),
    "parallel": (ROBOTS, problem("robots", *FLEET, "(and (logged a) (swept b) (at r hall))")),
    "durative numeric": (ROBOTS, problem("robots", *FLEET, "(>= (worked s) 60)")),
    "overlap required": (CELLAR, problem("cellar", "", "(match)", "(mended)")),
}

UNSOLVABLE = {
    "classical": (UNTYPED, problem("untyped", "a b", "(at a)", "(and (at a) (at home))")),
    "derived": (DERIVED, problem("derived", "a b", "(source a)", "(powered b)")),
    "numeric": (NUMERIC, problem("numeric", "a b c", ROADS.format(11), "(at c)")),
    "mixed": (MIXED, problem("mixed", "a", "(= (level a) 0)", "(> (level a) 3)")),
    "durative": (ROBOTS, problem("robots", *FLEET, "(at r b)")),
    "overlap": (CELLAR, problem("cellar", "", "", "(mended)")),
    "part of the goal": (UNTYPED, problem("untyped", "a", "(at a)", "(and (at home) (or))")),
}
