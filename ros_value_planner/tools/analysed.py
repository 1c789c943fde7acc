"""All that `analyze` finds in a bag."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.our_topics import OurTopics
from ros_value_planner.tools.review import TOPICS, Review
from ros_value_planner.tools.run_log import RunLog
from ros_value_planner.tools.runs import Runs


class Analysis(NamedTuple):
    result: dict[str, Any]
    review: Review
    # None unless the bag has the planner's topics.
    log: RunLog | None


def analysed(
    bag: Bag,
    namespace: str | None = None,
    run: int = 1,
    also: Callable[[Any], None] = lambda _: None,
) -> Analysis:
    ours = OurTopics(bag, namespace)
    review, runs = Review(), Runs(run)
    for record in runs.messages(ours.records(TOPICS)):
        review.take(record)
        also(record)
    notes = [*bag.notes, *runs.notes(), *review.notes()]
    if others := [name for name in ours.namespaces() if name != ours.namespace]:
        notes.append(f"this is the robot in {ours.namespace}; --namespace chooses {others[0]}")
    result = {
        "bag": str(bag.path),
        "files": [file.name for file in bag.files],
        "topics": {name: vars(tally) for name, tally in sorted(bag.topics.items())},
        "first_ns": bag.first,
        "last_ns": bag.last,
        "partial": bool(bag.flaws),
        "flaws": list(bag.flaws),
        "notes": notes,
    }
    if not (ours.namespace or review.events):
        return Analysis(result, review, None)
    log = review.concluded()
    result |= log.as_json() | review.findings() | {"runs": runs.count}
    return Analysis(result, review, log)
