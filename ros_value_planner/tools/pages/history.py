"""What the live page tells a browser that has just come. It does not grow without end."""

from ros_value_planner.messages.execution import EventKind
from ros_value_planner.tools.pages.entries import Entry
from ros_value_planner.tools.pages.scenes import merged

MOST_ENTRIES = 20_000
_OF_ANY_RUN = "layout", "persona", "configuration"
_STANDING = *_OF_ANY_RUN, "decision", "plan", "status", "believed", "scored", "forest"


class History:
    def __init__(self, limit: int = MOST_ENTRIES) -> None:
        self.entries: list[Entry] = []
        # Counts the times that entries were taken away. A browser then starts again.
        self.edition = 0
        self._limit = limit
        self._has_events = False

    def add(self, entry: Entry) -> None:
        if entry.get("what") == EventKind.RUN_STARTED and self._has_events:
            self._forget(len(self.entries), _OF_ANY_RUN)
            self.entries = [kept | {"t": min(kept["t"], entry["t"])} for kept in self.entries]
        elif len(self.entries) >= self._limit:
            start = [e for e in self.entries if e.get("what") == EventKind.RUN_STARTED][:1]
            requests = _open_requests(self.entries[: self._limit // 2])
            self._forget(self._limit // 2, _STANDING)
            self.entries[:0] = requests
            self.entries[:0] = [e for e in start if e not in self.entries]
        self._has_events |= entry["kind"] == "event"
        self.entries.append(entry)

    def _forget(self, count: int, kinds: tuple[str, ...]) -> None:
        old = self.entries[:count]
        latest = {(e["kind"], e.get("node")): e for e in old if e["kind"] in kinds}
        scenes = [entry for entry in old if entry["kind"] == "scene"]
        scene = [merged(scenes)] if scenes else []
        self.entries = [*latest.values(), *scene, *self.entries[count:]]
        self.edition += 1


def _open_requests(entries: list[Entry]) -> list[Entry]:
    """The first status of each, which has when it was asked, and the latest."""
    statuses = [entry for entry in entries if entry["kind"] == "request"]
    first = {entry["id"]: entry for entry in reversed(statuses)}
    latest = {entry["id"]: entry for entry in statuses}
    return [
        entry
        for entry in statuses
        if not latest[entry["id"]]["outcome"]
        and (entry is first[entry["id"]] or entry is latest[entry["id"]])
    ]
