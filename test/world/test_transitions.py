from dataclasses import replace

import pytest
from support.worlds import LAMPS, MILK_OUT, condition, fact, home, lamps_problem, task

from ros_value_planner.world.transitions import cost_of, flaw_in, obstacle_to, successor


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
    assert "(not (broken a))" in obstacle_to(fact("(light a)"), state)


def test_costs_and_numeric_effects():
    state = home(MILK_OUT.replace("{room: hall}", "{room: hall, battery: 0.2}")).state
    assert cost_of(fact("(move hall kitchen)"), state) == 10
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
    assert flaw_in([*map(fact, actions)], lamps, condition("(lit b)", lamps)) == flaw
