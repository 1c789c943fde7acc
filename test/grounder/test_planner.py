"""The planner's plans are valid and cheap, and its engines stay within their limits."""

import itertools
import math
import time

import psutil
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from support.commands import is_alive
from support.worlds import (
    KNOWLEDGE,
    LAMPS,
    MILK_OUT,
    VALUES,
    condition,
    home,
    lamps_problem,
    literal,
    task,
)
from unified_planning.engines.plan_validator import SequentialPlanValidator
from unified_planning.io import PDDLReader

from ros_value_planner.grounder.engines.catalogue import OPTIMAL
from ros_value_planner.grounder.engines.process import Budget, run_engine, validate_plan
from ros_value_planner.grounder.planner import Planner, search_directly
from ros_value_planner.messages.plans import Verdict
from ros_value_planner.planning.avoidance import forbid_steps, steps_making
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import conjunction_text
from ros_value_planner.world.homes.generator import generate_home
from ros_value_planner.world.pddl.model import And


def plan(state, goal, timeout=30, megabytes=2000):
    return Planner(timeout, megabytes).plan(state, condition(goal, state))


def actions(response):
    return [str(step.action) for step in response.steps]


def accepted_by_another_validator(state, goal, response):
    """unified-planning reads the domain file itself, and shares none of our transition code."""
    rooms = state.universe.members["room"]
    numbers = {f"(travel_time {a} {b})": 0 for a, b in itertools.product(rooms, rooms)}
    numbers |= {"(total-cost)": 0} | {str(term): n for term, n in state.quantities.items()}
    objects = " ".join(f"{name} - {type_}" for name, type_ in state.universe.types.items())
    # The domain file does not declare the traits that only rules read.
    facts = [fact for fact in state.facts if fact.name not in state.domain.safety_traits]
    init = " ".join([*map(str, facts), *(f"(= {term} {n})" for term, n in numbers.items())])
    sections = f"(:objects {objects}) (:init {init}) (:goal {goal})"
    problem = f"(define (problem p) (:domain household) {sections})"
    # It has no scale-down, and no condition reads the needs that are scaled.
    domain = KNOWLEDGE.path("domain.pddl").read_text().replace("scale-down", "decrease")
    reader = PDDLReader()
    parsed = reader.parse_problem_string(domain, problem)
    steps = reader.parse_plan_string(parsed, "\n".join(actions(response)))
    return SequentialPlanValidator().validate(parsed, steps).status.name == "VALID"


@pytest.mark.parametrize(
    ("goal", "skill"),
    [
        ("(in_receptacle medicine_1 cabinet_1)", "open_door"),
        ("(closed door_1)", "close_door"),
        ("(served steak_1 resident_1)", "cook"),
        ("(served cup_3 resident_1)", "wash"),
        ("(served puzzle_1 resident_1)", "hand_over"),
        ("(chilled milk_1)", "chill"),
        ("(not (dirty towel_1))", "wait_for"),
        ("(not (dry plant_4))", "fill"),
        ("(and (not (spilled floor_2)) (not (dirty desk_1)) (charged))", "mop_up"),
    ],
)
def test_household_goals_are_planned_on_a_few_objects(five_rooms, goal, skill):
    response = plan(five_rooms, goal)
    assert skill in [step.action.name for step in response.steps]
    assert response.objects_used <= 25


def test_what_the_way_to_a_goal_undoes_is_restored_on_a_few_objects(five_rooms):
    """Picking a thing up fills the hand, and only another fixture can free it again."""
    lying = min(fact for fact in five_rooms.facts if fact.name == "on_surface")
    goal = f"(and (not {lying}) (hand_empty))"
    response = plan(five_rooms, goal)
    assert response.objects_used <= 25
    assert accepted_by_another_validator(five_rooms, goal, response)


def test_a_plan_is_the_cheapest_and_has_times():
    response = plan(home(MILK_OUT).state, "(in_receptacle milk_1 fridge_1)")
    assert [step.action.name for step in response.steps][::3] == ["move", "put_in"]
    last = response.steps[-1]
    assert (len(response.steps), last.start, last.duration) == (4, 30, 12)


@pytest.mark.slow
@settings(max_examples=6)
@given(st.integers(0, 1000), st.data())
def test_pruned_plans_hold_in_the_whole_home(seed, data):
    state = home(yaml.safe_dump(generate_home(40, seed, KNOWLEDGE))).state
    reachable = [w for w in VALUES.wants(state) if Relaxation(state).cost(w.goal) < math.inf]
    goal = data.draw(st.sampled_from(reachable)).goal
    response = Planner(30, 2000).plan(state, And(goal))
    assert response.objects_used < 40
    assert accepted_by_another_validator(state, conjunction_text(goal), response)


