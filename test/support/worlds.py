"""Small worlds, written as a user would write them."""

import textwrap

from ros_value_planner.errors import Place
from ros_value_planner.files import parse_yaml
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.home_file import read_home_file
from ros_value_planner.world.knowledge import load_knowledge
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.reader import read_domain, read_problem
from ros_value_planner.world.pddl.syntax import parse_one
from ros_value_planner.world.safety.rules_file import bundled_safety_rules
from ros_value_planner.world.values.values_file import load_values

KNOWLEDGE = load_knowledge()
VALUES = load_values(KNOWLEDGE)
SAFETY_RULES = bundled_safety_rules(KNOWLEDGE.domain)
TEST_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

# Milk to put away, with the robot a room away from it.
MILK_OUT = """\
robot: {room: hall}
rooms:
  hall:
    charger_1:
    table_1:
  kitchen:
    counter_1: {on_top: [milk_1]}
    fridge_1:
passages:
  - {between: [hall, kitchen], seconds: 10}
states:
  closed: [fridge_1]
"""

MILK_MOVES = (
    MILK_OUT
    + """\
script:
  - when: (agent_at kitchen)
    after: 1
    then: (and (not (on_surface milk_1 counter_1)) (on_surface milk_1 table_1))
    says: someone takes milk_1 to the hall
"""
)

THIRSTY = """\
robot: {room: kitchen}
rooms:
  kitchen:
    resident_1:
    tap_1:
    cupboard_1: {inside: [cup_1, cup_2]}
    counter_1:
needs:
  resident_1: {thirst: 0.9}
"""


def home(text):
    """Read a home from YAML text."""
    return read_home_file(parse_yaml(textwrap.dedent(text), "home.yaml"), KNOWLEDGE)


def fact(text):
    """Parse a fact such as "(closed fridge_1)". The parentheses are optional."""
    name, *arguments = text.strip("()").split()
    return Fact(name, tuple(arguments))


def literal(text):
    negative = text.startswith("(not ")
    return Literal(fact(text[5:-1] if negative else text), not negative)


def condition(text, state):
    return Scope(state.domain, state.universe.types).condition(parse_one(text, Place("test")))


def write(folder, name, text):
    path = folder / name
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path


def task(folder, domain, problem):
    """Write a domain and a problem to `folder`, and return the problem as it is read."""
    domain = read_domain(write(folder, "domain.pddl", domain))
    return read_problem(write(folder, "problem.pddl", problem), domain)


LAMPS = """\
(define (domain lamps)
  (:requirements :adl)
  (:types lamp)
  (:predicates (lit ?l - lamp) (wired ?a ?b - lamp) (broken ?l - lamp))
  (:action light
    :parameters (?l - lamp)
    :precondition (and (not (lit ?l)) (not (broken ?l)))
    :effect (and (lit ?l) (forall (?m - lamp) (when (wired ?l ?m) (lit ?m))))))
"""


def lamps_problem(init, goal):
    sections = f"(:objects a b c - lamp) (:init {init}) (:goal {goal})"
    return f"(define (problem p) (:domain lamps) {sections})"


# The kitchen can be reached through a door, or the long way round.
TWO_WAYS = """\
robot: {room: hall}
rooms:
  hall:
    charger_1:
    table_1:
    floor_1:
  lounge:
    sofa_1:
  kitchen:
    counter_1: {on_top: [milk_1]}
    stove_1:
    fridge_1:
    floor_2:
passages:
  - {between: [hall, kitchen], seconds: 10, door: door_1}
  - {between: [hall, lounge], seconds: 15}
  - {between: [lounge, kitchen], seconds: 15}
states:
  closed: [fridge_1]
"""
