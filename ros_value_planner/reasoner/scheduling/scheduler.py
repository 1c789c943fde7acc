"""Turning the open requests into a timetable, or else into a conflict and an offer."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ros_value_planner.messages.memory import with_guessed_places
from ros_value_planner.messages.requests import (
    CAUTIOUS_PACE,
    Concession,
    CoordinateRequest,
    CoordinateResponse,
    Forest,
    Phase,
    RequestStatus,
    Stage,
)
from ros_value_planner.messages.robot import Limit
from ros_value_planner.planning.avoidance import forbid_steps, states_ruled_out, things_in
from ros_value_planner.planning.bits import NEVER
from ros_value_planner.planning.robot_limits import apply_limits
from ros_value_planner.planning.search_cache import SearchCache
from ros_value_planner.reasoner.requests.dangers import Dangers
from ros_value_planner.reasoner.scheduling.conflicts import ConflictResolver
from ros_value_planner.reasoner.scheduling.forest_builder import (
    ConstraintId,
    ForestBuilder,
    RuleId,
    SchedulingProblem,
    SchedulingResult,
)
from ros_value_planner.reasoner.scheduling.joint_check import (
    Effort,
)
from ros_value_planner.reasoner.scheduling.segment_planner import (
    Barrier,
    Segment,
    SegmentPlanner,
    Subplan,
)
from ros_value_planner.reasoner.scheduling.timetable import (
    Slot,
    Timetable,
)
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.facts import Amounts, Fact, Literal
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.requests.model import (
    Constraint,
    ConstraintKind,
    full_name,
    has_nothing_left,
)
from ros_value_planner.world.requests.request_file import time_text, with_descriptions
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import REQUESTED, Subgoal, with_conditions
from ros_value_planner.world.values.house_rules import HouseRules
from ros_value_planner.world.values.rules import Values
from ros_value_planner.world.waits import RunningWait

# A timetable has slack if it would still hold when it started this much later.
SLACK_SECONDS = 180.0
# A meal is timed to be ready this long before its deadline.
_FRESH_SECONDS = 480.0
# Work with no time of its own waits at most this long for a house rule's hours to end.
_MAX_RULE_DELAY_SECONDS = 1800.0


@dataclass
class Scheduler:
    """Answers the monitor's calls to coordinate. Between calls it keeps only a search cache."""

    domain: Domain
    values: Values
    house_rules: HouseRules
    settings: RequestSettings
    dangers: Dangers
    safety_rules: SafetyRules
    _search_cache: SearchCache | None = None
    # The robot's limits for which the search cache was built.
    _limits: tuple[Limit, ...] = ()

    def arrange(self, call: CoordinateRequest, weights: Amounts) -> CoordinateResponse:
        """Return a forest with a timetable, or else with a conflict and offers."""
        builder = self.forest_builder(call, weights)
        problem = SchedulingProblem.of(call.requests, frozenset(builder.rules))
        result = builder.solve(problem, CAUTIOUS_PACE)
        if not result.holds:
            result = builder.solve(problem, 1.0)
        if not result.holds:
            return self._offer(call, builder, problem, self.forest(call, problem, result))
        result = _fit_into_run(call, builder, problem, result)
        forest = self.forest(call, problem, result)
        return CoordinateResponse(_refuse_long_delays(call, problem, result.check.table, forest))

    def forest_builder(self, call: CoordinateRequest, weights: Amounts) -> ForestBuilder:
        """Set up a forest builder for the call's scene, and the timetable that is under way."""
        situation = call.situation
        state = with_guessed_places(situation.scene.state(self.domain), situation.guesses)
        state = forbid_steps(apply_limits(state, situation.limits), situation.avoid)
        cache = self._search_cache
        if cache is None or situation.limits != self._limits or not cache.suits(state):
            cache = self._search_cache = SearchCache(state, self.settings.words)
            self._limits = situation.limits
        planner = SegmentPlanner(cache, state, self.values, self.settings, self.dangers)
        rules = _house_rule_barriers(self.house_rules, planner, _days_of(call))
        rules |= _safety_barriers(self.safety_rules, planner, call.requests)
        rules |= _lasting_barriers(call.lasting, planner)
        return ForestBuilder(
            planner=planner,
            weights=weights,
            clock=call.clock,
            rules=rules,
            spent={status.request.id: status.used for status in call.requests},
            held=_held_subplans(call.held.stages, state),
            held_order=[tree.subtask for tree in call.held.trees],
            running=[
                RunningWait(stage.steps[0], due=stage.end)
                for stage in call.held.stages
                if stage.is_wait and stage.steps and stage.start <= call.clock
            ],
            urgent=[subgoal.goal for subgoal in call.urgent if subgoal.goal],
            date=call.date,
        )

    def forest(
        self, call: CoordinateRequest, problem: SchedulingProblem, result: SchedulingResult
    ) -> Forest:
        """Return the result as a message. It has stages only if the result holds."""
        coordination, check = result
        choices = coordination.choices
        order = check.table.policy.order if result.holds else list(check.trees)
        forest = Forest(
            clock=call.clock,
            date=call.date,
            trees=tuple(check.trees[name].to_message(choices.get(name)) for name in order),
            feedback=tuple(coordination.feedback),
            rounds=coordination.rounds,
            fault=coordination.fault or "",
            is_cut_short=coordination.is_cut_short,
        )
        if not result.holds:
            return forest
        table, releases = _delay_meals(call, problem, result)
        late_start = replace(check.bounds, clock=call.clock + SLACK_SECONDS, releases=releases)
        delayed = check.lay_out(choices, table.policy, late_start)
        return replace(
            forest,
            stages=tuple(
                self._stage(slot, problem, result) for slot in table.slots if not slot.is_urgent
            ),
            uses=self.settings.uses(table.steps, check.planner.state),
            has_slack=check.holds(delayed),
        )

    def _stage(self, slot: Slot, problem: SchedulingProblem, result: SchedulingResult) -> Stage:
        """Turn a slot into a stage, whose subgoal ends in the state that the timetable expects."""
        name = slot.subtask
        segment = slot.segment
        planner = result.check.planner
        description = problem.describe(name) if name else "leave the room"
        subgoal = Subgoal(REQUESTED, segment.goal, description, "it was asked for")
        if slot.steps and not segment.wait:
            rules = self.safety_rules
            ending = planner.end_conditions(slot.before, slot.after, slot.used)
            # It must not require that a hob stays on, or that what a person uses is turned off.
            left_on = [
                p for p in ending if p.positive and rules.attendance_of(p.fact, planner.state)
            ]
            turned_off = (Literal(fact, False) for fact in rules.in_use(planner.state))
            left_out = {*segment.goal, *left_on, *turned_off}
            subgoal = with_conditions(subgoal, (part for part in ending if part not in left_out))
        return Stage(
            subtask=name,
            subplan=str(result.coordination.choices[name]) if name else "",
            subgoal=subgoal,
            things=tuple(sorted(segment.things)),
            steps=slot.steps,
            is_wait=bool(segment.wait),
            start=slot.start,
            end=slot.end,
        )

    def _offer(
        self,
        call: CoordinateRequest,
        builder: ForestBuilder,
        problem: SchedulingProblem,
        forest: Forest,
    ) -> CoordinateResponse:
        """Add the conflict and the offers to a forest, with the requests after the best offer."""
        new = [status for status in call.requests if status.phase is Phase.UNDERSTOOD]
        resolver = ConflictResolver(builder, CAUTIOUS_PACE, is_under_way=not new)
        # Each of the two searches gets a full allowance of effort.
        barriers_met = builder.effort.barriers_met
        builder.effort = Effort(barriers_met=barriers_met)
        conflict = resolver.minimal_conflict(problem)
        builder.effort = Effort(barriers_met=barriers_met)
        offers = resolver.offers(problem, conflict)
        for status in new:  # giving up a whole new request is not an offer
            offers = [
                o
                for o in offers
                if not has_nothing_left(status.request, o.problem.as_request(status))
            ]
        has_rule = any(isinstance(part, RuleId) for part in conflict)
        forest = replace(
            forest,
            conflict=tuple(map(problem.describe, conflict)),
            is_forbidden=has_rule and not forest.is_cut_short,
            concessions=tuple(Concession(", and ".join(o.says), o.cost) for o in offers),
        )
        if not offers:
            return CoordinateResponse(forest)
        relaxed = (offers[0].problem.as_request(status) for status in call.requests)
        spelled = (
            with_descriptions(request, call.clock, self.settings, call.date) for request in relaxed
        )
        return CoordinateResponse(forest, tuple(spelled))


