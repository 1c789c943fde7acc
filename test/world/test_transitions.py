"""Evaluating conditions, and applying actions to a state."""

from dataclasses import replace

import pytest
from support.tasks import TASKS
from support.worlds import LAMPS, MILK_OUT, condition, fact, home, lamps_problem, task

from ros_value_planner.world.facts import Step
from ros_value_planner.world.plans import why_plan_fails
from ros_value_planner.world.transitions import duration_of, successor, why_cannot_start


@pytest.fixture
def lamps(tmp_path):
    return task(tmp_path, LAMPS, lamps_problem("(wired a b) (wired b c) (broken c)", "()")).state


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(exists (?l - lamp) (and (broken ?l) (wired b ?l)))", True),
        ("(exists (?l - lamp) (and (broken ?l) (wired a ?l)))", False),
        ("(forall (?l - lamp) (imply (broken ?l) (= ?l c)))", True),
        ("(not (forall (?l - lamp) (broken ?l)))", True),
        ("(not (or (lit a) (broken c)))", False),
        ("(forall (?l - lamp) (exists (?l - lamp) (broken ?l)))", True),
    ],
)
def test_conditions(lamps, text, expected):
    assert lamps.holds(condition(text, lamps)) is expected


def test_conditional_effects_read_the_state_before_the_action(lamps):
    lit = successor(lamps, fact("(light a)")).facts - lamps.facts
    assert lit == {fact("(lit a)"), fact("(lit b)")}


def test_adding_a_fact_beats_deleting_it(tmp_path):
    domain = LAMPS.replace("(and (lit ?l)", "(and (lit ?l) (not (lit ?l))")
    state = task(tmp_path, domain, lamps_problem("", "()")).state
    assert fact("(lit a)") in successor(state, fact("(light a)")).facts


def test_an_unknown_fact_is_neither_true_nor_false(lamps):
    state = replace(lamps, unknown=frozenset({fact("(broken a)")}))
    assert not state.holds(condition("(or (broken a) (not (broken a)))", state))
    assert "(not (broken a))" in why_cannot_start(fact("(light a)"), state)


def test_costs_and_numeric_effects():
    state = home(MILK_OUT.replace("{room: hall}", "{room: hall, battery: 0.2}")).state
    assert duration_of(fact("(move hall kitchen)"), state) == 10
    assert successor(state, fact("(charge charger_1 hall)")).value(fact("(battery)")) == 1


@pytest.mark.parametrize(
    ("actions", "flaw"),
    [
        (["(light a)"], None),
        (["(light a)", "(light b)"], "(light b) needs (not (lit b)), which does not hold"),
        ([], "the plan would end without (lit b)"),
        (["(light d)"], "unknown object 'd'; expected one of: a, b, c"),
        (["(lite a)"], "unknown action 'lite'; did you mean 'light'?"),
    ],
)
def test_the_flaw_in_a_plan_is_named(lamps, actions, flaw):
    assert (
        why_plan_fails(
            [Step(fact(action), 0, 0) for action in actions], lamps, condition("(lit b)", lamps)
        )
        == flaw
    )


def test_derived_predicates_recurse_and_may_be_negated_in_a_later_stratum(tmp_path):
    state = task(tmp_path, *TASKS["derived"]).state
    assert fact("(dark c)") in state.truths
    wired = successor(successor(state, fact("(wire b c)")), fact("(wire a b)"))
    assert fact("(powered c)") in wired.truths - wired.facts
    assert fact("(dark c)") not in wired.truths


def test_several_increases_of_one_quantity_add_up(tmp_path):
    domain = """(define (domain d) (:functions (sum) (size ?x))
      (:action add :effect (and (forall (?x) (increase (sum) (size ?x))) (decrease sum 1))))"""
    problem = """(define (problem p) (:domain d) (:objects a b)
      (:init (= sum 10) (= (size a) 2) (= (size b) 3e0)) (:goal ()))"""
    after = successor(task(tmp_path, domain, problem).state, fact("(add)"))
    assert after.value(fact("(sum)")) == 14
