"""Messages about what the scene graph remembers: similar scenes, and where things may be."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ros_value_planner.messages.common import Outcome
from ros_value_planner.world.facts import Amounts, Fact, Literal
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal


@dataclass(frozen=True)
class Recalled:
    scene: int
    trace: int
    distance: float
    subgoals: tuple[Subgoal, ...]


@dataclass(frozen=True)
class Whereabouts:
    thing: str
    place: Fact
    chance: float


def guessing(state: State, guesses: Iterable[Whereabouts]) -> State:
    return state.with_literals(Literal(guess.place) for guess in guesses)


@dataclass(frozen=True)
class RecallRequest:
    keep: bool = False
    subgoal: Subgoal = field(default_factory=Subgoal)
    outcome: Outcome = Outcome.NONE


@dataclass(frozen=True)
class RecallResponse:
    recalled: tuple[Recalled, ...] = ()
    guesses: tuple[Whereabouts, ...] = ()


@dataclass(frozen=True)
class LocateRequest:
    things: tuple[str, ...] = ()
    hunches: Amounts = field(default_factory=dict)


@dataclass(frozen=True)
class LocateResponse:
    guesses: tuple[Whereabouts, ...] = ()


@dataclass(frozen=True)
class GuessRequest:
    kind: str
    places: tuple[str, ...]
