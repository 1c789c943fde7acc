"""Feedback on an amount that the subplans share, such as money or energy."""

from collections.abc import Callable, Mapping

from ros_value_planner.reasoner.scheduling.forest.coordinator import Violation
from ros_value_planner.reasoner.scheduling.forest.trees import Demand, P, SubtaskTree

_ROUNDING = 1e-9


def overspent(
    says: str,
    excess: float,
    spenders: Mapping[SubtaskTree[P], P],
    spends: Callable[[P], float],
    in_words: Callable[[float], str],
) -> Violation[P]:
    """Those that can save the most are asked first, and only as many as it takes."""

    def saving(tree: SubtaskTree[P]) -> float:
        now = spends(spenders[tree])
        return now - min(map(spends, tree.options()), default=now)

    def demand(tree: SubtaskTree[P], wanted: float) -> Demand[P]:
        now = spends(spenders[tree])
        return Demand(
            tree.name,
            f"use {in_words(wanted)} less than {in_words(now)}",
            lambda subplan: spends(subplan) < now - _ROUNDING,
            lambda subplan: max(0.0, spends(subplan) - (now - wanted) - _ROUNDING),
        )

    savings = {tree: saved for tree in spenders if (saved := saving(tree)) > _ROUNDING}
    able, together, left = sorted(savings, key=lambda tree: -savings[tree]), [], excess
    for tree in able:
        if left > _ROUNDING:
            together.append(demand(tree, min(left, savings[tree])))
            left -= savings[tree]
    alone = [demand(tree, min(excess, savings[tree])) for tree in able]
    return Violation(says, alone, together if len(together) > 1 else ())