def _held_subplans(stages: Sequence[Stage], state: State) -> dict[str, Subplan]:
    """Rebuild the subplans of the previous timetable, except those whose objects are gone."""
    segments = defaultdict(list)
    says = {}
    for stage in stages:
        wait = stage.steps[0] if stage.is_wait and stage.steps else None
        segments[stage.subtask].append(Segment(stage.subgoal.goal, frozenset(stage.things), wait))
        says[stage.subtask] = stage.subplan
    known = state.universe.objects.keys()
    return {
        name: Subplan(says[name], tuple(own))
        for name, own in segments.items()
        if all(segment.things <= known for segment in own)
    }


def _fit_into_run(
    call: CoordinateRequest,
    builder: ForestBuilder,
    problem: SchedulingProblem,
    result: SchedulingResult,
) -> SchedulingResult:
    """If the best subplans would last beyond the run, use quicker ones if there are any."""
    run_end = call.clock + call.situation.seconds_left
    if max(result.check.table.finishes.values(), default=0.0) <= run_end:
        return result
    deadline = Constraint(
        ConstraintKind.DEADLINE, tuple(problem.subtasks), end=run_end, says="the end of the run"
    )
    quicker = builder.solve(problem.with_constraint(ConstraintId("", 0), deadline), 1.0)
    return quicker if quicker.holds else result


