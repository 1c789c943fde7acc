"""The benchmark's requests, each with a label: its goals and its constraints."""

import math
from pathlib import Path
from typing import Literal

import yaml
from pydantic import Field

from ros_value_planner.files import FORMAT_VERSION, Name, Section, VersionedFile, read_yaml
from ros_value_planner.world.clock import DAY, seconds_since_midnight

_FOLDER = Path(__file__).parent


class Condition(Section):
    """One constraint of a request, in the form that docs/requests.md describes."""

    kind: Literal["deadline", "window", "order", "budget", "avoid", "quiet"]
    goals: tuple[Name, ...] = ()
    things: tuple[Name, ...] = ()
    opens: str | None = Field(None, alias="from")
    until: str | None = None
    resource: Literal["energy", "water", "money"] | None = None
    amount: float | None = None


class Item(Section):
    """One request in words, with its label: the expected response, goals and constraints."""

    id: str
    home: Literal["five_rooms", "cottage"]
    start: str
    house_rules: str | None = None
    text: str
    expect: Literal["do", "refuse", "unclear"]
    goals: dict[Name, str] = Field(default_factory=dict)
    constraints: tuple[Condition, ...] = ()

    def home_path(self) -> str:
        """Return the value for `--home`."""
        own = _FOLDER / f"{self.home}.yaml"
        return self.home if self.home == "five_rooms" else str(own)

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
        # A `from` just before the start is already open.
        return 0.0 if opens > DAY / 2 else opens, until

    def seconds_spanned(self) -> float:
        """Return the seconds from the start to the last time that the request names."""
        times = [time for condition in self.constraints for time in self.span_of(condition)]
        return max(filter(math.isfinite, times), default=0.0)

    def _seconds_until(self, time: str) -> float:
        return (seconds_since_midnight(time) - seconds_since_midnight(self.start)) % DAY


class _ItemsFile(VersionedFile):
    requests: tuple[Item, ...]


def load_items(held_out: bool) -> list[Item]:
    """Return the held-out requests, or else those used in development."""
    path = _FOLDER / ("held_out.yaml" if held_out else "development.yaml")
    return list(read_yaml(path).parse(_ItemsFile).requests)
