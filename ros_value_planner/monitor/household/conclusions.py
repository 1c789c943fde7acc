"""Drawing preferences from the evidence: what is unwanted, what is liked, and where things go."""

import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ros_value_planner.monitor.household.evidence import Evidence, Lessons, Reaction, Statement
from ros_value_planner.monitor.household.induction import Explanation, Induction
from ros_value_planner.monitor.household.wording import Wording, date_text, evidence_text
from ros_value_planner.world.clock import DAY, clock_text
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.values.preferences import Preference, WorkScope

# Without a "never", a preference lapses after this time, multiplied by the square of the number of
# its objections. A single undoing may have had another reason, so it lapses within the day.
_LIFETIME = 7 * DAY
_LIFETIME_OF_ONE_UNDOING = 6 * 3600.0
_MOVES_FOR_A_PLACE = 2
_FACTOR_PER_LIKING = 1.6
_MAX_FACTOR = 4.0
# Each sort of work that is liked raises the weight of its dimension by this factor. Each that is
# refused for good, after the first, lowers it.
_WEIGHT_STEP = 1.15
_MAX_WEIGHT_STEPS = 3
# Liking or approving work takes back the objections to it from about this time of day.
_SAME_TIME_SECONDS = 5400.0


class Conclusion(NamedTuple):
    """A preference, with all that it was drawn from."""

    preference: Preference
    reactions: tuple[Evidence, ...] = ()
    statement: Statement | None = None
    # If the preference was induced from objections, this is how.
    explanation: Explanation | None = None
    # For a preference about a place, the fact that says that its thing is there.
    place: Fact | None = None
    lapses_at: float = math.inf


