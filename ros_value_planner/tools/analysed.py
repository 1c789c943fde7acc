"""Analyses one run of a bag, for the `analyze` command."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.our_topics import OurTopics
from ros_value_planner.tools.review import TOPICS, Review
from ros_value_planner.tools.run_log import RunLog
from ros_value_planner.tools.runs import Runs


class Analysis(NamedTuple):
    """The result of `analyze` as JSON, and the objects that it was made from."""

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
    """Read the bag and analyse one of its runs. `also` is called with each record of that run."""
    planner_topics = OurTopics(bag, namespace)
    review = Review()
    runs = Runs(run)
    for record in runs.messages(planner_topics.records(TOPICS)):
        review.add(record)
        also(record)
    notes = [*bag.notes, *runs.notes(), *review.notes()]
    if others := [name for name in planner_topics.namespaces() if name != planner_topics.namespace]:
        notes.append(
            f"this is the robot in {planner_topics.namespace}; --namespace chooses {others[0]}"
        )
    result = {
        "bag": str(bag.path),
        "files": [file.name for file in bag.files],
        "topics": {name: vars(topic) for name, topic in sorted(bag.topics.items())},
        "first_ns": bag.first,
        "last_ns": bag.last,
        "partial": bool(bag.flaws),
        "flaws": list(bag.flaws),
        "notes": notes,
    }
    if not (planner_topics.namespace or review.events):
        return Analysis(result, review, None)
    log = review.finish()
    result |= log.as_json() | review.findings() | {"runs": runs.count}
    return Analysis(result, review, log)
