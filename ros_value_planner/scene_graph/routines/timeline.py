"""The history as arrays, from which the scene at any time is read quickly."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ros_value_planner.scene_graph.routines.changes import PLACE, holder_of
from ros_value_planner.scene_graph.routines.history import Event, Span
from ros_value_planner.scene_graph.routines.home_graph import OTHER, STAYS, HomeGraph
from ros_value_planner.world.clock import DAY

Array = NDArray[Any]

# A move is predicted this far ahead.
HORIZON_SECONDS = 1800.0
# The answer for a thing that the robot has moved first, so that nobody knows what people would do.
UNKNOWN = -1
# A household's day is taken to begin at this time, when most people are asleep.
_DAY_BEGINS = 4 * 3600.0
# An event's key is its time plus this much for each track, so one sorted array holds all tracks.
_TRACK_SECONDS = 1e12
_SATURDAY = 5
# The shortest and the longest time for which training and scoring hide a thing.
_LAG_SECONDS = 300.0, 8 * 3600.0


class Frames(NamedTuple):
    """Scenes at several times. Each array but `times` has a row per time and a column per track."""

    times: Array
    values: Array
    earlier_values: Array
    # The seconds since the value changed, and the number of its changes on that day.
    ages: Array
    changes_today: Array
    # The seconds since the track was last seen. All else in the frame is as it was then.
    lags: Array
    # The node that each node is on or in. This is the number of nodes if there is none.
    parents: Array


@dataclass(frozen=True)
class Timeline:
    """The events that concern a graph, sorted by track and time. It never changes."""

    graph: HomeGraph
    keys: Array
    # For each event: the value, the parent that it gives, and whether a person caused it.
    rows: Array

    @classmethod
    def of(cls, graph: HomeGraph, events: Sequence[Event]) -> "Timeline":
        # Each track begins and ends with an event that says nothing, so no search leaves its track.
        starts = np.arange(len(graph.tracks)) * _TRACK_SECONDS
        keys = np.stack([starts, starts + _TRACK_SECONDS - 1], axis=1).ravel()
        rows = np.tile([OTHER, len(graph.nodes), False], (len(keys), 1))
        return cls(graph, keys, rows).extended(events)

    def extended(self, events: Sequence[Event]) -> "Timeline":
        """Return this timeline with later events added."""
        graph = self.graph
        keys = []
        rows = []
        for time, subject, attribute, value, is_by_person in events:
            if (track := graph.track_numbers.get((subject, attribute))) is not None:
                holder = holder_of(value) if attribute == PLACE else ""
                parent = graph.node_numbers.get(holder, len(graph.nodes))
                keys.append(track * _TRACK_SECONDS + time)
                rows.append((graph.value_number(track, value), parent, is_by_person))
        if not keys:
            return self
        all_keys = np.concatenate([self.keys, keys])
        order = np.argsort(all_keys, kind="stable")
        return Timeline(graph, all_keys[order], np.concatenate([self.rows, rows])[order])

    def frames(self, times: Array, thing_lags: Array | None = None) -> Frames:
        """Return the scenes at these times, with each thing as it was `thing_lags` earlier."""
        lags = np.zeros((len(times), len(self.graph.tracks)))
        if thing_lags is not None:
            lags[:, : self.graph.thing_count] = thing_lags
        keys, latest = self._latest(times[:, None] - lags)
        mornings = times - (times - _DAY_BEGINS) % DAY
        _, at_morning = self._latest(np.broadcast_to(mornings[:, None], lags.shape))
        has_earlier = self.keys[latest] % _TRACK_SECONDS > 0
        return Frames(
            times=times,
            values=self.rows[latest, 0],
            earlier_values=self.rows[latest - has_earlier, 0],
            ages=keys - self.keys[latest],
            changes_today=np.maximum(self._counts[latest] - self._counts[at_morning], 0),
            lags=lags,
            parents=self.rows[latest[:, : len(self.graph.nodes)], 1],
        )

    def places(self, times: Array) -> Array:
        """Return the number of each thing's place at each time."""
        _, latest = self._latest(self._for_each_thing(times))
        return np.asarray(self.rows[latest, 0])

    def next_places(self, times: Array) -> Array:
        """Return where a person moves each thing next within the horizon, or STAYS or UNKNOWN."""
        keys, latest = self._latest(self._for_each_thing(times))
        following = self.rows[latest + 1]
        places = np.where(following[..., 2], following[..., 0], UNKNOWN)
        return np.where(self.keys[latest + 1] - keys <= HORIZON_SECONDS, places, STAYS)

    @cached_property
    def _counts(self) -> Array:
        """The running count of events. Of a thing's moves, only those by people are counted."""
        is_of_thing = self.keys < self.graph.thing_count * _TRACK_SECONDS
        return np.cumsum(np.where(is_of_thing, self.rows[:, 2], 1))

    def _for_each_thing(self, times: Array) -> Array:
        return np.broadcast_to(times[:, None], (len(times), self.graph.thing_count))

    def _latest(self, times: Array) -> tuple[Array, Array]:
        """Given a time for each track, return its key and the position of its latest event."""
        keys = times + np.arange(times.shape[1]) * _TRACK_SECONDS
        return keys, np.searchsorted(self.keys, keys, side="right") - 1


def watched_times(spans: Sequence[Span], step: float, since: float = 0.0) -> Array:
    """Return the multiples of `step` at which the robot was watching, and for a horizon after."""
    ranges = [
        np.arange(np.ceil(max(began, since) / step) * step, ended - HORIZON_SECONDS, step)
        for began, ended in spans
    ]
    return np.concatenate([np.empty(0), *ranges])


def is_weekend(times: Array) -> Array:
    """Return 1 for each time of the history that is on a Saturday or Sunday, and otherwise 0."""
    weekdays = (times // DAY - 1).astype(int) % 7
    return np.asarray(weekdays >= _SATURDAY, dtype=int)


def random_lags(random: np.random.Generator, scenes: int, things: int) -> Array:
    """Draw the time for which each thing is out of sight. In half of the scenes, all things are."""
    shortest, longest = np.log(_LAG_SECONDS)
    seconds = np.exp(random.uniform(shortest, longest, (scenes, 1)))
    is_hidden = random.random((scenes, things)) < 2 * random.random((scenes, 1))
    lags: Array = seconds * is_hidden
    return lags
