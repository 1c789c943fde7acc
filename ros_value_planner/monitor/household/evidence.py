"""What people have shown about the robot's own work, and the file in which that is kept."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path

from ros_value_planner.storage.database import Checkpoint
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.values.preferences import Occasion, WorkScope

MAX_REACTIONS = 400
MAX_ACCEPTED = 600


class Reaction(StrEnum):
    """How a person has reacted to a piece of work. The values are stored in the state file."""

    NEVER = auto()
    NOT_NOW = auto()
    # The answer to "May I ...?" was no, which may mean either of the two above.
    VETOED = auto()
    UNDONE = auto()
    # A thing that the robot had put away was moved to a third place.
    MOVED = auto()
    MORE = auto()
    APPROVED = auto()
    # Someone was up and about, and did not object.
    ACCEPTED = auto()

    @property
    def is_objection(self) -> bool:
        return self in (Reaction.NEVER, Reaction.NOT_NOW, Reaction.VETOED, Reaction.UNDONE)


@dataclass(frozen=True)
class Evidence:
    """One reaction to one piece of work. `time` is that of `Moment.seconds`."""

    time: float
    reaction: Reaction
    occasion: Occasion
    speaker: str = ""
    # Where a person has put the thing.
    place: Fact | None = None


@dataclass(frozen=True)
class Statement:
    """A person's own word that some sort of work is unwanted, from an answer or a correction."""

    time: float
    scope: WorkScope


@dataclass
class Lessons:
    """All that a person has told or shown the robot. The field names are keys in the state file."""

    reactions: list[Evidence] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    # Sorts of work that a person has said are not all unwanted, and those that were asked about.
    denied: list[WorkScope] = field(default_factory=list)
    asked: list[WorkScope] = field(default_factory=list)
    asked_at: list[float] = field(default_factory=list)
    # The dimensions whose learnt weight a person has had forgotten, each with the time of that.
    reset_dimensions: dict[str, float] = field(default_factory=dict)
    # Where each thing with a learnt place belonged before.
    earlier_places: dict[str, list[Fact]] = field(default_factory=dict)


class EvidenceFile:
    """Keeps the lessons durably. The accepted work is saved apart, as it changes far more often."""

    def __init__(self, path: Path | None, report: Callable[[str], None]) -> None:
        self._report = report
        self._saved_lessons: Checkpoint[Lessons] = Checkpoint(
            path, "lessons", Lessons, durable=True
        )
        self._saved_accepted: Checkpoint[list[Evidence]] = Checkpoint(
            path, "accepted work", list[Evidence]
        )
        self.lessons = self._saved_lessons.load() or Lessons()
        self.accepted = self._saved_accepted.load() or []

    def add(self, evidence: Evidence) -> None:
        if evidence.reaction is Reaction.ACCEPTED:
            self._set_accepted([*self.accepted, evidence][-MAX_ACCEPTED:])
            return
        # The work was counted as accepted until this reaction came.
        self._set_accepted([each for each in self.accepted if each.occasion != evidence.occasion])
        reactions = self.lessons.reactions
        reactions.append(evidence)
        if len(reactions) > MAX_REACTIONS:
            # A "never" is the last thing to be forgotten.
            reactions.remove(min(reactions, key=lambda each: each.reaction is Reaction.NEVER))
        self.save()

    def save(self) -> None:
        self._saved_lessons.save(lambda: self.lessons, self._report)

    def _set_accepted(self, accepted: list[Evidence]) -> None:
        self.accepted = accepted
        self._saved_accepted.save(lambda: accepted, self._report)