@dataclass(frozen=True)
class Concluder:
    """Draws the conclusions at the time `now`. `may_be_kept` says whether a place is safe."""

    lessons: Lessons
    accepted: Sequence[Evidence]
    wording: Wording
    may_be_kept: Callable[[Fact], bool]
    now: float

    @property
    def induction(self) -> Induction:
        reactions = self.lessons.reactions
        welcomed = (
            each for each in reactions if each.reaction in (Reaction.MORE, Reaction.APPROVED)
        )
        return Induction([*self.accepted, *welcomed], self.lessons.denied, self.now)

    def conclusions(self) -> list[Conclusion]:
        places = list(self._places())
        explained = {each for conclusion in places for each in conclusion.reactions}
        objections = [each for each in self._standing_objections() if each not in explained]
        found = [*places, *self._stated(objections), *self._induced(objections), *self._likings()]
        return [*found, *self._weights()]

    def _standing_objections(self) -> Iterator[Evidence]:
        reactions = self.lessons.reactions
        for index, each in enumerate(reactions):
            later = reactions[index + 1 :]
            if each.reaction.is_objection and not any(_takes_back(new, each) for new in later):
                yield each

    def _stated(self, objections: Sequence[Evidence]) -> Iterator[Conclusion]:
        for statement in self.lessons.statements:
            scope = statement.scope
            says = f"I do not {self.wording.work(scope)}"
            evidence = f"I was told so on {date_text(statement.time)}"
            covered = tuple(each for each in objections if scope.covers(each.occasion))
            yield Conclusion(_preference(scope, 0.0, says, evidence), covered, statement)

    def _induced(self, objections: Sequence[Evidence]) -> Iterator[Conclusion]:
        scopes = [statement.scope for statement in self.lessons.statements]
        unexplained = [e for e in objections if not any(s.covers(e.occasion) for s in scopes)]
        for explanation in self.induction.explain(unexplained):
            lapses_at = _lapses_at(explanation.objections)
            if lapses_at <= self.now:
                continue
            says = f"I do not {self.wording.work(explanation.scope)}"
            evidence = evidence_text(explanation.objections)
            if math.isfinite(lapses_at):
                is_soon = lapses_at - self.now < DAY
                when = f"after {clock_text(lapses_at)}" if is_soon else f"on {date_text(lapses_at)}"
                evidence += f"; I will try again {when}"
            preference = _preference(explanation.scope, 0.0, says, evidence)
            yield Conclusion(preference, explanation.objections, None, explanation, None, lapses_at)

    def _places(self) -> Iterator[Conclusion]:
        """A thing belongs where people have lately put it twice. Two things settle their kind."""
        by_kind = defaultdict(list)
        for each in self.lessons.reactions:
            if each.place:
                by_kind[each.occasion.kind].append(each)
        for kind, moves in by_kind.items():
            things = list(dict.fromkeys(each.occasion.thing for each in moves))
            whole_kind = _latest_run(moves)
            if len({each.occasion.thing for each in whole_kind}) > 1:
                runs = {kind: whole_kind}
            else:
                runs = {t: _latest_run([e for e in moves if e.occasion.thing == t]) for t in things}
            for name, run in runs.items():
                place = run[-1].place
                if place and len(run) >= _MOVES_FOR_A_PLACE and self.may_be_kept(place):
                    holder = place.arguments[-1]
                    says = f"I keep {self.wording.thing(name)} at {holder}"
                    preference = _preference(WorkScope(thing=name), 1.0, says, evidence_text(run))
                    yield Conclusion(replace(preference, place=holder), tuple(run), place=place)

    def _likings(self) -> Iterator[Conclusion]:
        liked = defaultdict(list)
        for each in self.lessons.reactions:
            work = each.occasion
            scope = WorkScope(rule=work.rule, thing=work.kind, recipient=work.recipient)
            if each.reaction is Reaction.MORE:
                liked[scope].append(each)
            elif each.reaction is Reaction.NEVER:
                liked.pop(scope, None)
        for scope, likings in liked.items():
            factor = min(_FACTOR_PER_LIKING ** len(likings), _MAX_FACTOR)
            says = f"I am keener to {self.wording.work(scope)}"
            preference = _preference(scope, factor, says, evidence_text(likings))
            yield Conclusion(preference, tuple(likings))

    def _weights(self) -> Iterator[Conclusion]:
        """Opinions on several sorts of work in one dimension are evidence about its weight."""
        by_dimension = defaultdict(list)
        for each in self.lessons.reactions:
            dimension = each.occasion.dimension
            is_new = each.time > self.lessons.reset_dimensions.get(dimension, -math.inf)
            if is_new and each.reaction in (Reaction.MORE, Reaction.NEVER):
                by_dimension[dimension, each.occasion.recipient].append(each)
        for (dimension, recipient), opinions in by_dimension.items():
            latest = {each.occasion.rule: each.reaction for each in opinions}.values()
            liked = sum(reaction is Reaction.MORE for reaction in latest)
            steps = liked - max(len(latest) - liked - 1, 0)
            if steps and (meaning := self.wording.values.dimensions.get(dimension)):
                factor = _WEIGHT_STEP ** max(-_MAX_WEIGHT_STEPS, min(steps, _MAX_WEIGHT_STEPS))
                says = f"I give {'more' if steps > 0 else 'less'} weight to {meaning}"
                says += f" for {recipient}" if recipient else ""
                scope = WorkScope(dimension=dimension, recipient=recipient)
                yield Conclusion(_preference(scope, factor, says, evidence_text(opinions)))


def _preference(scope: WorkScope, factor: float, says: str, evidence: str) -> Preference:
    """Make a preference whose short id stays the same for as long as its scope does."""
    fields = [str(value) for value in vars(scope).values()]
    checksum = zlib.crc32(repr((fields, factor == 0)).encode())
    return Preference(f"{checksum:08x}"[:5], scope, factor, says=says, evidence=evidence)


def _latest_run(moves: Sequence[Evidence]) -> list[Evidence]:
    """Return the latest moves that all ended at the same place."""
    run: list[Evidence] = []
    for each in reversed(moves):
        if run and _holder(each) != _holder(run[0]):
            break
        run.insert(0, each)
    return run


def _holder(move: Evidence) -> str:
    return move.place.arguments[-1] if move.place else ""


def _takes_back(later: Evidence, objection: Evidence) -> bool:
    if later.reaction not in (Reaction.MORE, Reaction.APPROVED):
        return False
    new, old = later.occasion, objection.occasion
    gap = abs(new.time_of_day - old.time_of_day)
    is_same_work = (new.rule, new.kind, new.recipient) == (old.rule, old.kind, old.recipient)
    return is_same_work and min(gap, DAY - gap) <= _SAME_TIME_SECONDS


def _lapses_at(objections: Sequence[Evidence]) -> float:
    reactions = [each.reaction for each in objections]
    if Reaction.NEVER in reactions:
        return math.inf
    latest = max(each.time for each in objections)
    if reactions == [Reaction.UNDONE]:
        return latest + _LIFETIME_OF_ONE_UNDOING
    return latest + _LIFETIME * len(objections) ** 2
