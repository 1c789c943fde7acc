"""The logic of the pddl_grounder node: planning within the safety rules and all bans.

Most plans obey the rules without help, so the first plan is made without them. If it breaks a rule,
the violation shows what to change. The final plan is always checked as a whole.
"""

import asyncio
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ros_value_planner.errors import InputError, Place, UnsupportedError
from ros_value_planner.grounder.engines import catalogue
from ros_value_planner.grounder.planner import Planner
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, wait_forever
from ros_value_planner.messages.given_scenes import NO_BELIEF, GivenScenes, is_empty
from ros_value_planner.messages.plans import GroundRequest, GroundResponse, PlannerCall, Verdict
from ros_value_planner.planning.avoidance import forbid_steps, steps_making
from ros_value_planner.planning.postprocessing import reorder_switching
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.robot_limits import apply_limits, explain_limits
from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import (
    And,
    Formula,
    Or,
    conjuncts,
    leaves,
    required_literals,
)
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.plans import schedule, state_after, states_along
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.safety.violations import Violation, find_violation, is_safe_goal
from ros_value_planner.world.state import State, Universe
from ros_value_planner.world.values.house_rules import (
    MAX_DURATION_FACTOR,
    NOTICE_SECONDS,
    Ban,
    HouseRules,
    bans_of,
    breaches,
    invariant,
    why_plan_breaks_ban,
)

_SIMULATED_LATENCY = 0.3
_MAX_REPAIRS = 12
_PLACES_TRIED = 3
# A ban that begins later than this is not considered.
_BAN_HORIZON_SECONDS = 2 * 3600


class Grounder:
    """Serves `ground_subgoal`: it makes a plan that keeps the house rules and the safety rules."""

    def __init__(
        self,
        domain: Domain,
        planner: Planner,
        house_rules: HouseRules,
        safety_rules: SafetyRules,
        new_object_defaults: NewObjectDefaults | None = None,
    ) -> None:
        self._new_object_defaults = new_object_defaults or NewObjectDefaults()
        self._safety_rules = safety_rules
        self._house_rules = house_rules
        self._domain = domain
        self._planner = planner
        # Only one search runs at a time, so that its memory limit is also the node's.
        self._planning_lock = threading.Lock()

    async def run(self, bus: Bus) -> None:
        """Serve requests until cancelled, and publish a record of each."""
        clock = asyncio.get_running_loop().time

        scenes = GivenScenes(bus, self._domain, self._new_object_defaults)

        async def ground(request: GroundRequest) -> GroundResponse:
            scene = await scenes.completed(request.scene)
            if scene is None:
                return GroundResponse(Verdict.INVALID_GOAL, detail=NO_BELIEF)
            if is_empty(request.scene) and not request.time_of_day:
                request = replace(request, time_of_day=scenes.time_of_day())
            request = replace(request, scene=scene)
            started_at = clock()
            result = await bus.compute(lambda: self.ground(request), latency=_SIMULATED_LATENCY)
            call = PlannerCall.of(request, result, bus.now(), clock() - started_at)
            bus.publish(ports.PLANNER_CALLS, call)
            if result.verdict not in (Verdict.SOLVED, Verdict.UNSOLVABLE, Verdict.FORBIDDEN):
                goal = " ".join([*map(str, request.goal), request.condition]).strip()
                bus.report_fallback(f"no plan for {goal[:200]}: {result.detail}")
            return result

        for warning in self._domain.warnings:
            bus.log_info(warning)
        if missing := ", ".join(catalogue.MISSING):
            bus.log_info(f"these engines are not installed, so large tasks are slow: {missing}")
            bus.set_diagnostic("missing engines", missing)
        bus.prepare(ports.PLANNER_CALLS)
        bus.serve(ports.GROUND, ground)
        await wait_forever()

    def ground(self, request: GroundRequest) -> GroundResponse:
        """Return a plan for the request, or a verdict that says why there is none. It blocks."""
        scene = request.scene
        facts = (*scene.facts, *(literal.fact for literal in request.goal))
        if fault := self._domain.find_first_error(
            scene.objects, facts, scene.quantities, typed=False
        ):
            return GroundResponse(Verdict.INVALID_GOAL, detail=fault)
        state = scene.state(self._domain)
        try:
            goal = parse_goal(request.goal, request.condition, state)
        except UnsupportedError as error:
            return GroundResponse(Verdict.UNSUPPORTED, detail=str(error))
        except InputError as error:
            return GroundResponse(Verdict.INVALID_GOAL, detail=str(error))
        with self._planning_lock:
            restricted = forbid_steps(apply_limits(state, request.limits), request.avoid)
            plan = self._plan_within_rules(restricted, goal, request)
        if plan.verdict is not Verdict.SOLVED and (unknown := _unknown_in(goal, state)):
            detail = f"it is not known whether {' and '.join(unknown)}"
            return GroundResponse(Verdict.UNSOLVABLE, detail=detail)
        if plan.verdict is Verdict.UNSOLVABLE and request.limits:
            with self._planning_lock:
                cause = explain_limits(state, goal, request, self._planner.plan)
            return replace(plan, detail=plan.detail + cause)
        return plan

    def _plan_within_rules(
        self, state: State, goal: Formula, request: GroundRequest
    ) -> GroundResponse:
        try:
            bans = self._house_rules.bans(state) + bans_of(request.restrictions, state)
        # A rule that cannot be read forbids everything.
        except InputError as error:
            return GroundResponse(Verdict.FORBIDDEN, detail=str(error))
        time_of_day = request.time_of_day
        ban_planner = _BanPlanner(self._planner, bans, time_of_day, self._planner.deadline())
        plan = _SafePlanner(self._safety_rules, solve=ban_planner.plan).plan(state, goal)
        # Making the plan safe may have added or moved steps, so check the bans again.
        if breach := why_plan_breaks_ban(bans, plan.steps, state, time_of_day):
            return GroundResponse(Verdict.FORBIDDEN, detail=f"{breach}, and no safe way was found")
        return plan


