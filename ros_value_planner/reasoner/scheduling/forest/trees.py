"""One subtask's behaviour tree. It proposes and ranks subplans from local constraints alone."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Generic

from ros_value_planner.messages.requests import Tree, TreeNode
from ros_value_planner.messages.wording import shortened
from ros_value_planner.reasoner.scheduling.behavior_forest import P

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
class Brief(Generic[P]):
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

    def __init__(self, brief: Brief[P]) -> None:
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
            causes = shortened(list(dict.fromkeys(self.objections)), _MAX_SHOWN)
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
