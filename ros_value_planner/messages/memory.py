"""Messages about what the scene graph remembers: similar scenes, and where things may be."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ros_value_planner.messages.common import Outcome
from ros_value_planner.world.facts import Amounts, Fact, Literal
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal


@dataclass(frozen=True)
class Recalled:
    """A remembered scene that is similar to the current one, and what was done from there."""

    scene: int
    trace: int
    distance: float
    subgoals: tuple[Subgoal, ...]


@dataclass(frozen=True)
class Whereabouts:
    """A place where a missing thing may be, and the probability that it is there."""

    thing: str
    place: Fact
    chance: float


@dataclass(frozen=True)
class RecallRequest:
    """The request of `recall_scenes`. It can also store the current scene in memory."""

    keep: bool = False
    subgoal: Subgoal = field(default_factory=Subgoal)
    outcome: Outcome = Outcome.NONE


@dataclass(frozen=True)
class RecallResponse:
    """The response of `recall_scenes`."""

    recalled: tuple[Recalled, ...] = ()
    guesses: tuple[Whereabouts, ...] = ()


@dataclass(frozen=True)
class LocateRequest:
    """The request of `locate`, which asks the memory where things may be."""

    things: tuple[str, ...] = ()
    hunches: Amounts = field(default_factory=dict)


@dataclass(frozen=True)
class LocateResponse:
    """The response of `locate`."""

    guesses: tuple[Whereabouts, ...] = ()


@dataclass(frozen=True)
class GuessRequest:
    """The request of `guess_place`, which asks the model where a kind of thing may be."""

    kind: str
    places: tuple[str, ...]


def with_guessed_places(state: State, guesses: Iterable[Whereabouts]) -> State:
    """Return the state in which each missing thing is at its guessed place."""
    return state.with_literals(Literal(guess.place) for guess in guesses)
