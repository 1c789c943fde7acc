"""A bounded buffer of the entries that the live page sends to a browser when it connects."""

from ros_value_planner.messages.execution import EventKind
from ros_value_planner.tools.pages.entries import Entry
from ros_value_planner.tools.pages.scenes import merge_scene_entries

MAX_ENTRIES = 20_000
# When old entries are dropped, the latest entry of each of these kinds is kept.
_KEPT_ACROSS_RUNS = "layout", "persona", "configuration", "orders", "preferences", "diary"
_KEPT_WITHIN_RUN = *_KEPT_ACROSS_RUNS, "decision", "plan", "status", "believed", "scored", "forest"


class EntryBuffer:
    """The entries of the current run. The older half is compacted when the limit is reached."""

    def __init__(self, limit: int = MAX_ENTRIES) -> None:
        self.entries: list[Entry] = []
        # This grows whenever entries are removed. Browsers then load all entries again.
        self.generation = 0
        self._limit = limit
        self._has_events = False

    def add(self, entry: Entry) -> None:
        if entry.get("what") == EventKind.RUN_STARTED and self._has_events:
            self._compact(len(self.entries), _KEPT_ACROSS_RUNS)
            self.entries = [kept | {"t": min(kept["t"], entry["t"])} for kept in self.entries]
        elif len(self.entries) >= self._limit:
            start = [e for e in self.entries if e.get("what") == EventKind.RUN_STARTED][:1]
            requests = _open_requests(self.entries[: self._limit // 2])
            self._compact(self._limit // 2, _KEPT_WITHIN_RUN)
            self.entries[:0] = requests
            self.entries[:0] = [e for e in start if e not in self.entries]
        self._has_events |= entry["kind"] == "event"
        self.entries.append(entry)

    def _compact(self, count: int, kinds: tuple[str, ...]) -> None:
        """Replace the first `count` entries with the latest of each of `kinds`, and one scene."""
        old = self.entries[:count]
        latest = {(e["kind"], e.get("node")): e for e in old if e["kind"] in kinds}
        scenes = [entry for entry in old if entry["kind"] == "scene"]
        scene = [merge_scene_entries(scenes)] if scenes else []
        self.entries = [*latest.values(), *scene, *self.entries[count:]]
        self.generation += 1


def _open_requests(entries: list[Entry]) -> list[Entry]:
    """Return the first and the latest status of each open request. The first has its start time."""
    statuses = [entry for entry in entries if entry["kind"] == "request"]
    first = {entry["id"]: entry for entry in reversed(statuses)}
    latest = {entry["id"]: entry for entry in statuses}
    return [
        entry
        for entry in statuses
        if not latest[entry["id"]]["outcome"]
        and (entry is first[entry["id"]] or entry is latest[entry["id"]])
    ]
