"""The nodes of the routine network's graph, and the values that each may have."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property

from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.scene_graph.routines.changes import PLACE, holder_of
from ros_value_planner.scene_graph.routines.history import Event

# Only the most common values of an attribute are told apart, such as a thing's eight usual places.
VALUES = 8
# The number of every other value, and of one that is not known.
OTHER = VALUES
# As a thing's next place, this number says that the thing stays where it is.
STAYS = VALUES + 1
# These bound the size of the network. In a larger home, what changes most is kept.
_MAX_THINGS = 96
_MAX_NODES = 160

# An object, and one of its attributes.
Track = tuple[str, str]


class WeightsError(ValuePlannerError):
    """Stored weights are not those of a network for this graph."""


class Edges(StrEnum):
    """The edges along which the network passes messages. The benchmark leaves some out."""

    NONE = auto()
    # Each node is joined to what it is on or in.
    SCENE = auto()
    # Each pair of nodes also has an edge whose weight is learnt.
    ALL = auto()


@dataclass(frozen=True)
class HomeGraph:
    """The part of a home that takes part in its routines.

    The first tracks are the places of the nodes, in the same order. The others are their states.
    """

    # The things that people have moved come first. Furniture, people and rooms follow.
    nodes: tuple[str, ...] = ()
    thing_count: int = 0
    tracks: tuple[Track, ...] = ()
    # The usual values of each track. A value's number is its position here.
    values: tuple[tuple[str, ...], ...] = ()

    @property
    def things(self) -> tuple[str, ...]:
        return self.nodes[: self.thing_count]

    @cached_property
    def node_numbers(self) -> dict[str, int]:
        return {node: number for number, node in enumerate(self.nodes)}

    @cached_property
    def track_numbers(self) -> dict[Track, int]:
        return {track: number for number, track in enumerate(self.tracks)}

    def value_number(self, track: int, value: str) -> int:
        values = self.values[track]
        return values.index(value) if value in values else OTHER

    @classmethod
    def of(cls, events: Sequence[Event]) -> "HomeGraph":
        """Return the graph of all that has changed in these events, and of what holds it."""
        counts: dict[Track, Counter[str]] = defaultdict(Counter)
        for event in events:
            counts[event.subject, event.attribute][event.value] += 1
        usual = {
            track: tuple(sorted(value for value, _ in seen.most_common(VALUES)))
            for track, seen in counts.items()
        }
        moves = Counter(event.subject for event in events if event.is_by_person)
        things = {thing for thing, _ in moves.most_common(_MAX_THINGS)}
        activity = Counter({track: seen.total() for track, seen in counts.items() if len(seen) > 1})
        changing = [track for track, _ in activity.most_common(_MAX_NODES)]
        names = [*sorted(things), *(subject for subject, _ in changing)]
        # Add the furniture of the things, and then the rooms of the furniture.
        for _ in range(2):
            names += [holder_of(place) for name in names for place in usual.get((name, PLACE), ())]
        nodes = tuple(dict.fromkeys(filter(None, names)))[:_MAX_NODES]
        states = sorted(track for track in changing if track[1] != PLACE and track[0] in nodes)
        tracks = (*((node, PLACE) for node in nodes), *states)
        return cls(nodes, len(things), tracks, tuple(usual.get(track, ()) for track in tracks))
