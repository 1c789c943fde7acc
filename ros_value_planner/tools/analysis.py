"""Separates the runs in a bag, and analyses one of them for the `analyze` command."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ros_value_planner.errors import InputError, Place
from ros_value_planner.messages.common import Configuration
from ros_value_planner.messages.execution import EventKind, ExecutionEvent
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.planner_topics import PlannerTopics
from ros_value_planner.tools.review import TOPICS, Review
from ros_value_planner.tools.run_log import RunLog
from ros_value_planner.world.values.persona import Persona


class Analysis(NamedTuple):
    """The result of `analyze` as JSON, and the objects that it was made from."""

    result: dict[str, Any]
    review: Review
    # None unless the bag has the planner's topics.
    log: RunLog | None


def analyze_bag(
    bag: Bag,
    namespace: str | None = None,
    run: int = 1,
    also: Callable[[Any], None] = lambda _: None,
) -> Analysis:
    """Read the bag and analyse one of its runs. `also` is called with each record of that run."""
    planner_topics = PlannerTopics(bag, namespace)
    review = Review()
    runs = RunSelector(run)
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


@dataclass
class RunSelector:
    """Selects the run with this `number`. `count` is valid after all messages were read."""

    number: int = 1
    count: int = 1

    def messages(self, records: Iterable[Any]) -> Iterator[Any]:
        """Yield the records of the selected run.

        The latest configurations, persona and scene of earlier runs come first, because they still
        apply. Raise InputError if the bag has too few runs.
        """
        latched: dict[object, Any] = {}
        for run, record in _with_run_numbers(records):
            self.count = run
            if self.count == self.number:
                yield from latched.values()
                latched.clear()
                yield record
            elif isinstance(record, Configuration | Persona | Scene):
                latched[getattr(record, "node", type(record))] = record
        if self.number > self.count:
            raise InputError(Place("--run"), f"the bag holds {self.count} run(s)")

    def notes(self) -> list[str]:
        if self.count <= 1:
            return []
        return [f"this is run {self.number} of {self.count} in the bag; --run chooses another"]


def _with_run_numbers(records: Iterable[Any]) -> Iterator[tuple[int, Any]]:
    """Yield each record with the number of its run.

    A node publishes its configuration when it starts, and only the next event shows whether that
    was for a new run. So the records from a configuration to the next event are held back.
    """
    number = 1
    last_event = None
    held: list[Any] = []
    for record in records:
        if isinstance(record, ExecutionEvent):
            if record.kind is EventKind.RUN_STARTED and last_event is not None:
                # Final reports belong to the run that has ended.
                yield from ((number, early) for early in held if _is_final(early))
                held = [early for early in held if not _is_final(early)]
                number += 1
            yield from ((number, early) for early in held)
            yield number, record
            last_event = record.kind
            held = []
        elif held or (last_event and isinstance(record, Configuration)):
            held.append(record)
        else:
            yield number, record
    for late in held:
        if last_event != EventKind.RUN_ENDED or _is_final(late):
            yield number, late


def _is_final(record: Any) -> bool:
    return bool(getattr(record, "final", False))
