"""One subtask's behaviour tree. It proposes and ranks subplans from local constraints alone."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import py_trees
from py_trees.common import Status

from ros_value_planner.messages.requests import Tree, TreeNode
from ros_value_planner.messages.wording import shortened

# A subplan. Its `str` is what people are shown.
P = TypeVar("P")

_SHOWN = 4


@dataclass(frozen=True)
class Demand(Generic[P]):
    """Feedback to one tree. Of the subplans that it `accepts`, the least `shortfall` is taken."""

    tree: str
    says: str
    accepts: Callable[[P], bool]
    shortfall: Callable[[P], float] = lambda _: 0.0


@dataclass(frozen=True)
class Brief(Generic[P]):
    """All that a tree knows."""

    name: str
    propose: Callable[[], Iterable[P]]
    # The local constraint that a subplan breaks, if any.
    objection: Callable[[P], str | None]
    # Higher is better.
    score: Callable[[P], float]


class _Node(py_trees.behaviour.Behaviour):
    def __init__(self, name: str, work: Callable[[], tuple[object, str]]) -> None:
        super().__init__(name)
        self._work = work
        # py_trees forgets a node's status once a tick has passed it by.
        self.outcome = ""

    def update(self) -> Status:
        has_worked, self.feedback_message = self._work()
        status = Status.SUCCESS if has_worked else Status.FAILURE
        self.outcome = status.value.lower()
        return status


class SubtaskTree(Generic[P]):
    def __init__(self, brief: Brief[P]) -> None:
        self.name, self._brief = brief.name, brief
        self._proposed: list[P] | None = None
        self._ranked: list[P] | None = None
        self._admitted: list[P] = []
        self.objections: list[str] = []
        self._choice: P | None = None
        self._demands: Sequence[Demand[P]] = ()
        revise = py_trees.composites.Sequence("revise", memory=False)
        steps = ("propose", self._propose), ("screen", self._screen), ("rank", self._rank)
        revise.add_children([_Node(*step) for step in (*steps, ("choose", self._choose))])
        self._root = py_trees.composites.Selector(
            self.name, memory=False, children=[_Node("keep", self._keep), revise]
        )

    def tick(self, held: P | None = None, demands: Sequence[Demand[P]] = ()) -> P | None:
        """The subplan that it `held`, if that meets the demands; else the best one that does."""
        self._choice, self._demands = held, demands
        self._root.tick_once()
        return self._choice

    def options(self) -> list[P]:
        """Those that keep the local constraints, best first."""
        if self._ranked is None:
            self.tick()
        return self._ranked or []

    def shown(self, choice: P | None) -> Tree:
        self.tick(choice)
        nodes: list[TreeNode] = []

        def visit(node: py_trees.behaviour.Behaviour, depth: int) -> None:
            if isinstance(node, _Node):
                nodes.append(TreeNode(node.name, depth, node.outcome, node.feedback_message))
                return
            status = "" if node.status is Status.INVALID else node.status.value.lower()
            nodes.append(TreeNode(node.name, depth, status, type(node).__name__.lower()))
            for child in node.children:
                visit(child, depth + 1)

        visit(self._root, 0)
        if choice is not None:  # what failed did so for a demand that was taken back
            nodes = [
                TreeNode(n.name, n.depth, "", "") if n.status == "failure" else n for n in nodes
            ]
        return Tree(self.name, tuple(nodes), "" if choice is None else str(choice))

    def _suits(self, subplan: P) -> bool:
        return all(demand.accepts(subplan) for demand in self._demands)

    def _keep(self) -> tuple[object, str]:
        if self._choice is not None and self._suits(self._choice):
            return True, str(self._choice)
        self._choice = None
        return False, "it has no subplan that will do"

    def _propose(self) -> tuple[object, str]:
        if self._proposed is None:
            self._proposed = list(self._brief.propose())
            for subplan in self._proposed:
                if objection := self._brief.objection(subplan):
                    self.objections.append(objection)
                else:
                    self._admitted.append(subplan)
        count = len(self._proposed)
        return count, f"{count or 'no'} subplan{'s' * (count != 1)}"

    def _screen(self) -> tuple[object, str]:
        causes = shortened(list(dict.fromkeys(self.objections)), _SHOWN)
        if not self.objections:
            return True, "all keep the local constraints"
        return self._admitted, f"{len(self.objections)} dropped: {causes}"

    def _rank(self) -> tuple[object, str]:
        if self._ranked is None:
            self._ranked = sorted(self._admitted, key=lambda subplan: -self._brief.score(subplan))
        more = len(self._ranked) - _SHOWN
        return True, "; ".join(map(str, self._ranked[:_SHOWN])) + f"; {more} more" * (more > 0)

    def _choose(self) -> tuple[object, str]:
        suited = list(filter(self._suits, self._ranked or ()))
        if not suited:
            return False, "no subplan meets the feedback"
        self._choice = min(suited, key=self._demands[-1].shortfall) if self._demands else suited[0]
        return True, str(self._choice)
