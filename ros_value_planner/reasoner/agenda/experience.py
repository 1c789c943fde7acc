"""Making drafts of what was done in like scenes. They are weighed as any other draft is."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ros_value_planner.messages.memory import Recalled
from ros_value_planner.reasoner.lookahead import search
from ros_value_planner.reasoner.lookahead.outlook import Outlook
from ros_value_planner.reasoner.lookahead.tasks import Task
from ros_value_planner.world.subgoals import Subgoal

# If this share of its subgoals can be had here to the letter, it is a memory of this very home.
_SAME_HOME = 0.7
_FOLLOWED_FOR = 1, 3
FOLLOWED = "the draft follows it"


class Precedent(NamedTuple):
    recalled: Recalled
    # Empty if none of it is called for here.
    order: list[Task]


def precedents(outlook: Outlook, recalled: Sequence[Recalled]) -> list[Precedent]:
    return [Precedent(entry, carried_over(outlook, entry.subgoals)) for entry in recalled]


def carried_over(outlook: Outlook, subgoals: Sequence[Subgoal]) -> list[Task]:
    """The same subgoals; or in another home, for each the best that its rule offers then."""
    if sum(bool(outlook.order_of([s])) for s in subgoals) >= _SAME_HOME * max(len(subgoals), 3):
        return outlook.performed(outlook.order_of(subgoals))
    order: list[Task] = []
    for subgoal in subgoals:
        alike = [task for task in outlook.tasks if task.subgoal.rule == subgoal.rule]
        order += filter(None, [search.best_next(outlook.walker, alike, order)])
    return order


def completed(outlook: Outlook, order: Sequence[Task]) -> list[Task]:
    """The best agenda that follows `order` for one subgoal, for a few, or all the way."""
    starts = {tuple(order[:length]): None for length in (*_FOLLOWED_FOR, len(order))}
    return max((search.filled(outlook.walker, outlook.tasks, s) for s in starts), key=outlook.score)


def told(recalled: Sequence[Recalled], uses: Mapping[Recalled, Sequence[str]]) -> tuple[str, ...]:
    """What was made of each. The one that the draft follows comes first."""
    lines = []
    for entry in recalled:
        first = entry.subgoals[0].description if entry.subgoals else "wait"
        where = f"scene {entry.scene} of trace {entry.trace}, {entry.distance:.2f} away"
        use = "; ".join(uses.get(entry, ["not used"]))
        lines.append(f"{where}, where it chose to {first}: {use}")
    return tuple(sorted(lines, key=lambda line: FOLLOWED not in line))
