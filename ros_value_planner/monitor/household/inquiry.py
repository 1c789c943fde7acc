"""Choosing the one question whose answer would settle most about what the household wants."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ros_value_planner.monitor.household.conclusions import Concluder
from ros_value_planner.monitor.household.evidence import Reaction
from ros_value_planner.monitor.household.induction import Explanation, hours_around
from ros_value_planner.world.values.preferences import Occasion, Preference, WorkScope

# A question must be expected to settle about this many sorts of work, or pieces of it.
_WORTH_ASKING = 0.7


class Inquiry(NamedTuple):
    """A question about a sort of work. With yes, the work in `unwanted` is not done."""

    text: str
    # The work that the question names. Its factor is what a yes would give that work.
    asked: Preference
    unwanted: WorkScope
    worth: float

    @property
    def widens(self) -> bool:
        return self.asked.factor == 0


def best_inquiry(
    concluder: Concluder, explanation: Explanation, open_work: Sequence[Occasion]
) -> Inquiry | None:
    """Return the best question about this explanation, or None if none is worth a person's time."""
    found = [*_narrowing(concluder, explanation), *_widening(concluder, explanation, open_work)]
    new = (each for each in found if each.asked.scope not in concluder.lessons.asked)
    best = max(new, key=lambda each: each.worth, default=None)
    return best if best and best.worth >= _WORTH_ASKING else None


def _narrowing(concluder: Concluder, explanation: Explanation) -> Iterator[Inquiry]:
    """A "never" may have been meant only for those hours, if the work was welcome at others."""
    scope = explanation.scope
    objections = explanation.objections
    if scope.start != scope.end or all(e.reaction is not Reaction.NEVER for e in objections):
        return
    start, end = hours_around(objections[-1].occasion, [each.occasion for each in objections])
    narrow = replace(scope, start=start, end=end)
    if start == end or not all(narrow.covers(each.occasion) for each in objections):
        return
    rest = replace(scope, start=end, end=start)
    given_up = sum(rest.covers(each.occasion) for each in concluder.accepted)
    text = f"May I still {concluder.wording.work(rest)}?"
    yield Inquiry(text, Preference(scope=rest, says=text), narrow, worth=given_up)


def _widening(
    concluder: Concluder, explanation: Explanation, open_work: Sequence[Occasion]
) -> Iterator[Inquiry]:
    """A wider reading is worth asking about if it is likely, and would rule out much open work."""
    objection = explanation.objections[-1].occasion
    # The open work is judged as if it came at the time of the objection.
    timed = (
        replace(each, time_of_day=objection.time_of_day, is_weekend=objection.is_weekend)
        for each in open_work
    )
    undecided = [each for each in timed if not explanation.scope.covers(each)]
    for rival in concluder.induction.rivals(explanation):
        if rival.scope.includes(explanation.scope):
            sorts = {(each.rule, each.kind) for each in undecided if rival.scope.covers(each)}
            chance = 1 / (1 + math.exp(min(rival.cost - explanation.cost, 50)))
            text = f"Would you rather I did not {concluder.wording.work(rival.scope)}?"
            asked = Preference(scope=rival.scope, factor=0.0, says=text)
            yield Inquiry(text, asked, rival.scope, worth=chance * len(sorts))
