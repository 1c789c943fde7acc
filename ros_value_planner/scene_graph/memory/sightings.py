"""Counts how often each place was looked at, and what was seen there."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from ros_value_planner.storage.database import Database

# This is used in place of a thing's name to count the looks themselves.
LOOKED = ""
_TABLE = "sightings (place TEXT, thing TEXT, count REAL NOT NULL, PRIMARY KEY (place, thing))"
# After this many looks, a place's counts are halved, so that a changed habit becomes visible.
_MAX_LOOKS = 400
_MIN_COUNT = 0.2


class Sightings:
    """How often each thing was seen at each place. Both may be one object or a whole kind."""

    def __init__(self, path: Path | None) -> None:
        self._database = Database(path, _TABLE)
        self._counts: dict[str, dict[str, float]] = defaultdict(dict)
        self._unsaved: set[tuple[str, str]] = set()
        query = "SELECT json_array(place, thing, count) FROM sightings"
        for place, thing, count in self._database.read(tuple[str, str, float], query):
            self._counts[place][thing] = count

    def count(self, place: str, thing: str) -> None:
        """Count one sighting of the thing at the place."""
        counts = self._counts[place]
        counts[thing] = counts.get(thing, 0.0) + 1
        self._unsaved.add((place, thing))
        if counts.get(LOOKED, 0.0) > _MAX_LOOKS:
            self._unsaved.update((place, known) for known in counts)
            self._counts[place] = {t: n / 2 for t, n in counts.items() if n / 2 > _MIN_COUNT}

    def rate(self, place: str, thing: str, expected: float, looks: float) -> float:
        """Return the share of looks that found the thing at the place, smoothed with a prior.

        The prior counts as `looks` more looks, which found the thing at the rate `expected`.
        """
        counts = self._counts.get(place, {})
        return (counts.get(thing, 0.0) + looks * expected) / (counts.get(LOOKED, 0.0) + looks)

    def save(self, report: Callable[[str], None]) -> None:
        """Write the changed counts. A failure is passed to `report`."""
        if self._unsaved:
            rows = [(p, t, self._counts[p].get(t, 0.0)) for p, t in sorted(self._unsaved)]
            self._database.write_all("REPLACE INTO sightings VALUES (?, ?, ?)", rows, report)
            self._unsaved.clear()
