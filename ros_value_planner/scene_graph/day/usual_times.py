"""Learning from sensors when each resident is usually away, asleep or busy."""

from collections.abc import Callable
from pathlib import Path

from ros_value_planner.storage.database import Database
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import Fact

_SLOT_SECONDS = 1800
# A half hour of the week counts as known after it has been sensed on two days.
_MINUTES_NEEDED = 60
# Above this, the counts of a half hour are halved, so that a changed habit shows within two weeks.
_MAX_MINUTES = 420
_TABLE = "presence (slot TEXT PRIMARY KEY, minutes REAL NOT NULL, held REAL NOT NULL)"


class UsualTimes:
    """Counts how often a state has held in each half hour of a weekday, and of a weekend day."""

    def __init__(self, path: Path | None) -> None:
        self._database = Database(path, _TABLE)
        query = "SELECT json_array(slot, minutes, held) FROM presence"
        rows = self._database.read(tuple[str, float, float], query)
        self._counts = {slot: (minutes, held) for slot, minutes, held in rows}
        self._unsaved: set[str] = set()

    def count_minute(self, state: Fact, moment: Moment, *, holds: bool) -> None:
        """Record one minute in which a sensor has said whether the state holds."""
        slot = _slot(state, moment)
        minutes, held = self._counts.get(slot, (0.0, 0.0))
        if minutes >= _MAX_MINUTES:
            minutes, held = minutes / 2, held / 2
        self._counts[slot] = minutes + 1, held + holds
        self._unsaved.add(slot)

    def share(self, state: Fact, moment: Moment) -> float | None:
        """Return the share of such minutes in which the state has held. None if too few tell."""
        minutes, held = self._counts.get(_slot(state, moment), (0.0, 0.0))
        return held / minutes if minutes >= _MINUTES_NEEDED else None

    def save(self, report: Callable[[str], None]) -> None:
        """Write the changed counts. A failure is passed to `report`."""
        if self._unsaved:
            rows = [(slot, *self._counts[slot]) for slot in sorted(self._unsaved)]
            self._database.write_all("REPLACE INTO presence VALUES (?, ?, ?)", rows, report)
            self._unsaved.clear()


def _slot(state: Fact, moment: Moment) -> str:
    days = "weekend" if moment.is_weekend else "weekday"
    return f"{state} {days} {int(moment.time_of_day // _SLOT_SECONDS)}"