def _unknown_in(goal: Formula, state: State) -> list[str]:
    """Return the facts that the goal requires and whose truth is not known."""
    return [str(part.fact) for part in required_literals(goal) if part.fact in state.unknown]


@dataclass(frozen=True)
class _SafePlanner:
    """Finds a plan that obeys the safety rules.

    If a plan is unsafe, the robot first moves the things that make it so, or plans again without
    the unsafe step.
    """

    rules: SafetyRules
    # Finds a plan without looking at the safety rules.
    solve: Callable[[State, Formula], GroundResponse]

    def plan(self, state: State, goal: Formula, *, may_clear: bool = True) -> GroundResponse:
        """Return a safe plan, or FORBIDDEN if only unsafe plans were found.

        `may_clear` allows extra steps at the start that move things to a safe place.
        """
        start = state
        clearing = list[Fact]()
        objection = ""
        for _ in range(_MAX_REPAIRS):
            plan = self.solve(state, goal)
            if plan.verdict is not Verdict.SOLVED:
                if not objection:
                    return plan
                break
            steps = self._reorder_switching(plan.steps, state, goal)
            if (violation := find_violation(self.rules, steps, state, goal)) is None:
                actions = [*clearing, *(step.action for step in steps)]
                return replace(plan, steps=schedule(actions, start) if clearing else steps)
            objection = violation.says
            if may_clear and (cleared := self._plan_clearing(violation, state)):
                clearing += [step.action for step in cleared]
                state = state_after(cleared, state)
                continue
            state = forbid_steps(state, _steps_to_avoid(violation, steps, state))
            if math.isinf(Relaxation(state).cost(required_literals(goal))):
                break
        return GroundResponse(Verdict.FORBIDDEN, detail=f"{objection}, and no safe way was found")

    def _reorder_switching(
        self, steps: tuple[Step, ...], state: State, goal: Formula
    ) -> tuple[Step, ...]:
        """Move the steps that switch a hob or a tap, so that it is not left on unattended."""
        if state.domain.is_temporal or not self.rules.attendance_rules:
            return steps
        actions = [step.action for step in steps]
        reordered = reorder_switching(self.rules, actions, state, goal)
        return steps if reordered == actions else schedule(reordered, state)

    def _plan_clearing(self, violation: Violation, state: State) -> list[Step]:
        """Return safe steps that move away all that causes the violation. Empty if impossible."""
        if state.domain.is_temporal or not violation.breaches:
            return []
        if not all(breach.can_be_cleared_in(state) for breach in violation.breaches):
            return []
        steps: list[Step] = []
        for thing in dict.fromkeys(breach.thing_to_clear or "" for breach in violation.breaches):
            goals = self._safe_place_goals(thing, state)
            plans = (self.plan(state, And(goal), may_clear=False) for goal in goals)
            if (moved := next((plan.steps for plan in plans if plan.steps), None)) is None:
                return []
            steps += moved
            state = state_after(moved, state)
        return steps

    def _safe_place_goals(self, thing: str, state: State) -> Iterator[tuple[Literal, ...]]:
        """Yield goals that put the thing somewhere safe, the nearest place first."""
        costs = Relaxation(state)
        for entry in self.rules.put_aside:
            seed = {next(iter(entry.variables)): thing}
            bindings = state.bindings(entry.variables, entry.condition, seed)
            goals = [tuple(literal.bind(binding) for literal in entry.goal) for binding in bindings]
            safe = [
                goal
                for goal in sorted(goals, key=costs.cost)
                if is_safe_goal(self.rules, state, goal)
            ]
            yield from safe[:_PLACES_TRIED]