def _refuse_long_delays(
    call: CoordinateRequest, problem: SchedulingProblem, table: Timetable, forest: Forest
) -> Forest:
    """Refuse a new request if a subtask with no time of its own would wait long for a rule."""
    for status in call.requests:
        if status.phase is not Phase.UNDERSTOOD:
            continue
        for subtask in status.request.subtasks:
            name = full_name(status.request, subtask.name)
            barrier = table.delays.get(name)
            if barrier is None or not barrier.is_rule or problem.time_constraints(name):
                continue
            if barrier.end > call.clock + _MAX_RULE_DELAY_SECONDS:
                end = time_text(barrier.end, call.clock, call.date)
                return replace(
                    forest,
                    stages=(),
                    fault=f"{barrier.says} holds until {end}",
                    conflict=(barrier.says, problem.describe(name)),
                    is_forbidden=True,
                )
    return forest


def _delay_meals(
    call: CoordinateRequest, problem: SchedulingProblem, result: SchedulingResult
) -> tuple[Timetable, dict[str, float]]:
    """Delay what is best fresh until shortly before its deadline, or before the run's end.

    Return the new timetable, and the earliest start of each subtask in it.
    """
    check = result.check
    table = check.table
    releases = dict(check.bounds.releases)
    begun = {full_name(status.request, name) for status in call.requests for name in status.begun}
    run_end = call.clock + call.situation.seconds_left
    for name, deadline in check.deadlines.items():
        has_own_deadline = any(constraint.end for constraint in problem.time_constraints(name))
        if not has_own_deadline or not problem.subtasks[name].is_fresh or name in begun:
            continue
        slots = [slot for slot in table.slots if slot.subtask == name]
        span = slots[-1].end - slots[0].start if slots else 0.0
        best_start = min(deadline.time, run_end) - _FRESH_SECONDS - span
        later_releases = releases | {name: max(releases[name], best_start)}
        bounds = replace(check.bounds, releases=later_releases)
        later = check.lay_out(result.coordination.choices, table.policy, bounds)
        if check.holds(later) and max(later.finishes.values()) < run_end:
            table, releases = later, later_releases
    return table, releases


