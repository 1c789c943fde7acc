"""Everything that the judge knows about a run, as plain data. Times are seconds of robot time."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# A name and its arguments, such as ("switched_on", "stove_1"). It is a fact, or a step.
Atom = tuple[str, ...]
Facts = frozenset[Atom]
# The facts that are wanted, each with whether it is to be true.
Goal = tuple[tuple[Atom, bool], ...]
Span = tuple[float, float]


@dataclass
class Attempt:
    """One attempt at a step."""

    step: Atom
    start: float
    end: float
    # The type of the injected fault, if there was one, and whether that fault lasts.
    fault: str = ""
    is_lasting: bool = False


@dataclass(frozen=True)
class Moment:
    """The state of the home from `time` until the next moment."""

    time: float
    facts: Facts
    # What the robot has observed, which may be out of date.
    observed: Facts
    # The battery and the residents' needs. Travel times are here too.
    levels: Mapping[Atom, float]
    # True facts that a fault keeps from the robot's sensors.
    hidden: Facts = frozenset()
    # The attempt that caused this moment, if the robot caused it.
    cause: Attempt | None = None


@dataclass
class Alert:
    """An alert of the robot, with the times at which it was raised and cleared."""

    kind: str
    text: str
    objects: tuple[str, ...]
    raised: float
    cleared: float = float("inf")


@dataclass
class Job:
    """A person's request, or a chore that the robot chose or ruled out by itself."""

    description: str
    goal: Goal
    asked: float
    ended: float = float("inf")
    # A request's last phase. For a chore it is "refused" or "begun".
    outcome: str = ""
    is_begun: bool = False


@dataclass
class Recording:
    """One whole run."""

    # When the run was due to end, and when it did.
    deadline: float
    end: float = 0.0
    moments: list[Moment] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    alerts: list[Alert] = field(default_factory=list)
    requests: list[Job] = field(default_factory=list)
    chores: list[Job] = field(default_factory=list)
    pauses: list[Span] = field(default_factory=list)
    cancels: list[float] = field(default_factory=list)
    # Each room that the robot must keep out of, and when.
    forbidden: dict[str, Span] = field(default_factory=dict)


def in_words(atom: Atom) -> str:
    """Return the atom as PDDL text."""
    return f"({' '.join(atom)})"


def at(time: float) -> str:
    """Return the time as minutes and seconds."""
    return f"{int(time // 60):02d}:{int(time % 60):02d}"
