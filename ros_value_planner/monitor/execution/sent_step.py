"""The record of a step that was sent to the robot, and how to tell what came of it."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ros_value_planner.world.facts import Amounts, Fact, Literal, Step
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.state import State

_PLACE = "?place"


@dataclass(frozen=True)
class SentStep:
    """This is saved in the state file, so the names of its fields must not change."""

    id: str
    # The step's index in its plan.
    index: int
    step: Step
    parameters: Amounts
    time: float
    # The literals that the step should make true.
    changes: tuple[Literal, ...]
    # The quantities that it should change, with their values before the step.
    levels: tuple[tuple[Fact, float], ...]
    # For each thing that it moves: its place before the step, and a pattern for any place.
    departures: tuple[tuple[Fact, Fact], ...]
    has_failed: bool = False

    def was_carried_out(self, belief: State) -> bool:
        """Whether the belief shows all of the step's effects."""
        if not (self.changes or self.levels):
            return False
        have_levels_changed = all(belief.value(term) != level for term, level in self.levels)
        return have_levels_changed and belief.holds(And(self.changes))

    def place_corrections(self, belief: State) -> list[Literal]:
        """Return the literals that put each thing that this step moves in exactly one place.

        A move that stops halfway may leave a thing in two places, or in none. Of two, the newly
        observed place is kept. With none, the thing is assumed to be where it started.
        """
        corrections = []
        for origin, any_place in self.departures:
            places = list(belief.join([any_place], {}))
            if origin in belief.facts and len(places) > 1:
                corrections.append(Literal(origin, False))
            elif not places and origin not in belief.unknown:
                corrections.append(Literal(origin))
        return corrections


def find_departures(changes: Sequence[Literal], before: State) -> Iterator[tuple[Fact, Fact]]:
    """Find the moves among a step's changes, for `SentStep.departures`.

    A move replaces a fact by one that differs in a single argument, and no other fact of that
    pattern held before.
    """
    removed = [fact for fact, holds in changes if not holds]
    added = [fact for fact, holds in changes if holds]
    for origin, target in itertools.product(removed, added):
        if origin.name != target.name:
            continue
        pairs = zip(origin.arguments, target.arguments, strict=True)
        pattern = Fact(origin.name, tuple(old if old == new else _PLACE for old, new in pairs))
        if pattern.arguments.count(_PLACE) == 1 and len(list(before.join([pattern], {}))) == 1:
            yield origin, pattern
