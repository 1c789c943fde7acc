"""Predicting where things are and where they go, with whatever has done best on recent days."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ros_value_planner.scene_graph.routines.changes import fact_at
from ros_value_planner.scene_graph.routines.history import Event
from ros_value_planner.scene_graph.routines.scoring import MoveScore, likeliest_moves
from ros_value_planner.scene_graph.routines.time_table import Smoothing, TimeTable
from ros_value_planner.scene_graph.routines.timeline import Array, Frames, Timeline
from ros_value_planner.world.facts import Fact


class Model(Protocol):
    """The table or the network. Each array has a row per time and a column per thing."""

    def places(self, frames: Frames) -> Array: ...

    def next_places(self, frames: Frames) -> Array: ...


class Score(NamedTuple):
    """How well a model has predicted the most recent days, which it was not trained on."""

    moves: MoveScore
    found_first: float


@dataclass(frozen=True)
class Evaluation:
    """The result of a round of training. The network has no score while the history is short."""

    smoothing: Smoothing
    table: Score
    network: Score | None = None

    @property
    def network_predicts_moves(self) -> bool:
        return self.network is not None and self.network.moves.f1 > self.table.moves.f1

    @property
    def network_predicts_places(self) -> bool:
        return self.network is not None and self.network.found_first > self.table.found_first

    @property
    def uses_network(self) -> bool:
        return self.network_predicts_moves or self.network_predicts_places

    def __str__(self) -> str:
        if self.network is None:
            return "counts predict moves and places, as there is too little history for the network"
        movers = "the network" if self.network_predicts_moves else "counts"
        finders = "the network" if self.network_predicts_places else "counts"
        return (
            f"moves are predicted by {movers} (F1: network {self.network.moves.f1:.2f}, "
            f"counts {self.table.moves.f1:.2f}), and places by {finders} (right at first: "
            f"network {self.network.found_first:.0%}, counts {self.table.found_first:.0%})"
        )


class Move(NamedTuple):
    """Someone will probably move a thing within the next 30 minutes."""

    thing: str
    place: str
    chance: float
    # Whether the thing leaves its usual place, so surely that it may be brought.
    is_need: bool


class Predictor:
    """Follows the history, and answers from the table or the network."""

    def __init__(
        self, timeline: Timeline, evaluation: Evaluation, table: TimeTable, network: Model | None
    ) -> None:
        self.evaluation = evaluation
        self._timeline = timeline
        self._table = table
        self._network = network

    def follow(self, events: Sequence[Event]) -> None:
        """Take note of what has happened since the last call."""
        self._timeline = self._timeline.extended(events)

    def moves(self, time: float) -> list[Move]:
        """Return the moves that are expected in the 30 minutes after this time of the history."""
        if self.evaluation.network_predicts_moves:
            return self.network_moves(time)
        return self.table_moves(time)

    def table_moves(self, time: float) -> list[Move]:
        return self._moves_by(self._table, self.evaluation.table.moves, time)

    def network_moves(self, time: float) -> list[Move]:
        if not (self._network and self.evaluation.network):
            return []
        return self._moves_by(self._network, self.evaluation.network.moves, time)

    def _moves_by(self, model: Model, score: MoveScore, time: float) -> list[Move]:
        """Return the moves that reach this model's threshold."""
        graph = self._timeline.graph
        frames = self._timeline.frames(np.array([time]))
        places = frames.values[0, : graph.thing_count]
        destinations, chances = likeliest_moves(model.next_places(frames)[0], places)
        is_need = (chances >= score.need_threshold) & (places == self._table.usual_places)
        return [
            Move(graph.things[i], graph.values[i][to], float(chances[i]), bool(is_need[i]))
            for i in np.flatnonzero(chances >= score.move_threshold)
            if (to := destinations[i]) < len(graph.values[i])
        ]

    def places(self, time: float, unseen: Mapping[str, float]) -> dict[Fact, float]:
        """Return the chance of each usual place, for things that were last seen so long ago.

        A thing is left out if the network cannot do better for it than the counts of sightings.
        """
        graph = self._timeline.graph
        known = [(number, thing) for number, thing in enumerate(graph.things) if thing in unseen]
        if not (known and self._network and self.evaluation.network_predicts_places):
            return {}
        lags = np.array([[unseen.get(thing, 0.0) for thing in graph.things]])
        chances = self._network.places(self._timeline.frames(np.array([time]), lags))[0]
        return {
            fact_at(thing, place): float(chances[number, value])
            for number, thing in known
            for value, place in enumerate(graph.values[number])
        }
