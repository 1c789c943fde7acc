"""From the open requests to a timetable; or to a conflict, and an offer."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ros_value_planner.messages.memory import guessing
from ros_value_planner.messages.requests import (
    CAUTIOUS_PACE,
    Concession,
    CoordinateRequest,
    CoordinateResponse,
    Forest,
    Phase,
    Stage,
)
from ros_value_planner.planning.avoidance import avoiding
from ros_value_planner.planning.bits import NEVER
from ros_value_planner.planning.robot_limits import within_limits
from ros_value_planner.planning.search_cache import SearchCache
from ros_value_planner.reasoner.requests.dangers import Dangers
from ros_value_planner.reasoner.scheduling.conflicts import Conflicts
from ros_value_planner.reasoner.scheduling.forest_builder import ForestBuilder, Growth
from ros_value_planner.reasoner.scheduling.joint_check import Effort
from ros_value_planner.reasoner.scheduling.problem import Clause, Rule, SchedulingProblem
from ros_value_planner.reasoner.scheduling.segment_planner import (
    Barrier,
    Segment,
    SegmentPlanner,
    Subplan,
)
from ros_value_planner.reasoner.scheduling.timetable import Slot, Timetable
from ros_value_planner.world.clock import DAY, clock_text
from ros_value_planner.world.facts import Amounts, Literal
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.requests.model import Constraint, ConstraintKind, full_name, is_emptied
from ros_value_planner.world.requests.request_file import spelled_out
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.subgoals import REQUESTED, Subgoal, requiring
from ros_value_planner.world.values.house_rules import HouseRules
from ros_value_planner.world.values.rules import Values

SLACK_SECONDS = 180.0
# A meal is aimed at this long before its deadline.
_FRESH_SECONDS = 480.0
# Work with no time of its own does not wait longer than this for a house rule's hours to end.
_PATIENCE_SECONDS = 1800.0


@dataclass
class Scheduler:
    domain: Domain
    values: Values
    house_rules: HouseRules
    terms: RequestSettings
    dangers: Dangers
    safety_rules: SafetyRules
    _book: tuple[object, SearchCache] | None = None

    def arrange(self, workload: CoordinateRequest, weights: Amounts) -> CoordinateResponse:
        grove = self.grove(workload, weights)
        case = SchedulingProblem.of(workload.requests, frozenset(grove.rules))
        if not (growth := grove.grow(case, CAUTIOUS_PACE)).holds:
            growth = grove.grow(case, 1.0)
        if growth.holds:
            growth = _within_the_run(workload, grove, case, growth)
        forest = self.forest(workload, case, growth)
        if not growth.holds:
            return self._way_out(workload, grove, case, forest)
        new = (s.request for s in workload.requests if s.phase is Phase.UNDERSTOOD)
        for name in (full_name(request, s.name) for request in new for s in request.subtasks):
            rule = growth.check.table.delays.get(name)
            is_long = rule and rule.is_rule and rule.end > workload.clock + _PATIENCE_SECONDS
            if rule and is_long and not case.timing(name):
                fault = f"{rule.says} holds until {clock_text(rule.end)}"
                conflict = rule.says, case.says(name)
                forest = replace(forest, stages=(), fault=fault, conflict=conflict)
                return CoordinateResponse(replace(forest, is_forbidden=True))
        return CoordinateResponse(forest)

    def grove(self, workload: CoordinateRequest, weights: Amounts) -> ForestBuilder:
        situation, held = workload.situation, workload.held
        state = guessing(situation.scene.state(self.domain), situation.guesses)
        state = avoiding(within_limits(state, situation.limits), situation.avoid)
        if not (self._book and self._book[0] == situation.limits and self._book[1].suits(state)):
            self._book = situation.limits, SearchCache(state, self.terms.words)
        shop = SegmentPlanner(self._book[1], state, self.values, self.terms, self.dangers)
        begun = (s for s in held.stages if s.is_wait and s.start <= held.clock)
        return ForestBuilder(
            shop,
            weights,
            workload.clock,
            self._rules(shop, workload.clock) | self._safety_barriers(shop, workload),
            {status.request.id: status.used for status in workload.requests},
            _subplans(held.stages, shop),
            [tree.subtask for tree in held.trees],
            {stage.steps[0]: stage.end for stage in begun if stage.steps},
        )

    def forest(
        self, workload: CoordinateRequest, case: SchedulingProblem, growth: Growth
    ) -> Forest:
        result, check = growth
        order = check.table.manner.order if growth.holds else list(check.trees)
        forest = Forest(
            clock=workload.clock,
            trees=tuple(check.trees[name].shown(result.choices.get(name)) for name in order),
            feedback=tuple(result.feedback),
            rounds=result.rounds,
            fault=result.fault or "",
            is_cut_short=result.is_cut_short,
        )
        if not growth.holds:
            return forest
        table, releases = _with_meals_late(workload, case, growth)
        later = workload.clock + SLACK_SECONDS
        bounds = replace(check.bounds, clock=later, releases=releases)
        delayed = check.laid_out(result.choices, table.manner, bounds)
        steps = (step for slot in table.slots for step in slot.steps)
        return replace(
            forest,
            stages=tuple(_stage(slot, case, growth, self.safety_rules) for slot in table.slots),
            uses=self.terms.uses(steps, check.shop.state),
            has_slack=check.holds(delayed),
        )

    def _way_out(
        self,
        workload: CoordinateRequest,
        grove: ForestBuilder,
        case: SchedulingProblem,
        forest: Forest,
    ) -> CoordinateResponse:
        new = [status for status in workload.requests if status.phase is Phase.UNDERSTOOD]
        grove.effort = Effort()
        conflicts = Conflicts(grove, CAUTIOUS_PACE, is_under_way=not new)
        core = conflicts.core(case)
        grove.effort = Effort()
        ways = conflicts.ways_out(case, core)
        for status in new:  # to give up the whole of it is no offer
            ways = [w for w in ways if not is_emptied(status.request, w.case.as_request(status))]
        forest = replace(
            forest,
            conflict=tuple(map(case.says, core)),
            is_forbidden=any(isinstance(part, Rule) for part in core),
            concessions=tuple(Concession(", and ".join(way.says), way.cost) for way in ways),
        )
        relaxed = (way.case.as_request(status) for way in ways[:1] for status in workload.requests)
        spelled = (spelled_out(request, workload.clock, self.terms) for request in relaxed)
        return CoordinateResponse(forest, tuple(spelled))

    def _rules(self, shop: SegmentPlanner, clock: float) -> dict[Rule, list[Barrier]]:
        """What is broken already is excused, as it is for any plan."""
        rules, compiler = defaultdict[Rule, list[Barrier]](list), shop.compiler
        for ban in self.house_rules.bans(shop.state):
            for binding in compiler.candidates(ban.variables, ban.never, {}):
                check = compiler.check(ban.never, binding)
                is_a_room = not check.mask & ~shop.book.layout.position
                if check != NEVER and (is_a_room or not check.holds(shop.start)):
                    says, spans = str(ban), _spans(ban.hours, clock)
                    rules[Rule(says)] += [Barrier(says, *s, check, is_rule=True) for s in spans]
        return dict(rules)

    def _safety_barriers(
        self, shop: SegmentPlanner, workload: CoordinateRequest
    ) -> dict[Rule, list[Barrier]]:
        """What can be cleared out of the way is left to the grounder, which clears it."""
        subtasks = (subtask for status in workload.requests for subtask in status.request.subtasks)
        goals = (shop.check(goal_of((), subtask.goal, shop.state)) for subtask in subtasks)
        wanted = [fact for goal in goals for fact in shop.book.bits.facts(goal.wanted)]
        barriers: dict[Rule, list[Barrier]] = {}
        for breach in self.safety_rules.obstacles(shop.state, wanted):
            check, says = shop.compiler.check(breach.rule.condition, breach.binding), str(breach)
            if check != NEVER and not check.holds(shop.start):
                barrier = Barrier(says, 0.0, math.inf, check, is_rule=True)
                barriers.setdefault(Rule(says), []).append(barrier)
        return barriers


def _within_the_run(
    workload: CoordinateRequest, grove: ForestBuilder, case: SchedulingProblem, growth: Growth
) -> Growth:
    """If the best means would outlast the run, and quicker ones would not, use those."""
    run_end = workload.clock + workload.situation.seconds_left
    if max(growth.check.table.finishes.values(), default=0.0) <= run_end:
        return growth
    deadline = Constraint(
        ConstraintKind.DEADLINE, tuple(case.subtasks), end=run_end, says="the end of the run"
    )
    hurried = grove.grow(case.changing(Clause("", 0), deadline), 1.0)
    return hurried if hurried.holds else growth


def _spans(hours: Sequence[float], clock: float) -> list[tuple[float, float]]:
    start, length = clock - clock % DAY + hours[0], (hours[1] - hours[0]) % DAY
    if not length:
        return [(0.0, math.inf)]
    return [(start + day * DAY, start + day * DAY + length) for day in (-1, 0, 1, 2)]


def _subplans(stages: Sequence[Stage], shop: SegmentPlanner) -> dict[str, Subplan]:
    pieces, says, known = defaultdict(list), {}, shop.state.universe.objects.keys()
    for stage in stages:
        wait = stage.steps[0] if stage.is_wait and stage.steps else None
        pieces[stage.subtask].append(Segment(stage.subgoal.goal, frozenset(stage.things), wait))
        says[stage.subtask] = stage.subplan
    return {
        name: Subplan(says[name], tuple(own))
        for name, own in pieces.items()
        if all(piece.things <= known for piece in own)
    }


def _with_meals_late(
    workload: CoordinateRequest, case: SchedulingProblem, growth: Growth
) -> tuple[Timetable, dict[str, float]]:
    """What is best fresh is put off until shortly before its deadline, or the run's end."""
    check, plan = growth.check, growth.coordination.choices
    table, releases = check.table, dict(check.bounds.releases)
    begun = {full_name(s.request, name) for s in workload.requests for name in s.begun}
    run_end = workload.clock + workload.situation.seconds_left
    timed = (name for name in check.deadlines if any(c.end for c in case.timing(name)))
    for name in (n for n in timed if case.subtasks[n].is_fresh and n not in begun):
        own = [slot for slot in table.slots if slot.subtask == name]
        span = own[-1].end - own[0].start if own else 0.0
        aim = min(check.deadlines[name].time, run_end) - _FRESH_SECONDS - span
        trial = releases | {name: max(releases[name], aim)}
        later = check.laid_out(plan, table.manner, replace(check.bounds, releases=trial))
        if check.holds(later) and max(later.finishes.values()) < run_end:
            table, releases = later, trial
    return table, releases


def _stage(slot: Slot, case: SchedulingProblem, growth: Growth, rules: SafetyRules) -> Stage:
    name, piece, shop = slot.subtask, slot.piece, growth.check.shop
    description = case.says(name) if name else "leave the room"
    subgoal = Subgoal(REQUESTED, piece.goal, description, "it was asked for")
    if slot.steps and not piece.wait:
        ending = shop.ending(slot.before, slot.after, slot.used)
        left_on = [p for p in ending if p.positive and rules.attendance_of(p.fact, shop.state)]
        taken_from_people = (Literal(fact, False) for fact in rules.in_use(shop.state))
        unwanted = {*piece.goal, *left_on, *taken_from_people}
        subgoal = requiring(subgoal, (part for part in ending if part not in unwanted))
    subplan = str(growth.coordination.choices[name]) if name else ""
    things, times = tuple(sorted(piece.things)), (slot.start, slot.end)
    return Stage(name, subplan, subgoal, things, slot.steps, bool(piece.wait), *times)
