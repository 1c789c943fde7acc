"""Keeping the belief's facts about things that are in use up to date."""

from collections.abc import Callable

from ros_value_planner.messages.observations import Observation
from ros_value_planner.scene_graph.routines.changes import ChangeFinder
from ros_value_planner.scene_graph.routines.in_use import ThingsInUse
from ros_value_planner.scene_graph.routines.people import People
from ros_value_planner.world.day.day_file import BEING_USED, NEEDED_ON
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.search_places import SearchPlaces
from ros_value_planner.world.state import State

ROUTINES_SOURCE = "the household's routines"


class RoutineFacts:
    """Follows the belief, and works out which things are in use."""

    def __init__(self, people: People, spots: SearchPlaces) -> None:
        self._finder = ChangeFinder(people.words, spots)
        self._in_use = ThingsInUse(people)
        # The facts that this has put into the belief. It never retracts what others have said.
        self._asserted: set[Fact] = set()

    def start(self, belief: State, source_of: Callable[[str], str], now: float) -> None:
        """Take the first belief. A thing that was in use before a restart stays in use."""
        own = (fact for fact in belief.facts if fact.name in (BEING_USED, NEEDED_ON))
        self._asserted = {fact for fact in own if source_of(str(fact)) == ROUTINES_SOURCE}
        for change in self._finder.update(belief, now):
            if not change.attribute and Fact(BEING_USED, (change.subject,)) in self._asserted:
                self._in_use.begin(change.subject, change.value, belief, now)

    def changes(self, belief: State, now: float) -> Observation:
        """Take note of the belief, and return what must change in it."""
        self._in_use.note_changes(self._finder.update(belief, now), belief, now)
        wanted = {Fact(BEING_USED, (thing,)) for thing in self._in_use.things(belief, now)}
        return Observation(now, literals=self._news(wanted, belief), source=ROUTINES_SOURCE)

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
