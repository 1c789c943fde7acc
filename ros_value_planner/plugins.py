"""What an outside package builds on, and how its plug-ins are found.

Everything in `__all__` is public. docs/python-api.md describes it.
"""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any, NamedTuple, Protocol

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.messages.decisions import Agenda, Option, Situation
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.world.subgoals import Subgoal

__all__ = [
    "Agenda",
    "Baseline",
    "Choice",
    "Critic",
    "Metric",
    "Model",
    "Objection",
    "Option",
    "Situation",
    "Skill",
    "SkillContext",
    "SkillError",
    "Subgoal",
]


class Model(Protocol):
    """Each call has a deadline and is recorded. None means no model, or no usable answer."""

    async def choose(self, role: str, prompt: str, options: Sequence[str]) -> int | None:
        """The index of the option that the model prefers."""

    async def write(self, role: str, prompt: str, schema: dict[str, Any], max_tokens: int) -> Any:
        """A value that meets the JSON Schema."""


@dataclass(frozen=True)
class Choice:
    # Valid, lawful and worth doing, in the order of their descriptions.
    options: tuple[Option, ...]
    situation: Situation
    persona: str
    weights: Mapping[str, float]
    pressures: Mapping[str, float]
    # Why the last subgoal failed; empty if it did not.
    failure: str
    model: Model
    # Turns "turn off stove_1" into "turn off the stove".
    spoken: Callable[[str], str]


class Baseline(Protocol):
    async def pick(self, choice: Choice) -> Option | None:
        """One of the options, or None to wait."""


class Objection(NamedTuple):
    subgoal: Subgoal
    point: str


class SkillError(Exception):
    """Fails a step. `error` is one of the ten types, if the skill can tell."""

    def __init__(self, detail: str, error: str = "") -> None:
        super().__init__(detail)
        self.error = ErrorType(error)


class SkillContext(Protocol):
    """Messages are dictionaries and lists. A call that fails raises SkillError."""

    @property
    def inputs(self) -> Mapping[str, Any]:
        """What the robot file gives under `send`."""

    def evaluate(self, expression: str) -> Any:
        """As in the robot file, without the `=`."""

    async def send_goal(self, name: str, type: str, goal: Mapping[str, Any]) -> Mapping[str, Any]:
        """The goal is cancelled with the step, even if this process is killed."""

    async def call(self, name: str, type: str, request: Mapping[str, Any]) -> Mapping[str, Any]: ...

    async def publish(self, name: str, type: str, message: Mapping[str, Any]) -> None: ...


Skill = Callable[[SkillContext], Awaitable[Mapping[str, Any] | None]]
Critic = Callable[[Agenda, Situation], Iterable[Objection]]
Metric = Callable[[Mapping[str, Any]], float]


def installed(kind: str) -> list[str]:
    return sorted(entry_points(group=f"ros_value_planner.{kind}s").names)


def load_plugin(kind: str, name: str, built_in: Iterable[str] = ()) -> Any:
    found = entry_points(group=f"ros_value_planner.{kind}s")
    if name not in found.names:
        raise InputError(Place(kind), unknown(kind, name, {*found.names, *built_in}))
    try:
        return found[name].load()
    except Exception as error:  # importing another package can raise anything
        raise InputError(Place(f"{kind} '{name}'"), f"cannot be loaded: {error!r}") from None
