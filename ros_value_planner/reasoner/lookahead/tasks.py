"""Choosing the wants that may get a place in an agenda, and giving each a small search problem."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from ros_value_planner.messages.decisions import Option, Situation
from ros_value_planner.planning.bits import ALWAYS, NEVER, Check, Compiler, all_of
from ros_value_planner.planning.operators import Operator
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.search_cache import SearchCache
from ros_value_planner.planning.search_problem import SearchProblem
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import And, required_literals
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal, covers, subgoal_for
from ros_value_planner.world.values.ledger import MET, payment, payment_share
from ros_value_planner.world.values.persona import Persona, weigh
from ros_value_planner.world.values.rules import Restore, Values, Want, Welcomer

MAX_TASKS = 60
_MAX_TASKS_PER_PURPOSE = 4
# In a large building, this many objects count as near.
_NEAR_OBJECTS = 100
# If a rule has no want among them, this many times as many objects are searched.
_WIDENING = 4
# Each rule keeps this many wants that are not near.
_FAR_WANTS_PER_RULE = 2
# However much of its way a task shares with others, it takes this share of its own time.
_LEAST_TIME_SHARE = 0.25

SET_ASIDE = "set aside after a failure"
NO_WAY = "no way to do it was found"
NOT_WORTH_IT = "not worth the time"
OUTRANKED = "others are far better for now"


@dataclass(eq=False)
class Task:
    """A want that may get a place in an agenda, with the search problem that plans it."""

    want: Want
    subgoal: Subgoal
    problem: SearchProblem
    # `LegPlanner` fills in the other fields, once all the tasks are known.
    is_open: Check = ALWAYS
    banned: Check = NEVER
    # Every bit that its plan or its gains depend on.
    mask: int = 0
    # The same, without the rooms and doors of a large building.
    own_mask: int = 0
    # What it uses and may leave for the next task to restore, such as an open cupboard.
    shareable: int = 0
    # Its only action, if the robot just has to be in the right room for it.
    errand: Operator | None = None


@dataclass
class Selection:
    """The tasks of one decision, and the wants that did not become tasks."""

    tasks: list[Task] = field(default_factory=list)
    # Each has estimated figures, and the reason why it was left out.
    left_out: list[Option] = field(default_factory=list)
    # What a plan must restore if it uses it, such as a closed fridge.
    tidy: Check = ALWAYS
    # The bits of `tidy` that may be left for the next task to restore.
    can_wait: int = 0


def select_tasks(
    search_cache: SearchCache,
    values: Values,
    persona: Persona,
    state: State,
    situation: Situation,
    horizon: float,
    welcome: Welcomer,
) -> Selection:
    """Turn the most promising wants into tasks. Those on the course are always included."""
    selection = Selection()
    relaxation = search_cache.relaxation(state)
    changeable = state.domain.changeable
    bits = search_cache.bits
    compiler = Compiler(bits, state, lambda fact: fact.name in changeable, is_optimistic=True)
    selection.tidy, selection.can_wait = tidy_conditions(compiler, values)
    start = 0
    if search_cache.routes:
        start = bits.mask(sorted(fact for fact in state.facts if fact.name in changeable))

    def problem_for(want: Want, seconds: float) -> SearchProblem:
        if any(literal.fact.name in state.domain.derived for literal in want.goal):
            return _one_step_problem(want.goal, seconds, search_cache)
        goal = compiler.check(And((*want.goal, values.settle_when)), {})
        unsettled = [x for x in required_literals(values.settle_when) if not state.holds(x)]
        needs = [*want.goal, *unsettled]
        surfaces = search_cache.alternative_surfaces(want.goal)
        if search_cache.routes:
            # A large building has many of each thing, and every one multiplies the search.
            nearest = surfaces.union(relaxation.objects(needs, alternatives=0) or ())
            problem = search_cache.problem(goal, nearest, selection.tidy)
            if problem.solve(start, 0, NEVER, 0):
                return problem
        objects = surfaces.union(relaxation.objects(needs) or ())
        return search_cache.problem(goal, objects, selection.tidy)

    per_purpose: Counter[str] = Counter()
    wants = _candidate_wants(search_cache, values, state, situation)
    for want, option in _rank(wants, persona, state, situation, relaxation):
        subgoal = option.subgoal
        least_cost = _LEAST_TIME_SHARE * option.seconds * persona.min_rate / 60
        has_room = (
            len(selection.tasks) < MAX_TASKS
            and per_purpose[subgoal.purpose] < _MAX_TASKS_PER_PURPOSE
        )
        factor, objection = welcome(want)
        if objection:
            selection.left_out.append(replace(option, objection=objection))
        elif any(covers(failed, subgoal) for failed in situation.set_aside):
            selection.left_out.append(replace(option, objection=SET_ASIDE))
        elif math.isinf(option.seconds):
            selection.left_out.append(replace(option, objection=NO_WAY))
        elif _most_gained(want, factor, persona, state, situation, horizon) < least_cost:
            selection.left_out.append(replace(option, objection=NOT_WORTH_IT))
        elif has_room or _is_on_course(subgoal, situation):
            per_purpose[subgoal.purpose] += 1
            selection.tasks.append(Task(want, subgoal, problem_for(want, option.seconds)))
        else:
            selection.left_out.append(replace(option, objection=OUTRANKED))
    return selection


def tidy_conditions(compiler: Compiler, values: Values) -> tuple[Check, int]:
    """Return what a plan must restore if it uses it, and the bits of that which can wait."""
    tidy = ALWAYS
    can_wait = 0
    for rule in values.rules.values():
        if rule.restore is Restore.NEVER:
            continue
        for binding in compiler.state.bindings(rule.variables, rule.condition):
            check = compiler.check(And(rule.goal), binding)
            both = all_of([tidy, check])
            if both != NEVER:
                tidy = both
                if rule.restore is Restore.SOON:
                    can_wait |= check.mask
    return tidy, can_wait


def nearby_wants(
    values: Values, state: State, travel_times: dict[str, float], course: Sequence[Fact]
) -> tuple[list[Want], State]:
    """Return the wants to weigh in a large building, and the part of `state` that they are in.

    They are the wants near the robot, those on the course, and a few distant ones of each rule.
    An object with no known place counts as near.
    """
    names = sorted(state.universe.objects, key=lambda name: travel_times.get(name, 0.0))
    last_near = names[min(_NEAR_OBJECTS, len(names) - 1)]
    radius = travel_times.get(last_near, 0.0)
    near_count = sum(travel_times.get(name, 0.0) <= radius for name in names)

    @cache
    def nearest_part(count: int) -> State:
        return state if count >= len(names) else state.restricted_to(frozenset(names[:count]))

    def distance(want: Want) -> float:
        return max((travel_times.get(name, 0.0) for name in want.binding.values()), default=0.0)

    wants = values.wants_about(state, course)
    for rule in values.rules.values():
        # A loss continues however far away it is.
        count = len(names) if rule.loss else near_count
        while True:
            found = values.among(state, values.wants(nearest_part(count), [rule]))
            if found or count >= len(names):
                break
            count *= _WIDENING
        found.sort(key=distance)
        found_near = sum(distance(want) <= radius for want in found)
        wants += found[: found_near + _FAR_WANTS_PER_RULE]
    named = (name for want in wants for name in want.binding.values())
    return wants, state.restricted_to(frozenset(names[:near_count]).union(named))


def _most_gained(
    want: Want, factor: float, persona: Persona, state: State, situation: Situation, horizon: float
) -> float:
    """Return a bound on what the want can add to a score. Planning it is useless if that is low."""
    rule = want.rule
    weights = persona.weights
    need = rule.needs
    if (
        rule.loss
        or (need and need.floor > -math.inf)
        or _is_on_course(subgoal_for(want), situation)
    ):
        return math.inf
    gains = [rule.gains, *(synergy.gains for synergy in rule.synergies)]
    most = sum(max(weigh(each, weights), 0.0) for each in gains) * factor
    most *= payment_share(MET, rule.repeat, situation.tallies.get(rule.name, 0.0), 1.0)
    if need is None:
        return most
    level = need.level(state, want.binding)
    pressure = max(
        need.pressure_at(level), need.pressure_at(level + need.per_hour * horizon / 3600)
    )
    return pressure * (most + weigh(need.loss, weights) * horizon / 60)


def _is_on_course(subgoal: Subgoal, situation: Situation) -> bool:
    return any(set(subgoal.goal) <= set(entry.goal) for entry in situation.course)


def _one_step_problem(
    goal: tuple[Literal, ...], seconds: float, search_cache: SearchCache
) -> SearchProblem:
    """Pretend that one step reaches the goal, because quick plans cannot derive predicates."""
    true = search_cache.bits.mask(literal.fact for literal in goal if literal.positive)
    false = search_cache.bits.mask(literal.fact for literal in goal if not literal.positive)
    step = Operator(Fact(""), max(seconds, 1.0), ALWAYS, true, false)
    return SearchProblem(Check(true, false), [step], ALWAYS, search_cache.layout)


def _candidate_wants(
    search_cache: SearchCache, values: Values, state: State, situation: Situation
) -> list[Want]:
    """Return the wants that are open now, and those that meeting them would open."""
    if search_cache.routes:
        known = state.universe.objects.keys()
        facts = (literal.fact for subgoal in situation.course for literal in subgoal.goal)
        course = [fact for fact in facts if known >= set(fact.arguments)]
        open_wants, part = nearby_wants(values, state, search_cache.travel_times(state), course)
    else:
        open_wants, part = values.wants(state), state
    wants = {(want.rule.name, want.goal): want for want in open_wants}
    goals = [literal for want in wants.values() for literal in want.goal]
    all_met = replace(part, facts=part.facts.union(goal.fact for goal in goals if goal.positive))
    # That state has every goal at once, so exemptions would hide what one subgoal leads to.
    for want in values.without_exemptions.wants(all_met):
        if not state.holds(And(want.goal)) and not state.holds(want.rule.condition, want.binding):
            wants.setdefault((want.rule.name, want.goal), want)
    return list(wants.values())


def _rank(
    wants: list[Want], persona: Persona, state: State, situation: Situation, relaxation: Relaxation
) -> list[tuple[Want, Option]]:
    """Sort the wants by their estimated gain per minute, and drop those that cannot gain."""
    ranked = []
    for want in wants:
        rule = want.rule
        possible = [rule.gains, rule.loss, *(synergy.gains for synergy in rule.synergies)]
        can_gain = any(weigh(amounts, persona.weights) > 0 for amounts in possible)
        is_vital = rule.needs is not None and rule.needs.floor > -math.inf
        if can_gain or is_vital:
            gains = payment(want, state, situation.tallies.get(rule.name, 0.0))
            seconds = relaxation.cost(want.goal)
            option = Option(subgoal_for(want), gains, weigh(gains, persona.weights), seconds)
            urgency = math.inf if is_vital else option.rate + weigh(rule.loss, persona.weights)
            ranked.append((urgency, want, option))
    ranked.sort(key=lambda entry: -entry[0])
    return [(want, option) for _, want, option in ranked]
