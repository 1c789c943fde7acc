"""The interfaces that a plug-in implements, and the functions that find and load plug-ins.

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
    """The language model, as a plug-in sees it.

    Each call has a deadline and is recorded. It returns None if there is no model, or if the answer
    cannot be used.
    """

    async def choose(self, role: str, prompt: str, options: Sequence[str]) -> int | None:
        """Return the index of the option that the model prefers."""

    async def write(self, role: str, prompt: str, schema: dict[str, Any], max_tokens: int) -> Any:
        """Return a value, written by the model, that matches the JSON Schema."""


@dataclass(frozen=True)
class Choice:
    """Everything that a baseline is given to choose the next subgoal."""

    # Each option is valid, breaks no rule and is worth doing. They are sorted by description.
    options: tuple[Option, ...]
    situation: Situation
    persona: str
    weights: Mapping[str, float]
    pressures: Mapping[str, float]
    # Why the last subgoal failed; empty if it did not.
    failure: str
    model: Model
    # This function turns "turn off stove_1" into "turn off the stove".
    spoken: Callable[[str], str]


class Baseline(Protocol):
    """A decision method that picks one subgoal at a time."""

    async def pick(self, choice: Choice) -> Option | None:
        """Return one of the options, or None to wait."""


class Objection(NamedTuple):
    """A critic's reason why a subgoal should not be in the agenda."""

    subgoal: Subgoal
    point: str


class SkillError(Exception):
    """A skill raises this to fail its step. `error` is the error type, if the skill knows it."""

    def __init__(self, detail: str, error: str = "") -> None:
        super().__init__(detail)
        self.error = ErrorType(error)


class SkillContext(Protocol):
    """What a Python skill uses to talk to the robot.

    Messages are given as dictionaries and lists. A call that fails raises SkillError.
    """

    @property
    def inputs(self) -> Mapping[str, Any]:
        """The values that the robot file gives under `send`."""

    def evaluate(self, expression: str) -> Any:
        """Evaluate an expression as in the robot file, written without the leading `=`."""

    async def send_goal(self, name: str, type: str, goal: Mapping[str, Any]) -> Mapping[str, Any]:
        """Send an action goal, and return its result.

        The goal is cancelled when the step is cancelled, even if this process is killed.
        """

    async def call(self, name: str, type: str, request: Mapping[str, Any]) -> Mapping[str, Any]:
        """Call a service, and return its response."""

    async def publish(self, name: str, type: str, message: Mapping[str, Any]) -> None:
        """Publish one message on a topic."""


Skill = Callable[[SkillContext], Awaitable[Mapping[str, Any] | None]]
Critic = Callable[[Agenda, Situation], Iterable[Objection]]
Metric = Callable[[Mapping[str, Any]], float]


def installed(kind: str) -> list[str]:
    """Return the names of the installed plug-ins of one kind, such as "critic"."""
    return sorted(entry_points(group=f"ros_value_planner.{kind}s").names)


def load_plugin(kind: str, name: str, built_in: Iterable[str] = ()) -> Any:
    """Import a plug-in. Raise InputError if it is not installed or cannot be imported.

    The names in `built_in` are only used for suggestions in the error message.
    """
    found = entry_points(group=f"ros_value_planner.{kind}s")
    if name not in found.names:
        raise InputError(Place(kind), unknown(kind, name, {*found.names, *built_in}))
    try:
        return found[name].load()
    except Exception as error:  # Importing another package can raise anything.
        raise InputError(Place(f"{kind} '{name}'"), f"cannot be loaded: {error!r}") from None
