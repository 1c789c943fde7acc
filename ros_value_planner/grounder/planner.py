"""Chooses the engines that suit a task, and validates their plans."""

import itertools
import time
from collections import Counter, OrderedDict
from collections.abc import Iterable
from dataclasses import replace

from ros_value_planner.grounder import durative
from ros_value_planner.grounder.anytime_search import plan_in_parts
from ros_value_planner.grounder.engines import catalogue
from ros_value_planner.grounder.engines.process import Budget, Engine, run_engine, validate_plan
from ros_value_planner.messages.plans import GroundResponse, Verdict
from ros_value_planner.planning.bits import ALWAYS, NEVER, Bits, Compiler
from ros_value_planner.planning.operators import Operator, Operators
from ros_value_planner.planning.postprocessing import shorten_plan
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.search_problem import Layout, SearchProblem
from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.pddl.model import (
    TOTAL_COST,
    Formula,
    conjuncts,
    required_literals,
)
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.plans import schedule
from ros_value_planner.world.state import State

_PRUNED_SHARE = 0.2
_PRUNED_SECONDS = 4.0
_ANYTIME_SHARE = 0.7
_SHORT_ATTEMPT_SHARE = 0.1
_SHORT_ATTEMPT_SECONDS = 3.0
_FEW_OBJECTS = 25
_PLAN_CACHE_SIZE = 256

DIRECT_ENGINE = "direct"

# The limits are counts and not times, so that the machine's load does not change a plan.
_MAX_ACTIONS = 1_000

_EXACT_STATES = 5_000

# The limit on the number of states times the number of effects. It bounds both time and memory.
_MAX_WORK = 2_000_000


class Planner:
    """Plans a goal within limits of time and memory. It knows nothing of rules or robots.

    It first tries a problem that is pruned to the relevant objects. Every plan is validated on the
    whole state, and a goal is reported unsolvable only after a search of the whole state.
    `improve_seconds` is the time that may be spent on a cheaper plan for a large goal.
    """

    def __init__(
        self,
        timeout: float,
        megabytes: int,
        engine: str = catalogue.AUTOMATIC,
        improve_seconds: float = 0,
    ) -> None:
        catalogue.check_engine_name(engine)
        self._timeout = timeout
        self._improve_seconds = improve_seconds
        self._megabytes = megabytes
        self._engine = engine
        self.plans_reused = 0
        # The critic plans a subgoal just before the monitor does, and often again at the next
        # decision. So the most recent plans are kept.
        self._plan_cache: OrderedDict[tuple[frozenset[Fact], str], GroundResponse] = OrderedDict()

    def deadline(self) -> float:
        """Return the deadline, on the monotonic clock, for a search that starts now."""
        return time.monotonic() + self._timeout

    def plan(self, state: State, goal: Formula, deadline: float | None = None) -> GroundResponse:
        """Return a valid plan, or a verdict that says why there is none."""
        if state.holds(goal):
            return GroundResponse(Verdict.SOLVED)
        budget = Budget(deadline or self.deadline(), self._megabytes)
        if self._engine != catalogue.AUTOMATIC:
            with_costs = TOTAL_COST.name in state.domain.functions
            engine = catalogue.unified_planning_engine(self._engine, with_costs=with_costs)
            return validate_plan(run_engine(engine, state, goal, budget), state, goal)
        if state.domain.is_temporal:
            return self._plan_temporal(state, goal, budget)
        return self._plan_sequential(state, goal, budget)

    def _plan_temporal(self, state: State, goal: Formula, budget: Budget) -> GroundResponse:
        """Try one action at a time, then try to prove the task unsolvable, then try overlaps."""
        compiled_state, compiled_goal = durative.compile_sequential(state, goal)
        sequential = self._plan_sequential(compiled_state, compiled_goal, budget.share(0.7))
        if sequential.verdict is Verdict.SOLVED:
            actions = [s.action for s in sequential.steps if s.action.name in state.domain.actions]
            return validate_plan(replace(sequential, steps=schedule(actions, state)), state, goal)
        if sequential.verdict is Verdict.UNSOLVABLE:
            # The temporal engine cannot handle numbers, so for a numeric task this search gets most
            # of the time.
            share = 0.9 if state.domain.is_numeric_with(goal) else 0.25
            relaxed = _solve_whole(durative.compile_relaxed(state), goal, budget.share(share))
            if relaxed.verdict is Verdict.UNSOLVABLE:
                return relaxed
        if engine := catalogue.TEMPORAL:
            overlapping = validate_plan(run_engine(engine, state, goal, budget), state, goal)
        else:
            overlapping = GroundResponse(Verdict.UNSUPPORTED, detail="Aries is not installed")
        if overlapping.verdict is Verdict.SOLVED:
            return overlapping
        if sequential.verdict is not Verdict.UNSOLVABLE:
            return sequential
        detail = (
            f"no plan does one thing at a time, and for one that overlaps, {overlapping.detail}"
        )
        return replace(overlapping, detail=detail)

    def _plan_sequential(self, state: State, goal: Formula, budget: Budget) -> GroundResponse:
        pruned = self._plan_pruned(state, goal, budget.share(_PRUNED_SHARE, _PRUNED_SECONDS))
        anytime_budget = budget.share(_ANYTIME_SHARE, self._improve_seconds)
        result = (
            pruned
            or plan_in_parts(state, goal, anytime_budget)
            or _solve_whole(state, goal, budget)
        )
        actions = shorten_plan([step.action for step in result.steps], state, goal, budget.deadline)
        return replace(result, steps=schedule(actions, state))

    def _plan_pruned(self, state: State, goal: Formula, budget: Budget) -> GroundResponse | None:
        """Plan with only the objects that seem relevant. Return None if that gives no plan."""
        choices: Iterable[frozenset[str]] = ()
        if all(isinstance(part, Literal) for part in conjuncts(goal)):
            choices = Relaxation(state).widening(required_literals(goal))
        elif len(state.universe.objects) <= _FEW_OBJECTS:
            choices = [frozenset(state.universe.objects)]
        for objects in choices:
            if plan := self._plan_with_objects(objects, state, goal, budget):
                return plan
        return None

    def _plan_with_objects(
        self, objects: frozenset[str], state: State, goal: Formula, budget: Budget
    ) -> GroundResponse | None:
        pruned = state.restricted_to(objects)
        key = pruned.facts, condition_text(goal)
        cached = self._plan_cache.pop(key, None)
        result = validate_plan(cached or _solve_small(pruned, goal, budget), state, goal)
        if result.verdict is not Verdict.SOLVED:
            return None
        self._plan_cache[key] = result
        if cached is not None:
            self.plans_reused += 1
        if len(self._plan_cache) > _PLAN_CACHE_SIZE:
            self._plan_cache.popitem(last=False)
        return result


