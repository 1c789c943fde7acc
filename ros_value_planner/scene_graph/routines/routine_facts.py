"""Keeping the belief's facts about things that are in use or needed up to date."""

import math
from collections.abc import Callable

from ros_value_planner.messages.observations import Observation
from ros_value_planner.scene_graph.routines.changes import Change, ChangeFinder, place_of
from ros_value_planner.scene_graph.routines.in_use import ThingsInUse
from ros_value_planner.scene_graph.routines.learner import RoutineLearner
from ros_value_planner.scene_graph.routines.needed import NeededThings
from ros_value_planner.scene_graph.routines.people import People
from ros_value_planner.scene_graph.routines.predictor import Move
from ros_value_planner.world.day.day_file import BEING_USED, NEEDED_ON
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.search_places import SearchPlaces
from ros_value_planner.world.state import State

ROUTINES_SOURCE = "the household's routines"
_PREDICTION_SECONDS = 300.0


class RoutineFacts:
    """Follows the belief, and works out what is in use, what is needed and where lost things are.

    With no learner, it keeps no history and knows only what is in use.
    """

    def __init__(
        self, people: People, spots: SearchPlaces, learner: RoutineLearner | None = None
    ) -> None:
        self._words = people.words
        self._spots = spots
        self._learner = learner
        self._finder = ChangeFinder(people.words, spots)
        self._in_use = ThingsInUse(people)
        self._needed = NeededThings(people)
        # The facts that this has put into the belief. It never retracts what others have said.
        self._asserted: set[Fact] = set()
        # The first belief, which waits here until the time of day is known.
        self._unrecorded: list[Change] = []
        self._predicted_at = -math.inf

    def start(self, belief: State, source_of: Callable[[str], str], now: float) -> None:
        """Take the first belief. A thing that was in use or needed before a restart stays so."""
        own = (fact for fact in belief.facts if fact.name in (BEING_USED, NEEDED_ON))
        self._asserted = {fact for fact in own if source_of(str(fact)) == ROUTINES_SOURCE}
        self._finder = ChangeFinder(self._words, self._spots)
        known = self._finder.update(belief, now)
        for change in known:
            if not change.attribute and Fact(BEING_USED, (change.subject,)) in self._asserted:
                self._in_use.begin(change.subject, change.value, belief, now)
        if self._learner is None:
            return
        for fact in self._asserted:
            if fact.name == NEEDED_ON:
                place = place_of(Fact(self._words.on_top, fact.arguments))
                self._needed.begin(fact.arguments[0], place, now)
        holding = {(change.subject, change.attribute) for change in known}
        ended = (key for key in self._learner.history.states() if key not in holding)
        self._unrecorded = [*known, *(Change(subject, state, "") for subject, state in ended)]

    def changes(self, belief: State, moment: Moment, now: float) -> Observation:
        """Take note of the belief, and return what must change in it."""
        changes = self._finder.update(belief, now)
        self._in_use.note_changes(changes, belief, now)
        self._needed.note_changes(changes)
        in_use = self._in_use.things(belief, now)
        if self._learner:
            self._learner.record([*self._unrecorded, *changes], moment)
            self._unrecorded = []
            self._needed.note_moves(self._new_moves(self._learner), in_use, belief, now)
        wanted = {Fact(BEING_USED, (thing,)) for thing in in_use} | self._needed.facts(belief, now)
        return Observation(now, literals=self._news(wanted, belief), source=ROUTINES_SOURCE)

    def likely_places(self, belief: State, now: float) -> dict[Fact, float]:
        """Return the network's chance for each usual place of each missing thing."""
        if not (self._learner and (predictor := self._learner.predictor)):
            return {}
        history = self._learner.history
        unseen = {}
        for thing in self._spots.missing(belief):
            lost_for = max(now - self._finder.lost_at.get(thing, -math.inf), 1.0)
            if math.isfinite(lag := min(lost_for, history.seconds_since_move(thing))):
                unseen[thing] = lag
        return predictor.places(history.now, unseen)

    def _new_moves(self, learner: RoutineLearner) -> list[Move]:
        """Predict the next moves, unless that was done a short while ago."""
        time = learner.history.now
        if time < self._predicted_at + _PREDICTION_SECONDS or not (predictor := learner.predictor):
            return []
        self._predicted_at = time
        return predictor.moves(time)

    def _news(self, wanted: set[Fact], belief: State) -> tuple[Literal, ...]:
        domain = belief.domain
        added = {
            fact
            for fact in wanted - self._asserted - belief.facts
            if fact.name not in domain.changeable | domain.derived
            and not domain.find_error(fact, belief.universe.types)
        }
        ended = (self._asserted - wanted) & belief.facts
        self._asserted = (self._asserted & wanted) | added
        return tuple(Literal(fact, fact in added) for fact in sorted(added | ended))
