"""Feedback on an amount that the subplans share, such as money or energy."""

from collections.abc import Callable, Mapping

from ros_value_planner.reasoner.scheduling.behavior_forest import P
from ros_value_planner.reasoner.scheduling.forest.coordinator import Violation
from ros_value_planner.reasoner.scheduling.forest.trees import Demand, SubtaskTree

_ROUNDING = 1e-9


def overspent(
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
