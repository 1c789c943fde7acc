"""One round of training: fit the table and a new network, and score both on the latest days."""

import itertools
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ros_value_planner.scene_graph.routines.history import Event, Span
from ros_value_planner.scene_graph.routines.home_graph import Edges, HomeGraph
from ros_value_planner.scene_graph.routines.predictor import Evaluation, Model, Predictor, Score
from ros_value_planner.scene_graph.routines.scoring import score_moves, share_found_first
from ros_value_planner.scene_graph.routines.time_table import SLOT_SECONDS, Smoothing, TimeTable
from ros_value_planner.scene_graph.routines.timeline import (
    HORIZON_SECONDS,
    Array,
    Frames,
    Timeline,
    random_lags,
    watched_times,
)
from ros_value_planner.world.clock import DAY

if TYPE_CHECKING:
    from ros_value_planner.scene_graph.routines.network import RoutineNetwork

# The latest part of the history is held out: this share of it, and at least one day.
_HELD_OUT_SHARE = 0.15
_SCENE_SPACING_SECONDS = 60.0
_STEPS_PER_SLICE = 5
_SCENES_PER_SLICE = 256
_SMOOTHINGS = tuple(
    Smoothing(minutes=minutes, prior_days=prior_days, other_days=other_days)
    for minutes, prior_days, other_days in itertools.product((10, 30, 90), (0.1, 1), (0.25, 1))
)


@dataclass(frozen=True)
class RoundPlan:
    """What a round trains on, and for how long. With no steps, it fits only the table."""

    # The round uses the history up to this time.
    until: float
    graph: HomeGraph
    steps: int
    edges: Edges = Edges.ALL
    seed: int = 0


@dataclass(frozen=True)
class Progress:
    """All that is needed to go on with a round after a restart, except the weights."""

    plan: RoundPlan
    steps_done: int = 0
    evaluation: Evaluation | None = None


class TrainingRound:
    """Does a round in short slices. It copies the history, so any thread may run it."""

    def __init__(
        self, progress: Progress, weights: bytes, events: Sequence[Event], spans: Sequence[Span]
    ) -> None:
        self.progress = progress
        self._network: RoutineNetwork | None = None
        # The result, which is None until the round has finished.
        self.predictor: Predictor | None = None
        self._plan = progress.plan
        self._weights = weights
        self._events = tuple(events)
        self._spans = [Span(began, min(ended, self._plan.until)) for began, ended in spans]
        self._slices = self._run()

    def work(self) -> None:
        """Do the next slice. Raise WeightsError if the given weights do not fit the plan."""
        next(self._slices, None)

    def weights(self) -> bytes:
        """Return the network's weights, or nothing if they are of no further use."""
        evaluation = self.progress.evaluation
        if self._network is None or (evaluation and not evaluation.uses_network):
            return b""
        return self._network.to_bytes()

    def _run(self) -> Iterator[None]:
        plan = self._plan
        timeline = Timeline.of(plan.graph, self._events)
        times = watched_times(self._spans, SLOT_SECONDS)
        yield
        if self._weights or (plan.steps and not self.progress.evaluation):
            # Importing torch takes seconds, so it waits until there is a network to run.
            from ros_value_planner.scene_graph.routines.network import RoutineNetwork

            self._network = RoutineNetwork(plan.graph, plan.edges, plan.seed)
            if self._weights:
                self._network.load_bytes(self._weights)
            yield
        evaluation = self.progress.evaluation or (yield from self._fit(timeline, times))
        table = TimeTable(timeline, times, evaluation.smoothing)
        self.progress = Progress(plan, plan.steps, evaluation)
        self.predictor = Predictor(timeline, evaluation, table, self._network)

    def _fit(self, timeline: Timeline, times: Array) -> Generator[None, None, Evaluation]:
        count = max(int(_HELD_OUT_SHARE * len(times)), int(DAY / SLOT_SECONDS))
        held_out = times[-min(count, len(times) // 2) :]
        # The answer for a scene looks ahead, and must not reach into the held-out days.
        last = held_out[0] - HORIZON_SECONDS
        scores = {}
        for smoothing in _SMOOTHINGS:
            table = TimeTable(timeline, times[times <= last], smoothing)
            yield
            scores[smoothing] = yield from _score(table, timeline, held_out, table.usual_places)
        best = max(scores, key=lambda smoothing: scores[smoothing].moves.f1)
        if self._network is None:
            return Evaluation(best, scores[best])
        scenes = watched_times(self._spans, _SCENE_SPACING_SECONDS)
        yield from self._train(self._network, timeline, scenes[scenes <= last])
        score = yield from _score(self._network, timeline, held_out, table.usual_places)
        return Evaluation(best, scores[best], score)

    def _train(self, network: "RoutineNetwork", timeline: Timeline, times: Array) -> Iterator[None]:
        from ros_value_planner.scene_graph.routines.training import Trainer

        plan = self._plan
        trainer = Trainer(network, timeline, times, plan.steps, plan.seed)
        for first in range(self.progress.steps_done, plan.steps, _STEPS_PER_SLICE):
            steps = range(first, min(first + _STEPS_PER_SLICE, plan.steps))
            trainer.train(steps)
            self.progress = Progress(plan, steps.stop)
            yield


def _score(
    model: Model, timeline: Timeline, times: Array, usual_places: Array
) -> Generator[None, None, Score]:
    """Score the moves with all things in sight, and the places with some out of sight."""
    lags = random_lags(np.random.default_rng(0), len(times), timeline.graph.thing_count)
    next_places = yield from _predict(model.next_places, timeline, times, np.zeros_like(lags))
    guessed = yield from _predict(model.places, timeline, times, lags)
    places = timeline.places(times)
    moves = score_moves(next_places, places, timeline.next_places(times), usual_places)
    return Score(moves, share_found_first(guessed[lags > 0], places[lags > 0]))


def _predict(
    predict: Callable[[Frames], Array], timeline: Timeline, times: Array, lags: Array
) -> Generator[None, None, Array]:
    parts = []
    for first in range(0, len(times), _SCENES_PER_SLICE):
        part = slice(first, first + _SCENES_PER_SLICE)
        parts.append(predict(timeline.frames(times[part], lags[part])))
        yield
    return np.concatenate(parts)
