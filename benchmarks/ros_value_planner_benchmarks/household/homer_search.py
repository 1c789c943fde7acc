"""Times the search for a thing in a home of HOMER+, with each way of ranking the places."""

from collections.abc import Mapping

from ros_value_planner.scene_graph.memory.object_locator import ObjectLocator, Sightings
from ros_value_planner.world.facts import Fact
from ros_value_planner_benchmarks.household.homer_days import Furniture
from ros_value_planner_benchmarks.household.homer_scenes import Scenes

COUNTS = "counts"
NETWORK = "network"
LAST_SEEN_THEN_COUNTS = "last seen, then counts"
LAST_SEEN_THEN_NETWORK = "last seen, then network"
PERFECT = "perfect knowledge"

# The product sees a whole room at once. The number of places is for a robot that must go to each.
SECONDS = "seconds"
PLACES = "places tried"

# HOMER+ has no distances. As in the bundled home, each room is this far from a hall, in which the
# robot starts. Opening a container and closing it again takes as long as in the bundled domain.
_HALL_SECONDS = 12.0
_CONTAINER_SECONDS = 16.0


class Searches:
    """Asks the product's locator, and then looks where the chance per second is highest."""

    def __init__(self, scenes: Scenes, sightings: Sightings) -> None:
        self._scenes = scenes
        self._belief = scenes.with_places({})
        self._locator = ObjectLocator(scenes.spots, sightings, self._belief)
        self._pieces = {piece.name: piece for piece in scenes.places}

    def costs(
        self, thing: str, place: Furniture, last_seen: Furniture, predicted: Mapping[Fact, float]
    ) -> dict[str, dict[str, float]]:
        """Return, for each measure, what it costs each arm to find the thing at `place`."""
        counts = self._chances(thing, {})
        network = self._chances(thing, predicted)
        arms = {
            COUNTS: (counts, None),
            NETWORK: (network, None),
            LAST_SEEN_THEN_COUNTS: (counts, last_seen),
            LAST_SEEN_THEN_NETWORK: (network, last_seen),
            PERFECT: (counts, place),
        }
        return {
            measure: {arm: cost(chances, place, first) for arm, (chances, first) in arms.items()}
            for measure, cost in ((SECONDS, self._seconds), (PLACES, _places_tried))
        }

    def _chances(self, thing: str, predicted: Mapping[Fact, float]) -> dict[Furniture, float]:
        guesses = self._locator.rank_places(thing, self._belief, {}, 0.0, predicted)
        return {self._pieces[guess.place.arguments[1]]: guess.chance for guess in guesses}

    def _seconds(
        self, chances: Mapping[Furniture, float], place: Furniture, first: Furniture | None
    ) -> float:
        left = {place: 0.0, **chances}
        room = ""
        seconds = 0.0
        while place in left:
            look = first or self._best_look(left, room)
            first = None
            seconds += self._travel_seconds(room, look.room)
            room = look.room
            # The robot sees all surfaces as it enters, and opens nothing if the thing is on one.
            left = {piece: chance for piece, chance in left.items() if not self._shows(room, piece)}
            if place in left and look in self._scenes.containers:
                seconds += _CONTAINER_SECONDS
                left.pop(look, None)
        return seconds

    def _best_look(self, chances: Mapping[Furniture, float], room: str) -> Furniture:
        in_the_open = dict.fromkeys((piece.room for piece in chances), 0.0)
        for piece, chance in chances.items():
            if piece not in self._scenes.containers:
                in_the_open[piece.room] += chance

        def chance_per_second(piece: Furniture) -> float:
            chance = in_the_open[piece.room]
            seconds = self._travel_seconds(room, piece.room)
            if piece in self._scenes.containers:
                chance += chances[piece]
                seconds += _CONTAINER_SECONDS
            return chance / max(seconds, 1.0)

        return max(chances, key=chance_per_second)

    def _shows(self, room: str, piece: Furniture) -> bool:
        return piece.room == room and piece not in self._scenes.containers

    def _travel_seconds(self, start: str, end: str) -> float:
        if start == end:
            return 0.0
        return 2 * _HALL_SECONDS if start else _HALL_SECONDS


def _places_tried(
    chances: Mapping[Furniture, float], place: Furniture, first: Furniture | None
) -> float:
    order = dict.fromkeys(filter(None, [first, *chances, place]))
    return list(order).index(place) + 1
