"""Whether an execution met a request, judged by the simulator's true facts alone.

It shares no code with the planner, and cannot know which goal a step was for. So:

- A goal is done when it first holds, once its window is open and its predecessors are done.
- Work on it began too early if it then holds only by a literal that was false at the start, and
  that a step or an appliance made true before it was open, unless an open goal needed that too.
- It is undone if a step makes it false before the request ends, while no later goal is pending.
- What has an `until` of its own is judged as far as the truths go, even after the request ends.
"""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ros_value_planner.world.facts import Binding, Literal
from ros_value_planner.world.pddl.model import And, Exists, ForAll, Formula, Or
from ros_value_planner.world.state import State, without
from ros_value_planner_benchmarks.forest.demands import ROUNDING, Demand, demands_of
from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.forest.prohibitions import broken_house_rules, trespasses
from ros_value_planner_benchmarks.forest.running_costs import used_by
from ros_value_planner_benchmarks.forest.trace import LAG_SECONDS, Steps, Trace, Truths


class _Progress(NamedTuple):
    demand: Demand
    # Indexes of the trace's moments.
    opened: int
    done: int
    done_at: float


def violations(
    item: Item, objects_state: State, truths: Truths, steps: Steps, ended: float
) -> list[str]:
    """What was not met, each as `kind: details`. Times are seconds since the request was made.

    `objects_state` is taken as the state at the start, unless `truths` has one for that time.
    """
    trace = Trace(objects_state, truths, steps, ended)
    demands = demands_of(item, objects_state)
    progress: dict[str, _Progress] = {}
    for demand in demands:
        if reached := _progress_of(demand, progress, trace):
            progress[demand.name] = reached
    found = [
        f"goal: {demand.name} was not done" for demand in demands if demand.name not in progress
    ]
    finished = ended if found else max((goal.done_at for goal in progress.values()), default=0.0)
    for name, goal in progress.items():
        if goal.done_at > goal.demand.until + ROUNDING:
            found.append(
                f"deadline: {name} was done at {goal.done_at:.0f} s, not {goal.demand.until:.0f} s"
            )
        found += _early_work(goal, progress.values(), trace)
        found += _undoing(goal, demands, progress, trace)
    for condition in item.constraints:
        if condition.kind == "budget":
            resource, allowed = condition.resource or "", condition.amount or 0.0
            actions = (action for start, _, action in trace.steps if start < finished)
            used = sum(used_by(action, resource, trace.start) for action in actions)
            if used > allowed + ROUNDING:
                found.append(f"budget: {used:g} of {resource} was used, not {allowed:g}")
        elif condition.kind in ("avoid", "quiet"):
            opens, until = item.span_of(condition)
            if opens < (until := finished if math.isinf(until) else until):
                found += trespasses(condition, opens, until, trace)
    return [*found, *broken_house_rules(item, trace)]


def _progress_of(demand: Demand, progress: dict[str, _Progress], trace: Trace) -> _Progress | None:
    if not demand.after <= progress.keys():
        return None
    earlier = [progress[name] for name in demand.after]
    opens = max([demand.opens, *(goal.done_at for goal in earlier)])
    opened = max([trace.index_at(demand.opens - ROUNDING), 0, *(goal.done for goal in earlier)])
    for index, moment in enumerate(trace.moments[opened:], opened):
        time = max(moment.time, opens)
        if time <= trace.ended + LAG_SECONDS and moment.state.holds(demand.formula):
            return _Progress(demand, opened, index, time)
    return None


def _early_work(goal: _Progress, goals: Collection[_Progress], trace: Trace) -> Iterator[str]:
    def rests_on(other: _Progress, literals: Collection[Literal]) -> bool:
        state = trace.moments[other.done].state
        return not _holds_without(other.demand.formula, state, literals, {})

    early: dict[Literal, float] = {}
    for index, moment in enumerate(trace.moments[: goal.opened + 1]):
        for literal in moment.by_step | moment.by_appliance:
            if not trace.start.holds(literal) and not any(
                other.opened < index <= other.done and rests_on(other, [literal]) for other in goals
            ):
                early[literal] = moment.time
                if rests_on(goal, early):
                    kind = "window" if moment.time < goal.demand.opens else "order"
                    yield f"{kind}: work on {goal.demand.name} began early, by {moment.time:.0f} s"
                    return


def _holds_without(
    formula: Formula, state: State, literals: Collection[Literal], binding: Binding
) -> bool:
    match formula:
        case Literal() if formula.bind(binding) in literals:
            return False
        case And(parts) | Or(parts):
            each = (_holds_without(part, state, literals, binding) for part in parts)
        case Exists(variables, body):
            ways = state.bindings(variables, body, without(binding, variables))
            each = (_holds_without(body, state, literals, inner) for inner in ways)
        case ForAll(variables, body):
            every = state.universe.completions(without(binding, variables), variables)
            each = (_holds_without(body, state, literals, inner) for inner in every)
        case _:
            return state.holds(formula, binding)
    return all(each) if isinstance(formula, And | ForAll) else any(each)


def _undoing(
    goal: _Progress, demands: list[Demand], progress: dict[str, _Progress], trace: Trace
) -> Iterator[str]:
    name, formula = goal.demand.name, goal.demand.formula
    later = [progress.get(demand.name) for demand in demands if name in demand.after]
    kept_from = max([goal.done, *(other.done if other else len(trace.moments) for other in later)])
    for index in range(kept_from + 1, trace.index_at(trace.ended) + 1):
        before, moment = trace.moments[index - 1 : index + 1]
        if before.state.holds(formula) and not trace.left_by_robot(index).holds(formula):
            yield f"undone: a step undid {name} at {moment.time:.0f} s"
            return
