import json
import random
from dataclasses import replace

import pytest
from support.worlds import KNOWLEDGE, VALUES, home

from ros_value_planner.grounder.planner import Planner
from ros_value_planner.messages.plans import Verdict
from ros_value_planner.planning.bits import ALWAYS, NEVER, Check
from ros_value_planner.planning.search_cache import SearchCache
from ros_value_planner.planning.search_problem import SearchProblem
from ros_value_planner.reasoner.lookahead.tasks import nearby_wants
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.generator import generate_home
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.plans import schedule, state_after
from ros_value_planner.world.transitions import why_cannot_start

STATE = home(json.dumps(generate_home(600, 2, KNOWLEDGE), indent=1)).state
CACHE = SearchCache(STATE, KNOWLEDGE.vocabulary)
START = CACHE.bits.mask(sorted(f for f in STATE.facts if f.name in STATE.domain.changeable))
AWAY = CACHE.travel_times(STATE)


def having(predicate):
    names = (fact.arguments[0] for fact in STATE.facts if fact.name == predicate)
    return sorted(names, key=lambda name: (AWAY[name], name))


def test_a_route_can_be_walked_and_is_as_quick_as_going_room_by_room():
    for room in random.Random(0).sample(STATE.universe.members["room"], 6):
        there = Fact("agent_at", (room,))
        goal, state = Check(CACHE.bits.of(there)), STATE
        sketch = CACHE.problem(goal, frozenset(), ALWAYS).solve(START, 0, NEVER, 0)
        for operator in sketch.operators:
            assert why_cannot_start(operator.action, state) is None
            state = state_after(schedule([operator.action], state), state)
        plain = SearchProblem(goal, CACHE.routes.passing, ALWAYS, CACHE.layout).solve(
            START, 0, NEVER, 0
        )
        assert there in state.facts
        assert sketch.seconds == pytest.approx(plain.seconds)


def test_a_route_keeps_out_of_a_banned_room():
    def way(room, banned):
        goal = Check(CACHE.bits.of(Fact("agent_at", (room,))))
        return CACHE.problem(goal, frozenset(), ALWAYS).solve(START, 0, banned, banned.mask)

    farthest = max(STATE.universe.members["room"], key=AWAY.get)
    passed = [
        bit for o in way(farthest, NEVER).operators if (bit := o.adds & CACHE.layout.position)
    ]
    detour = way(farthest, Check(passed[-2]))
    assert detour is None or not any(operator.adds & passed[-2] for operator in detour.operators)


def test_few_wants_are_weighed_but_a_far_hazard_and_the_course_are_among_them():
    hazard = Fact("switched_on", (having("heat_source")[-1],))
    on_course = Fact("dirty", (having("wipeable")[-1],))
    others = [Literal(Fact("switched_on", (name,)), False) for name in having("heat_source")]
    state = STATE.with_literals([*others, Literal(hazard), Literal(on_course)])
    wants, _ = nearby_wants(VALUES, state, AWAY, [on_course])
    goals = {want.goal for want in wants}
    assert {(Literal(hazard, False),), (Literal(on_course, False),)} <= goals
    assert goals <= {want.goal for want in VALUES.wants(state)}
    assert len(goals) < len(VALUES.wants(state)) / 2


def test_a_goal_with_many_tools_to_choose_from_is_still_pruned():
    dry = Fact("dry", (having("plant")[-1],))
    state = STATE.with_literals([Literal(dry)])
    plan = Planner(60, 2000).plan(state, And((Literal(dry, False),)))
    assert (plan.verdict, plan.objects_used < 100) == (Verdict.SOLVED, True)
    assert dry not in state_after(plan.steps, state).facts


def test_wants_follow_every_change_of_the_state():
    rng, state = random.Random(0), home(json.dumps(generate_home(60, 2, KNOWLEDGE), indent=1)).state
    changeable = sorted(fact for fact in state.facts if fact.name in state.domain.changeable)
    for _ in range(30):
        state = state.with_literals([Literal(rng.choice(changeable), rng.random() < 0.4)])
        assert VALUES.wants(state) == replace(VALUES).wants(state)
