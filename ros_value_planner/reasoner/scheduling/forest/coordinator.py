"""The coordinator, which checks the joint plan and sends demands to the trees until it holds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, NamedTuple

from ros_value_planner.messages.requests import Feedback
from ros_value_planner.reasoner.scheduling.behavior_forest import P
from ros_value_planner.reasoner.scheduling.forest.trees import Demand, SubtaskTree

MAX_ROUNDS = 200


@dataclass(frozen=True)
class Violation(Generic[P]):
    """What is wrong with a joint plan."""

    says: str
    # Every joint plan without this fault meets one of these. The most promising comes first.
    demands: Sequence[Demand[P]] = ()
    # Demands to several trees at once. This is a guess, and it is tried before the others.
    together: Sequence[Demand[P]] = ()


Check = Callable[[Mapping[str, P]], Violation[P] | None]


@dataclass
class Coordination(Generic[P]):
    """The result of the coordinator's search."""

    # The joint plan that holds, or else the first one tried. A tree with no subplan is missing.
    choices: dict[str, P]
    # What was wrong with that first one. None if a joint plan was found.
    fault: str | None = None
    feedback: list[Feedback] = field(default_factory=list)
    rounds: int = 0
    # Whether the search stopped before every joint plan was ruled out.
    is_cut_short: bool = False


class _Trial(NamedTuple, Generic[P]):
    """A joint plan, and the demands that each tree has received on the way to it."""

    choices: dict[str, P]
    demands: dict[str, tuple[Demand[P], ...]]


def coordinate(
    trees: Sequence[SubtaskTree[P]],
    check: Check[P],
    held: Mapping[str, P] | None = None,
    max_rounds: int = MAX_ROUNDS,
) -> Coordination[P]:
    """Search depth first, over sets of demands, for a joint plan that passes `check`.

    `held` has the subplans of an earlier joint plan, which are kept unless they are in conflict.
    After the first round, only the trees that get a demand are ticked.
    """
    result: Coordination[P] = Coordination({})
    for tree in trees:
        subplan = tree.tick(held.get(tree.name) if held else None)
        if subplan is not None:
            result.choices[tree.name] = subplan
        elif result.fault is None:
            cause = tree.objections[0] if tree.objections else "no way was found"
            result.fault = f"{tree.name}: {cause}"
    if result.fault:
        return result
    by_name = {tree.name: tree for tree in trees}
    stack: list[Iterator[_Trial[P]]] = [iter([_Trial(result.choices, {})])]
    while stack:
        trial = next(stack[-1], None)
        if trial is None:
            stack.pop()
            continue
        if result.rounds == max_rounds:
            return replace(result, is_cut_short=True)
        result.rounds += 1
        violation = check(trial.choices)
        if violation is None:
            return replace(result, choices=trial.choices, fault=None)
        result.fault = result.fault or violation.says
        stack.append(_revisions(by_name, trial, violation, result))
    return result


def _revisions(
    trees: Mapping[str, SubtaskTree[P]],
    trial: _Trial[P],
    violation: Violation[P],
    result: Coordination[P],
) -> Iterator[_Trial[P]]:
    """Yield the joint plans that answer a violation, and record the feedback in `result`."""
    standing = dict(trial.demands)

    def revise(demands: Sequence[Demand[P]]) -> _Trial[P] | None:
        choices = dict(trial.choices)
        received = dict(standing)
        for demand in demands:
            name = demand.tree
            received[name] = (*received.get(name, ()), demand)
            subplan = trees[name].tick(choices[name], received[name])
            answer = "" if subplan is None else str(subplan)
            entry = Feedback(result.rounds, violation.says, name, demand.says, answer)
            result.feedback.append(entry)
            if subplan is None:
                return None
            choices[name] = subplan
        return _Trial(choices, received)

    if violation.together and (revised := revise(violation.together)):
        yield revised
    for demand in violation.demands:
        if revised := revise([demand]):
            yield revised
        # Every plan that meets this demand has now been tried, so later trials exclude them.
        standing[demand.tree] = (*standing.get(demand.tree, ()), _opposite(demand))


def _opposite(demand: Demand[P]) -> Demand[P]:
    return Demand(demand.tree, "", lambda subplan: not demand.accepts(subplan))
