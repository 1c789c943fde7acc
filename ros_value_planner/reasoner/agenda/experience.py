"""Turning what was done in similar scenes into orders of tasks, which compete as drafts."""

from collections.abc import Mapping, Sequence

from ros_value_planner.messages.memory import Recalled
from ros_value_planner.reasoner.lookahead import search
from ros_value_planner.reasoner.lookahead.lookahead import Lookahead
from ros_value_planner.reasoner.lookahead.tasks import Task
from ros_value_planner.world.subgoals import Subgoal

# A memory is taken to be of this home if this share of its subgoals exist here exactly.
_SAME_HOME_SHARE = 0.7
# A recalled order is followed for this many subgoals, or to its end, whichever scores best.
_PREFIX_LENGTHS = 1, 3
FOLLOWED = "the draft follows it"


def tasks_for_recalled(lookahead: Lookahead, subgoals: Sequence[Subgoal]) -> list[Task]:
    """Return the tasks for recalled subgoals. The result is empty if none of them is open here.

    In the same home these are the same subgoals. In another home, each is replaced by the best
    task of its rule.
    """
    existing = sum(bool(lookahead.order_of([subgoal])) for subgoal in subgoals)
    if existing >= _SAME_HOME_SHARE * max(len(subgoals), 3):
        return lookahead.performed(lookahead.order_of(subgoals))
    order: list[Task] = []
    for subgoal in subgoals:
        same_rule = [task for task in lookahead.tasks if task.subgoal.rule == subgoal.rule]
        if best := search.best_next(lookahead.projector, same_rule, order):
            order.append(best)
    return order


def best_order_from(lookahead: Lookahead, recalled: Recalled) -> list[Task]:
    """Return the best full order that starts as the recalled one did, or an empty one."""
    order = tasks_for_recalled(lookahead, recalled.subgoals)
    if not order:
        return []
    prefixes = dict.fromkeys(tuple(order[:length]) for length in (*_PREFIX_LENGTHS, len(order)))
    orders = (
        search.fill_greedily(lookahead.projector, lookahead.tasks, prefix) for prefix in prefixes
    )
    return max(orders, key=lookahead.score)


def describe_uses(
    recalled: Sequence[Recalled], uses: Mapping[Recalled, Sequence[str]]
) -> tuple[str, ...]:
    """Say how each recalled scene was used. The one that the draft follows comes first."""
    lines = []
    for entry in recalled:
        first = entry.subgoals[0].description if entry.subgoals else "wait"
        where = f"scene {entry.scene} of trace {entry.trace}, {entry.distance:.2f} away"
        use = "; ".join(uses.get(entry, ["not used"]))
        lines.append(f"{where}, where it chose to {first}: {use}")
    return tuple(sorted(lines, key=lambda line: FOLLOWED not in line))
