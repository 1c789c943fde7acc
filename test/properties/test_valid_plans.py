"""Neither pruning nor reusing a plan gives a plan that fails on the whole problem."""

import random
from dataclasses import replace
from itertools import islice, product

import pytest
import yaml
from support.referee import Referee
from support.tasks import problem
from support.worlds import KNOWLEDGE, VALUES, condition, home, task

from ros_value_planner.grounder.planner import Planner
from ros_value_planner.messages.plans import Verdict
from ros_value_planner.world.facts import Fact, conjunction_text
from ros_value_planner.world.homes.generator import generate_home

OBJECTS, PREDICATES = "abcde", "pqr"


def words_of(facts):
    return [(fact.name, *fact.arguments) for fact in facts]


def check_plan(planner, referee, state, facts, goal):
    """Plan a goal that is known to be reachable, and check the plan."""
    state = replace(state, facts=frozenset(Fact(name, tuple(rest)) for name, *rest in facts))
    response = planner.plan(state, condition(goal, state))
    steps = words_of(step.action for step in response.steps)
    assert response.verdict is Verdict.SOLVED, goal
    assert referee.accepts(steps, facts, goal), (goal, steps)
    return steps


@pytest.mark.parametrize("seed", range(6))
def test_plans_hold_in_a_home_that_changes_between_them(seed):
    rng, planner = random.Random(seed), Planner(60, 2000)
    state = home(yaml.safe_dump(generate_home(60, seed, KNOWLEDGE))).state
    referee = Referee(KNOWLEDGE.path("domain.pddl").read_text(), state.universe.types)
    facts, lengths = set(words_of(state.facts)), []
    shut = sorted(("closed", rest[0]) for name, *rest in facts if name == "openable")
    places = "on_surface", "in_receptacle"
    goals = [want.goal for want in VALUES.wants(state) if want.goal[0].fact.name in places]
    for goal in map(conjunction_text, rng.sample(goals, 4)):
        for _ in range(3):
            steps = check_plan(planner, referee, state, facts, goal)
            facts ^= set(rng.sample(shut, 1))
            lengths.append(len(steps))
        for step in check_plan(planner, referee, state, facts, goal):
            facts = referee.after(step, facts)
    assert max(lengths) > 3
    assert planner.plans_reused


def random_domain(rng):
    """Return a domain whose actions read and change objects that are not their arguments."""

    def literal(variable):
        fact = f"({rng.choice(PREDICATES)} {variable})"
        return rng.choice((fact, f"(not {fact})"))

    def action(number, effect):
        others = f"(forall (?o - thing) (or (not (link ?x ?o)) {literal('?o')}))"
        needs = rng.choice((others, others, f"(exists (?o - thing) {literal('?o')})", "(and)"))
        spreads = f"(forall (?o - thing) (when (link ?x ?o) {literal('?o')}))"
        return f"""(:action a{number} :parameters (?x - thing)
            :precondition {needs} :effect (and {effect} {rng.choice((spreads, ""))}))"""

    effects = [form.format(name) for name in PREDICATES for form in ("({} ?x)", "(not ({} ?x))")]
    predicates = " ".join(f"({name} ?x - thing)" for name in PREDICATES)
    return f"""(define (domain random) (:types thing - object)
        (:predicates {predicates} (link ?x ?y - thing))
        {" ".join(action(*entry) for entry in enumerate(effects))})"""


def is_reachable(referee, facts, goal):
    """Return whether three steps reach the goal, with the last two on the goal's object."""
    steps = list(referee.steps())
    own = [step for step in steps if step[1] == "a"]
    return any(referee.accepts(plan, facts, goal) for plan in product(steps, own, own))


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_plans_hold_where_what_is_pruned_away_matters(tmp_path, seed):
    rng, planner = random.Random(seed), Planner(60, 2000)
    domain, objects = random_domain(rng), f"{' '.join(OBJECTS)} - thing"
    state = task(tmp_path, domain, problem("random", objects, "", "()")).state
    referee = Referee(domain, state.universe.types)
    links = {("link", *rng.sample(OBJECTS, 2)) for _ in range(4)} | {("link", "a", "b")}
    # Only objects that the goal does not name change, so an earlier plan is always in the cache.
    traits, goal = [(p, name) for p in PREDICATES for name in OBJECTS[1:]], "(and (p a) (q a))"
    starts = (links.union(rng.sample(traits, 6)) for _ in range(20))
    solvable = (facts for facts in starts if is_reachable(referee, facts, goal))
    plans = [check_plan(planner, referee, state, facts, goal) for facts in islice(solvable, 4)]
    assert len(plans) == 4
