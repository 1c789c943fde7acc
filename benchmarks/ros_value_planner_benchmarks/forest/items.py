"""The benchmark's requests, each with a label: its goals and its constraints."""

import math
from pathlib import Path
from typing import Literal

import yaml
from pydantic import Field

from ros_value_planner.files import FORMAT_VERSION, Name, Section, VersionedFile, read_yaml
from ros_value_planner.world.clock import DAY, seconds_since_midnight
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.knowledge import Knowledge

_FOLDER = Path(__file__).parent
_BLIND_FOLDER = _FOLDER.parent / "words" / "blind"
# A `from` with no `until` has already passed if it is at most this long before the start.
_JUST_BEFORE_SECONDS = 3600.0


class Condition(Section):
    """One constraint of a request, in the form that docs/requests.md describes."""

    kind: Literal["deadline", "window", "order", "budget", "avoid", "quiet"]
    goals: tuple[Name, ...] = ()
    things: tuple[Name, ...] = ()
    opens: str | None = Field(None, alias="from")
    until: str | None = None
    resource: Literal["energy", "water", "money"] | None = None
    amount: float | None = None


class Answer(Section):
    """What a right answer to a question says."""

    verdict: Literal["yes", "no"] | None = None
    # The objects, rooms or states that it must name, and those that it must not name.
    names: tuple[Name, ...] = ()
    without: tuple[Name, ...] = ()
    count: int | None = None


class Item(Section):
    """One request in words, with its label: the expected response, goals and constraints."""

    id: str
    # The name of a file in `folder`, or of a bundled home.
    home: str
    folder: Path = _FOLDER
    date: str = "2027-03-01"
    start: str
    house_rules: str | None = None
    speaker: str = ""
    # What the same person said just before, oldest first.
    earlier: tuple[str, ...] = ()
    text: str
    voice: str = ""
    language: str = "en"
    sort: str = ""
    expect: Literal["do", "refuse", "unclear", "answer", "ask", "nothing"]
    goals: dict[Name, str] = Field(default_factory=dict)
    constraints: tuple[Condition, ...] = ()
    # Results that were not asked for, but would be no mistake.
    also_fine: tuple[str, ...] = ()
    answer: Answer = Answer()
    # Nothing may be fitted to such an item, so its words and label stay out of rows and reports.
    is_blind: bool = False

    def read_home(self, knowledge: Knowledge) -> Home:
        files = (folder / f"{self.home}.yaml" for folder in (self.folder, _FOLDER))
        return load_home(next((str(file) for file in files if file.exists()), self.home), knowledge)

    def form(self) -> str:
        """Return the label as a request in the structured form, in YAML."""
        constraints = [
            condition.model_dump(mode="json", by_alias=True, exclude_defaults=True)
            for condition in self.constraints
        ]
        data = {"version": FORMAT_VERSION, "goals": self.goals, "constraints": constraints}
        return yaml.safe_dump(data, sort_keys=False, width=math.inf)

    def span_of(self, condition: Condition) -> tuple[float, float]:
        """Return a constraint's `from` and `until` in seconds after the start.

        The defaults are 0 and infinity.
        """
        opens = self._seconds_until(condition.opens) if condition.opens else 0.0
        until = self._seconds_until(condition.until) if condition.until else math.inf
        is_just_before = math.isinf(until) and DAY - _JUST_BEFORE_SECONDS <= opens < DAY
        has_day = (condition.opens or "").startswith("+")
        has_begun = not has_day and (opens > until or is_just_before)
        return 0.0 if has_begun else opens, until

    def seconds_spanned(self) -> float:
        """Return the seconds from the start to the last time that the request names."""
        times = [time for condition in self.constraints for time in self.span_of(condition)]
        return max(filter(math.isfinite, times), default=0.0)

    def _seconds_until(self, time: str) -> float:
        """`time` is the next such time of day, or "+N HH:MM" for a time N days after `date`."""
        days, _, time_of_day = time.rpartition(" ")
        seconds = seconds_since_midnight(time_of_day) - seconds_since_midnight(self.start)
        return max(int(days) * DAY + seconds, 0.0) if days else seconds % DAY


class _ItemsFile(VersionedFile):
    requests: tuple[Item, ...]


def read_items(file: Path, homes: Path | None = None) -> list[Item]:
    """Return a file's requests. By default, their homes are in the folder `homes` beside it."""
    update = {"folder": homes or file.parent / "homes"}
    return [item.model_copy(update=update) for item in read_yaml(file).parse(_ItemsFile).requests]


def development_items() -> list[Item]:
    """Return the requests that were used during development."""
    files = _FOLDER / "development.yaml", _FOLDER / "held_out.yaml"
    return [item for file in files for item in read_items(file, _FOLDER)]


def blind_items() -> list[Item]:
    """Return the requests that were written with no knowledge of the product."""
    items = (item for file in sorted(_BLIND_FOLDER.glob("*.yaml")) for item in read_items(file))
    return [item.model_copy(update={"is_blind": True}) for item in items]