def _solve_small(state: State, goal: Formula, budget: Budget) -> GroundResponse:
    """Solve a pruned problem, as cheaply as possible. The plan is not validated."""
    if state.domain.is_numeric_with(goal):
        return run_engine(catalogue.NUMERIC, state, goal, budget)
    if found := search_directly(state, goal):
        return found
    best = run_engine(catalogue.OPTIMAL, state, goal, budget)
    if best.verdict in (Verdict.SOLVED, Verdict.UNSOLVABLE):
        return best
    return run_engine(catalogue.THOROUGH, state, goal, budget)


def _solve_whole(state: State, goal: Formula, budget: Budget) -> GroundResponse:
    """Solve the problem with all its objects, and validate the plan."""

    def attempt(engine: Engine, budget: Budget) -> GroundResponse:
        return validate_plan(run_engine(engine, state, goal, budget), state, goal)

    def short_budget() -> Budget:
        return budget.share(_SHORT_ATTEMPT_SHARE, _SHORT_ATTEMPT_SECONDS)

    if not state.domain.is_numeric_with(goal):
        return attempt(catalogue.GREEDY, budget)
    # Each engine is very slow on some tasks that the other solves quickly. So both get a short
    # attempt before either gets a long one.
    for is_short in (True, False):
        numeric = attempt(catalogue.NUMERIC, short_budget() if is_short else budget.share(0.7))
        if numeric.verdict is Verdict.SOLVED:
            return numeric
        # Mimir reads some rare PDDL differently, so its "unsolvable" is checked briefly too.
        is_refuted = numeric.verdict is Verdict.UNSOLVABLE
        general = attempt(catalogue.GENERAL, short_budget() if is_short or is_refuted else budget)
        if general.verdict in (Verdict.SOLVED, Verdict.UNSOLVABLE):
            return general
        if is_refuted:
            return numeric
    return general


def search_directly(state: State, goal: Formula) -> GroundResponse | None:
    """Return the cheapest plan if it is found among few states, and otherwise a cheap plan.

    It searches in this process, because starting an engine would take ten times as long.
    Return None if no plan was found. That does not prove that there is none.
    """
    domain = state.domain
    bits = Bits()
    compiler = Compiler(bits, state, lambda fact: fact.name in domain.changeable)
    candidates = (
        binding
        for action in domain.actions.values()
        for binding in compiler.candidates(action.parameters, action.precondition, {})
    )
    has_too_many_actions = any(True for _ in itertools.islice(candidates, _MAX_ACTIONS, None))
    if domain.derived or has_too_many_actions:
        return None
    operators = list(Operators(bits, state).among(frozenset(state.universe.objects)))
    check = compiler.check(goal, {})
    position = _position_bits(operators, bits)
    start = bits.mask(sorted(fact for fact in state.facts if fact.name in domain.changeable))
    affordable = _MAX_WORK // (1 + sum(1 + len(operator.conditional) for operator in operators))
    exact = SearchProblem(
        check, operators, ALWAYS, Layout(position, 0), min(affordable, _EXACT_STATES)
    )
    plan = exact.solve(start, 0, NEVER, 0)
    if plan is None and (one_way := _one_way_bits(exact.operators) & ~position):
        # Treat these facts like doors, so that states that differ only in them count as one.
        coarse = SearchProblem(check, operators, ALWAYS, Layout(position, one_way), affordable)
        plan = coarse.solve(start, 0, NEVER, 0)
    if plan is None:
        return None
    steps = tuple(Step(operator.action, 0.0, 0.0) for operator in plan.operators)
    return GroundResponse(Verdict.SOLVED, steps, "", len(state.universe.objects), DIRECT_ENGINE)


def _position_bits(operators: list[Operator], bits: Bits) -> int:
    """Return the bits of the predicate that is most common in preconditions.

    Like the robot's position, it is the best guide to which actions can apply.
    """
    needed = [fact for operator in operators for fact in bits.facts(operator.needs.true)]
    commonest = Counter(fact.name for fact in needed if fact.arguments).most_common(1)
    names = {name for name, _ in commonest}
    return bits.mask(fact for fact in needed if fact.name in names)


def _one_way_bits(operators: list[Operator]) -> int:
    """Return the bits that change in only one direction, and never together with another bit.

    An example is a door that is opened on the way and never closed.
    """
    adds = deletes = entangled = 0
    for operator in operators:
        added, deleted = operator.may_change
        adds = adds | added
        deletes = deletes | deleted
        changed = added | deleted
        if changed.bit_count() > 1:
            entangled |= changed
    return (adds ^ deletes) & ~entangled