@pytest.mark.slow
@settings(max_examples=6)
@given(st.integers(0, 1000), st.data())
def test_the_direct_search_is_as_cheap_as_fast_downward(seed, data):
    state = home(yaml.safe_dump(generate_home(40, seed, KNOWLEDGE))).state
    reachable = [w for w in VALUES.wants(state) if Relaxation(state).cost(w.goal) < math.inf]
    goal = data.draw(st.sampled_from(reachable)).goal
    pruned = state.restricted_to(Relaxation(state).objects(goal))
    theirs = run_engine(OPTIMAL, pruned, And(goal), Budget(time.monotonic() + 30, 2000))
    ours, theirs = (
        validate_plan(r, state, And(goal)) for r in (search_directly(pruned, And(goal)), theirs)
    )
    assert ours.steps[-1].end == theirs.steps[-1].end


def test_the_steps_that_would_undo_a_fact_are_found_and_avoided():
    state = home(MILK_OUT).state
    steps = set(steps_making(literal("(not (closed fridge_1))"), state.domain))
    assert {step.name for step in steps} == {"open", "open_door"}
    assert (
        plan(forbid_steps(state, steps), "(in_receptacle milk_1 fridge_1)").verdict == "unsolvable"
    )
    assert plan(forbid_steps(state, steps), "(holding milk_1)").verdict is Verdict.SOLVED


def test_a_plan_that_holds_only_in_the_pruned_world_is_not_returned(tmp_path):
    needs_no_faults = "(and (not (lit ?l)) (forall (?m - lamp) (not (broken ?m))))"
    mend = "(:action mend :parameters (?l - lamp) :effect (not (broken ?l)))"
    domain = LAMPS.replace("(and (not (lit ?l)) (not (broken ?l)))", needs_no_faults)
    domain = domain.replace("(:action", mend + "(:action")
    state = task(tmp_path, domain, lamps_problem("(broken c)", "()")).state
    response = plan(state, "(lit a)")
    assert (actions(response), response.objects_used) == (["(mend c)", "(light a)"], 3)


def test_quantified_goals(tmp_path):
    state = task(tmp_path, LAMPS, lamps_problem("(wired a c) (broken c)", "()")).state
    assert sorted(actions(plan(state, "(forall (?l - lamp) (lit ?l))"))) == [
        "(light a)",
        "(light b)",
    ]


def test_names_that_mean_something_in_pddl_are_only_names(tmp_path):
    problem = (
        "(define (problem p) (:domain lamps) (:objects lamp lit and - lamp) (:goal (lit and)))"
    )
    assert actions(plan(task(tmp_path, LAMPS, problem).state, "(lit and)")) == ["(light and)"]


def test_unsolvable_is_proven():
    assert plan(home(MILK_OUT).state, "(cooked milk_1)").verdict is Verdict.UNSOLVABLE


def test_a_function_that_only_the_goal_tests_is_planned_for():
    state = home(MILK_OUT.replace("{room: hall}", "{room: kitchen, battery: 0.2}")).state
    assert actions(plan(state, "(> (battery) 0.5)"))[-1] == "(charge charger_1 hall)"


@pytest.mark.parametrize(
    ("limits", "verdict"),
    [({"timeout": 2}, Verdict.OUT_OF_TIME), ({"megabytes": 20}, Verdict.OUT_OF_MEMORY)],
)
def test_a_planner_past_its_limit_is_ended_and_leaves_no_files(
    tmp_path, monkeypatch, limits, verdict
):
    # Every flip keeps the number of lit lamps even, which search learns only by exhaustion.
    domain = """(define (domain parity) (:predicates (lit ?l))
      (:action flip :parameters (?a ?b) :precondition (not (= ?a ?b))
        :effect (and (when (lit ?a) (not (lit ?a))) (when (not (lit ?a)) (lit ?a))
                     (when (lit ?b) (not (lit ?b))) (when (not (lit ?b)) (lit ?b)))))"""
    lamps = [f"l{number}" for number in range(41)]
    problem = f"(define (problem p) (:domain parity) (:objects {' '.join(lamps)}) (:goal ()))"
    state = task(tmp_path, domain, problem).state
    monkeypatch.chdir(tmp_path)
    files = set(tmp_path.iterdir())
    response = plan(state, f"(and {' '.join(f'(lit {lamp})' for lamp in lamps)})", **limits)
    assert response.verdict is verdict
    _, left = psutil.wait_procs(psutil.Process().children(recursive=True), timeout=5)
    assert not any(map(is_alive, left))
    assert set(tmp_path.iterdir()) == files


def test_the_estimate_counts_shared_steps_once_and_knows_dead_ends():
    relaxation = Relaxation(home(MILK_OUT).state)
    assert relaxation.cost([literal("(in_receptacle milk_1 fridge_1)")]) == 10 + 12 + 8 + 12
    assert relaxation.cost([literal("(closed fridge_1)")]) == 0
    assert relaxation.cost([literal("(cooked milk_1)")]) == math.inf
