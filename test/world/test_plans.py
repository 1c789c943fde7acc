"""Scheduling and validating plans."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tasks import TASKS, problem
from support.worlds import fact, task

from ros_value_planner.planning.postprocessing import shorten_plan
from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.pddl.model import TRUE, And
from ros_value_planner.world.plans import footprint, schedule, why_plan_fails
from ros_value_planner.world.transitions import successor


@pytest.fixture(scope="module")
def robots(tmp_path_factory):
    return task(tmp_path_factory.mktemp("robots"), *TASKS["parallel"]).state


@pytest.mark.parametrize(
    ("steps", "flaw"),
    [
        ([("(strike)", 0, 40), ("(mend)", 1, 15)], None),
        ([("(strike)", 0, 40), ("(mend)", 25, 15)], None),
        ([("(strike)", 0, 40), ("(mend)", 26, 15)], "(mend) needs (light) throughout"),
        ([("(mend)", 0, 15), ("(strike)", 1, 40)], "(mend) needs (light) throughout"),
        ([("(strike)", 0, 50), ("(mend)", 1, 15)], "(strike) would take 40 s, not 50"),
    ],
)
def test_overlapping_steps_are_checked_moment_by_moment(tmp_path, steps, flaw):
    cellar = task(tmp_path, *TASKS["overlap required"])
    found = why_plan_fails(
        [Step(fact(a), *times) for a, *times in steps], cellar.state, cellar.goal
    )
    assert found == flaw or found.startswith(flaw)


def test_an_action_reads_what_its_derived_predicates_read(tmp_path):
    domain = task(tmp_path, *TASKS["mixed"]).state.domain
    pour = footprint(fact("(pour a)"), domain)
    assert {read.name for read in pour.reads} == {"full", "level", "linked"}
    assert pour.may_write(fact("(level b)"))


def test_a_derived_predicate_ties_an_action_only_to_its_own_objects(tmp_path):
    domain = """(define (domain d) (:predicates (ready ?r) (charged ?r))
      (:derived (ready ?r) (charged ?r))
      (:action go :parameters (?r) :precondition (ready ?r) :effect (not (charged ?r))))"""
    state = task(tmp_path, domain, problem("d", "a b", "", "()")).state
    first, second = (footprint(fact(f"(go {name})"), state.domain) for name in "ab")
    assert (first.interferes(first), first.interferes(second)) == (True, False)


@given(st.integers())
def test_scheduling_any_sequence_keeps_it_valid_and_keeps_its_outcome(robots, seed):
    rng, state, actions = random.Random(seed), robots, []
    for _ in range(60):
        schema = rng.choice(list(robots.domain.actions.values()))
        objects = (rng.choice(robots.universe.members[t]) for t in schema.parameters.values())
        action = Fact(schema.name, tuple(objects))
        if why_plan_fails(schedule([action], state), state, TRUE) is None:
            actions.append(action)
            state = successor(state, action)
    outcome = And(tuple(Literal(f, f in state.facts) for f in robots.facts | state.facts))
    assert why_plan_fails(schedule(actions, robots), robots, outcome) is None


def test_a_detour_is_taken_out_of_a_plan(tmp_path):
    roads = task(tmp_path, *TASKS["untyped"])
    detour = [*map(fact, ["(go a home)", "(go home b)", "(go b home)", "(go home b)"])]
    assert shorten_plan(detour, roads.state, roads.goal, float("inf")) == detour[:2]