def _house_rule_barriers(
    house_rules: HouseRules, planner: SegmentPlanner, days: Sequence[int]
) -> dict[RuleId, list[Barrier]]:
    """Return the barriers of each house rule.

    What is already broken is excused, as it is for any plan, except that a room must be left.
    """
    barriers: dict[RuleId, list[Barrier]] = defaultdict(list)
    for ban in house_rules.bans(planner.state):
        for binding in planner.compiler.candidates(ban.variables, ban.never, {}):
            check = planner.compiler.check(ban.never, binding)
            is_excused = check.holds(planner.start) and not planner.is_about_rooms(check)
            if check == NEVER or is_excused:
                continue
            for start, end in _daily_periods(ban.hours, days):
                barrier = Barrier(str(ban), start, end, check, is_rule=True)
                barriers[RuleId(str(ban))].append(barrier)
    return dict(barriers)


def _safety_barriers(
    safety_rules: SafetyRules, planner: SegmentPlanner, statuses: Sequence[RequestStatus]
) -> dict[RuleId, list[Barrier]]:
    """Return the barriers of the safety rules.

    A danger that can be moved out of the way gets no barrier, because the grounder moves it.
    """
    wanted: list[Fact] = []
    for status in statuses:
        for subtask in status.request.subtasks:
            goal = planner.check(parse_goal((), subtask.goal, planner.state))
            wanted += planner.search_cache.bits.facts(goal.wanted)
    barriers: dict[RuleId, list[Barrier]] = defaultdict(list)
    for breach in safety_rules.obstacles(planner.state, wanted):
        check = planner.compiler.check(breach.rule.condition, breach.binding)
        if check != NEVER and not check.holds(planner.start):
            barrier = Barrier(str(breach), 0.0, math.inf, check, is_rule=True)
            barriers[RuleId(str(breach))].append(barrier)
    return dict(barriers)


def _lasting_barriers(
    prohibitions: Sequence[Constraint], planner: SegmentPlanner
) -> dict[RuleId, list[Barrier]]:
    """Return the barriers of standing orders. Like a rule, an order is never relaxed."""
    state = planner.state
    barriers: dict[RuleId, list[Barrier]] = defaultdict(list)
    for entry in prohibitions:
        span = Barrier(entry.says, entry.start, entry.end or math.inf, is_rule=True)
        own = barriers[RuleId(entry.says)]
        for text in states_ruled_out(entry, state, planner.settings):
            own.append(span._replace(check=planner.check(parse_goal((), text, state))))
        if things := things_in(entry, state, planner.settings):
            own.append(span._replace(things=things))
    return dict(barriers)


def _days_of(call: CoordinateRequest) -> list[int]:
    """Return the numbers of the days around now, and around each time that a request names."""
    constraints = [each for status in call.requests for each in status.request.constraints]
    times = {max(time, call.clock) for each in constraints for time in (each.start, each.end)}
    named_days = {int(time // DAY) for time in (call.clock, *times)}
    return sorted({day + offset for day in named_days for offset in (-1, 0, 1, 2)})


def _daily_periods(hours: Sequence[float], days: Sequence[int]) -> list[tuple[float, float]]:
    """Return a rule's hours on these days, as periods on the clock."""
    length = (hours[1] - hours[0]) % DAY
    if not length:
        return [(0.0, math.inf)]
    return [(day * DAY + hours[0], day * DAY + hours[0] + length) for day in days]
