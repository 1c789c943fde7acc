"""Predicting by counts: what became of each thing at this place and at this time of day."""

from dataclasses import dataclass

import numpy as np

from ros_value_planner.scene_graph.routines.home_graph import OTHER, STAYS
from ros_value_planner.scene_graph.routines.timeline import (
    UNKNOWN,
    Array,
    Frames,
    Timeline,
    is_weekend,
)
from ros_value_planner.world.clock import DAY

SLOT_SECONDS = 600.0
_SLOTS = int(DAY / SLOT_SECONDS)


@dataclass(frozen=True)
class Smoothing:
    """How the table fills in from similar times."""

    # The standard deviation of the weights of nearby times of day.
    minutes: float = 10.0
    # The rate over the whole day counts as this many days.
    prior_days: float = 0.5
    # The weight of a weekday for a day at the weekend, and the reverse.
    other_days: float = 0.25


class TimeTable:
    """Counts of the next move, by thing, present place, time of day and kind of day."""

    def __init__(self, timeline: Timeline, times: Array, smoothing: Smoothing) -> None:
        """Count the scenes at `times`, which are one slot apart."""
        self._smoothing = smoothing
        self._things = np.arange(timeline.graph.thing_count)
        places = timeline.places(times)
        following = timeline.next_places(times)
        rows, things = np.nonzero(following != UNKNOWN)
        self._slots = _slots(times)
        counts = np.zeros((2, _SLOTS, len(self._things), OTHER + 1, STAYS + 1), np.float32)
        cells = is_weekend(times)[rows], self._slots[rows], things, places[rows, things]
        np.add.at(counts, (*cells, following[rows, things]), 1)
        all_day = counts.sum(axis=(0, 1))
        self._shares = _normalised(all_day.sum(axis=2) + 0.5)
        # The number of the place at which each thing spends most of its time.
        self.usual_places: Array = self._shares.argmax(axis=1)
        all_day[..., STAYS] += 1
        self._prior = smoothing.prior_days * _normalised(all_day)
        gaps = np.abs(np.arange(_SLOTS)[:, None] - np.arange(_SLOTS))
        minutes = np.minimum(gaps, _SLOTS - gaps) * SLOT_SECONDS / 60
        kernel = _normalised(np.exp(-0.5 * (minutes / smoothing.minutes) ** 2)).astype(np.float32)
        # Most cells are empty, so only the others are smoothed.
        columns = counts.reshape(2, _SLOTS, -1)
        used = columns.any(axis=(0, 1))
        smoothed = np.einsum("st,ktc->ksc", kernel, columns[..., used])
        columns[..., used] = smoothed + smoothing.other_days * smoothed[::-1]
        self._counts = counts

    def next_places(self, frames: Frames) -> Array:
        """Return the chance of each next place, and of STAYS, for each time and thing."""
        places = frames.values[:, : len(self._things)]
        times = frames.times[:, None]
        counts = self._counts[is_weekend(times), _slots(times), self._things, places]
        return _normalised(counts + self._prior[self._things, places])

    def places(self, frames: Frames) -> Array:
        """Return the share of time that each thing spends at each place, as sightings count it."""
        return np.broadcast_to(self._shares, (len(frames.times), *self._shares.shape))


def _slots(times: Array) -> Array:
    return np.asarray(np.rint(times % DAY / SLOT_SECONDS) % _SLOTS, dtype=int)


def _normalised(weights: Array) -> Array:
    normalised: Array = weights / weights.sum(axis=-1, keepdims=True)
    return normalised
