"""Behavior Forest (arXiv 2604.21354): a tree for each subtask, and a coordinator.

Each tree proposes and ranks subplans by its own constraints alone. The coordinator checks the joint
plan, and sends demands to the trees in conflict until it holds. Nothing here knows any domain.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, NamedTuple, TypeVar

from ros_value_planner.messages.people import join_with_limit
from ros_value_planner.messages.requests import Feedback, Tree, TreeNode

# A subplan. People are shown its `str`.
P = TypeVar("P")

_SUCCESS = "success"

_FAILURE = "failure"

# A node's note names at most this many subplans or objections.
_MAX_SHOWN = 4


@dataclass(frozen=True)
class Demand(Generic[P]):
    """Feedback to one tree. Of the subplans that it `accepts`, the least `shortfall` is taken."""

    tree: str
    says: str
    accepts: Callable[[P], bool]
    shortfall: Callable[[P], float] = lambda _: 0.0


@dataclass(frozen=True)
class SubtaskSpec(Generic[P]):
    """Everything that a tree knows about its subtask."""

    name: str
    propose: Callable[[], Iterable[P]]
    # Returns the local constraint that a subplan breaks, if any.
    objection: Callable[[P], str | None]
    # Higher is better.
    score: Callable[[P], float]


class SubtaskTree(Generic[P]):
    """The behaviour tree of one subtask: `keep`, or else `propose`, `screen`, `rank` and `choose`.

    Every node ends at once, so a tick is a plain sequence of calls. Each node's latest status and
    note are kept, to be shown to people.
    """

    def __init__(self, brief: SubtaskSpec[P]) -> None:
        self.name = brief.name
        # Why each subplan that was dropped breaks a local constraint.
        self.objections: list[str] = []
        self._brief = brief
        self._proposed: list[P] | None = None
        self._admitted: list[P] = []
        self._ranked: list[P] | None = None
        self._nodes = {
            "root": TreeNode(self.name, depth=0, status="", note="selector"),
            "keep": TreeNode("keep", depth=1, status="", note=""),
            "revise": TreeNode("revise", depth=1, status="", note="sequence"),
        }
        for name in ("propose", "screen", "rank", "choose"):
            self._nodes[name] = TreeNode(name, depth=2, status="", note="")

    def tick(self, held: P | None = None, demands: Sequence[Demand[P]] = ()) -> P | None:
        """Return `held` if it meets the demands, or else the best subplan that does, or None."""
        choice = None
        if self._keep(held, demands):
            choice = held
        else:
            if self._propose() and self._screen():
                choice = self._choose(self._rank(), demands)
            self._record("revise", choice is not None, "sequence")
        self._record("root", choice is not None, "selector")
        return choice

    def options(self) -> list[P]:
        """Return the subplans that keep the local constraints, the best first."""
        if self._ranked is None:
            self.tick()
        return self._ranked or []

    def to_message(self, choice: P | None) -> Tree:
        """Return the tree as people see it, with `choice` as its subplan."""
        self.tick(choice)
        if choice is None:
            return Tree(self.name, tuple(self._nodes.values()), chosen="")
        # A node that failed did so for a demand that has since been withdrawn.
        nodes = (
            replace(node, status="", note="") if node.status == _FAILURE else node
            for node in self._nodes.values()
        )
        return Tree(self.name, tuple(nodes), chosen=str(choice))

    def _record(self, key: str, has_succeeded: bool, note: str) -> bool:
        """Keep a node's result, and return `has_succeeded`."""
        node = self._nodes[key]
        status = _SUCCESS if has_succeeded else _FAILURE
        self._nodes[key] = TreeNode(node.name, node.depth, status, note)
        return has_succeeded

    def _keep(self, held: P | None, demands: Sequence[Demand[P]]) -> bool:
        if held is not None and _meets_all(held, demands):
            return self._record("keep", True, str(held))
        return self._record("keep", False, "it has no subplan that will do")

    def _propose(self) -> bool:
        if self._proposed is None:
            self._proposed = list(self._brief.propose())
            for subplan in self._proposed:
                if objection := self._brief.objection(subplan):
                    self.objections.append(objection)
                else:
                    self._admitted.append(subplan)
        count = len(self._proposed)
        note = "1 subplan" if count == 1 else f"{count or 'no'} subplans"
        return self._record("propose", count > 0, note)

    def _screen(self) -> bool:
        note = "all keep the local constraints"
        if self.objections:
            causes = join_with_limit(list(dict.fromkeys(self.objections)), _MAX_SHOWN)
            note = f"{len(self.objections)} dropped: {causes}"
        return self._record("screen", bool(self._admitted), note)

    def _rank(self) -> list[P]:
        if self._ranked is None:
            self._ranked = sorted(self._admitted, key=lambda subplan: -self._brief.score(subplan))
            shown = [str(subplan) for subplan in self._ranked[:_MAX_SHOWN]]
            if len(self._ranked) > _MAX_SHOWN:
                shown.append(f"{len(self._ranked) - _MAX_SHOWN} more")
            self._record("rank", True, "; ".join(shown))
        return self._ranked

    def _choose(self, ranked: list[P], demands: Sequence[Demand[P]]) -> P | None:
        suitable = [subplan for subplan in ranked if _meets_all(subplan, demands)]
        if not suitable:
            self._record("choose", False, "no subplan meets the feedback")
            return None
        choice = min(suitable, key=demands[-1].shortfall) if demands else suitable[0]
        self._record("choose", True, str(choice))
        return choice


def _meets_all(subplan: P, demands: Sequence[Demand[P]]) -> bool:
    return all(demand.accepts(subplan) for demand in demands)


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


_ROUNDING = 1e-9


def budget_violation(
    says: str,
    excess: float,
    spenders: Mapping[SubtaskTree[P], P],
    spends: Callable[[P], float],
    in_words: Callable[[float], str],
) -> Violation[P]:
    """Return the violation of a budget that the subplans share, such as money or energy.

    `spenders` has each tree's subplan, and `spends` says how much a subplan uses. The trees that
    can save the most are asked first, and only as many of them as are needed.
    """

    def saving(tree: SubtaskTree[P]) -> float:
        now = spends(spenders[tree])
        return now - min(map(spends, tree.options()), default=now)

    def demand(tree: SubtaskTree[P], wanted: float) -> Demand[P]:
        now = spends(spenders[tree])
        return Demand(
            tree.name,
            f"use {in_words(wanted)} less than {in_words(now)}",
            accepts=lambda subplan: spends(subplan) < now - _ROUNDING,
            shortfall=lambda subplan: max(0.0, spends(subplan) - (now - wanted) - _ROUNDING),
        )

    savings = {tree: saving(tree) for tree in spenders}
    able = [tree for tree in spenders if savings[tree] > _ROUNDING]
    able.sort(key=lambda tree: -savings[tree])
    together = []
    left = excess
    for tree in able:
        if left > _ROUNDING:
            together.append(demand(tree, min(left, savings[tree])))
            left -= savings[tree]
    alone = [demand(tree, min(excess, savings[tree])) for tree in able]
    return Violation(says, alone, together if len(together) > 1 else ())