def _steps_to_avoid(violation: Violation, steps: Sequence[Step], state: State) -> list[Fact]:
    """Return the step that puts a thing in an unsafe place, or else the violating step."""
    placements = {fact for breach in violation.breaches for fact in breach.placements}
    own_placements = placements - state.facts
    placing = (
        action for _, action, after in states_along(steps, state) if own_placements & after.facts
    )
    action = next(placing, violation.action)
    return [action] if action else []


class _Objection(NamedTuple):
    """Why a plan is not allowed, and the bans that the next plan must obey."""

    reason: str
    bans: list[Ban]


@dataclass(frozen=True)
class _BanPlanner:
    """Finds a plan that breaks no ban. Bans come from house rules and from requests."""

    planner: Planner
    bans: Sequence[Ban]
    time_of_day: float
    deadline: float

    def plan(self, state: State, goal: Formula) -> GroundResponse:
        """Plan without the bans, and plan again under them only if that plan breaks one."""
        first = self.planner.plan(state, goal, self.deadline)
        objection = self._objection_to(first, state)
        if objection is None:
            return first
        condition = _without_static_facts(invariant(objection.bans, state), state)
        constrained = _with_invariant(_without_steps_against(condition, state), condition)
        second = self.planner.plan(constrained, And((goal, condition)), self.deadline)
        if second.verdict is Verdict.SOLVED and self._objection_to(second, state) is None:
            return second
        ending = "exists" if second.verdict is Verdict.UNSOLVABLE else "was found"
        detail = f"{objection.reason}, and no other plan {ending}"
        return GroundResponse(Verdict.FORBIDDEN, detail=detail)

    def _objection_to(self, plan: GroundResponse, state: State) -> _Objection | None:
        if not (self.bans and plan.steps):
            return None
        span = NOTICE_SECONDS + 2 * plan.steps[-1].end
        relevant = [ban for ban in self.bans if ban.applies(self.time_of_day, span)]
        if breach := why_plan_breaks_ban(self.bans, plan.steps, state, self.time_of_day):
            return _Objection(breach, relevant)
        if ban := self._future_ban_broken_by(plan, state):
            return _Objection(f"it could not be undone before {ban} applies", [*relevant, ban])
        return None

    def _future_ban_broken_by(self, plan: GroundResponse, state: State) -> Ban | None:
        """Return a ban that begins before the result of the plan can be undone, if there is one.

        An example is a wash that is started too soon before the quiet hours.
        """
        now = self.time_of_day
        coming = [ban for ban in self.bans if 0 < ban.seconds_until(now) < _BAN_HORIZON_SECONDS]
        after = state_after(plan.steps, state)
        for breach in breaches(coming, after):
            if breach in breaches([breach.ban], state):
                continue  # The plan did not cause it.
            undo = self.planner.plan(after, parse_goal((), breach.remedy, after), self.deadline)
            seconds = plan.steps[-1].end + undo.steps[-1].end if undo.steps else math.inf
            if seconds * MAX_DURATION_FACTOR > breach.ban.seconds_until(now):
                return breach.ban
        return None


def _without_static_facts(formula: Formula, state: State) -> Formula:
    """Replace what no action can change by its truth.

    Every action gets the invariant as a precondition, and an engine makes a copy of the action for
    each way to satisfy its disjunctions.
    """
    domain = state.domain
    match formula:
        case Literal(fact) if fact.name not in domain.changeable | domain.derived:
            return And() if state.holds(formula) else Or(())
        case And(parts):
            parts = tuple(_without_static_facts(part, state) for part in parts)
            return Or(()) if Or(()) in parts else And(tuple(conjuncts(And(parts))))
        case Or(parts):
            simplified = (_without_static_facts(part, state) for part in parts)
            parts = tuple(part for part in simplified if part != Or(()))
            if And() in parts:
                return And()
            return parts[0] if len(parts) == 1 else Or(parts)
    return formula


def _without_steps_against(condition: Formula, state: State) -> State:
    """Forbid the steps that always break the condition.

    An engine then sees at once that a goal in a forbidden room is out of reach. With the invariant
    alone, it may search until its time is up.
    """
    opposites = (Literal(fact, not holds) for fact, holds in required_literals(condition))
    steps = {step for literal in opposites for step in steps_making(literal, state.domain)}
    return forbid_steps(state, steps)


def _with_invariant(state: State, condition: Formula) -> State:
    """Return the same state, in a domain where every action also requires `condition`."""
    domain = state.domain
    facts = (leaf.fact for leaf in leaves(condition) if isinstance(leaf, Literal))
    named = {name for fact in facts for name in fact.arguments if name in state.universe.types}
    borrowed = dict.fromkeys(sorted(named - domain.constants.keys()), Place("house rules"))
    actions = {
        name: replace(action, precondition=And((*conjuncts(action.precondition), condition)))
        for name, action in domain.actions.items()
    }
    constrained = replace(domain, actions=actions, borrowed={**borrowed, **domain.borrowed})
    return replace(state, universe=Universe(constrained, state.universe.objects.values()))
