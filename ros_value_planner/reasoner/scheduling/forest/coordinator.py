"""Checking the joint plan, and sending feedback to the trees in conflict until it holds.

It is a depth-first search over sets of demands. Only the trees that get a demand are ticked.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, NamedTuple

from ros_value_planner.messages.requests import Feedback
from ros_value_planner.reasoner.scheduling.forest.trees import Demand, P, SubtaskTree

MAX_ROUNDS = 200


@dataclass(frozen=True)
class Violation(Generic[P]):
    """What is wrong with a joint plan."""

    says: str
    # Any joint plan without this fault meets one of these. The most promising is first.
    demands: Sequence[Demand[P]] = ()
    # A guess that is tried before those: several trees that revise at once.
    together: Sequence[Demand[P]] = ()


Check = Callable[[Mapping[str, P]], Violation[P] | None]


@dataclass
class Coordination(Generic[P]):
    # The joint plan that holds; else the first one tried, without the trees that have none.
    choices: dict[str, P]
    # What was wrong with that first one. None if a joint plan was found.
    fault: str | None = None
    feedback: list[Feedback] = field(default_factory=list)
    rounds: int = 0
    # Whether it gave up before every joint plan was ruled out.
    is_cut_short: bool = False


class _Trial(NamedTuple, Generic[P]):
    choices: dict[str, P]
    demands: dict[str, tuple[Demand[P], ...]]


def coordinate(
    trees: Sequence[SubtaskTree[P]],
    check: Check[P],
    held: Mapping[str, P] | None = None,
    max_rounds: int = MAX_ROUNDS,
) -> Coordination[P]:
    """`held` has the subplans of an earlier joint plan, which stay unless they are in conflict."""
    first = {tree.name: tree.tick((held or {}).get(tree.name)) for tree in trees}
    result = Coordination({name: plan for name, plan in first.items() if plan is not None})
    if barren := [tree for tree in trees if first[tree.name] is None]:
        result.fault = f"{barren[0].name}: {next(iter(barren[0].objections), 'no way was found')}"
        return result
    by_name = {tree.name: tree for tree in trees}
    pending: list[Iterator[_Trial[P]]] = [iter([_Trial(result.choices, {})])]
    while pending:
        if (trial := next(pending[-1], None)) is None:
            pending.pop()
        elif result.rounds == max_rounds:
            return replace(result, is_cut_short=True)
        else:
            result.rounds += 1
            if (violation := check(trial.choices)) is None:
                return replace(result, choices=trial.choices, fault=None)
            result.fault = result.fault or violation.says
            pending.append(_revisions(by_name, trial, violation, result))
    return result


def _revisions(
    trees: Mapping[str, SubtaskTree[P]],
    trial: _Trial[P],
    violation: Violation[P],
    result: Coordination[P],
) -> Iterator[_Trial[P]]:
    standing = dict(trial.demands)

    def revised(demands: Sequence[Demand[P]]) -> Iterator[_Trial[P]]:
        choices, heard = dict(trial.choices), dict(standing)
        for demand in demands:
            name = demand.tree
            heard[name] = (*heard.get(name, ()), demand)
            subplan = trees[name].tick(choices[name], heard[name])
            answer = "" if subplan is None else str(subplan)
            entry = Feedback(result.rounds, violation.says, name, demand.says, answer)
            result.feedback.append(entry)
            if subplan is None:
                return
            choices[name] = subplan
        yield _Trial(choices, heard)

    if violation.together:
        yield from revised(violation.together)
    for demand in violation.demands:
        yield from revised([demand])
        # All that meets this demand has now been tried, and need not be again.
        standing[demand.tree] = (*standing.get(demand.tree, ()), _opposite(demand))


def _opposite(demand: Demand[P]) -> Demand[P]:
    return Demand(demand.tree, "", lambda subplan: not demand.accepts(subplan))
