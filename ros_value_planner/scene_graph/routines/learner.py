"""Learning the routines from the history, in the robot's idle time."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

from ros_value_planner.messages.bus import Bus
from ros_value_planner.scene_graph.routines.changes import Change
from ros_value_planner.scene_graph.routines.history import History
from ros_value_planner.scene_graph.routines.home_graph import HomeGraph, WeightsError
from ros_value_planner.scene_graph.routines.predictor import Predictor
from ros_value_planner.scene_graph.routines.saved_rounds import SavedRounds
from ros_value_planner.scene_graph.routines.time_table import SLOT_SECONDS
from ros_value_planner.scene_graph.routines.timeline import watched_times
from ros_value_planner.scene_graph.routines.training_round import Progress, RoundPlan, TrainingRound
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.day.times import Moment

DIAGNOSTIC_KEY = "routines"
# The table and the network each need this many days of history, and this many moves by people.
_TABLE_DAYS, _TABLE_MOVES = 3, 10
_NETWORK_DAYS, _NETWORK_MOVES = 7, 100
# In a smaller memory file, the weights would leave too little room for the scenes.
_NETWORK_MEGABYTES = 10
# A new round is due when the history has grown by this share, or by a week.
_GROWTH = 0.3
_MAX_DAYS_BETWEEN_ROUNDS = 7
_STEPS_PER_MOVE = 0.25
_MIN_STEPS, _MAX_STEPS = 200, 1200
_STEPS_BETWEEN_SAVES = 100
# A slice takes about this long, and the pause after it is as long.
_SLICE_SECONDS = 0.1


class RoutineLearner:
    """Keeps the history, and the predictor that the latest round of training has made from it."""

    def __init__(self, memory_file: Path | None, megabytes: float) -> None:
        self.history = History(memory_file, megabytes)
        self._saved = SavedRounds(memory_file)
        self._has_room_for_network = megabytes >= _NETWORK_MEGABYTES
        self._predictor: Predictor | None = None
        # The number of recorded events that the predictor has been told.
        self._followed = 0
        self._trained_until = 0.0
        self._may_train = asyncio.Event()

    @property
    def predictor(self) -> Predictor | None:
        """The predictor, which knows all of the history. There is none in the first days."""
        if self._predictor:
            self._predictor.follow(self.history.since(self._followed))
            self._followed = self.history.recorded
        return self._predictor

    def use(self, predictor: Predictor, recorded: int) -> None:
        """Predict with this from now on. It was made when `history.recorded` had this value."""
        self._predictor = predictor
        self._followed = recorded

    def record(self, changes: Iterable[Change], moment: Moment) -> None:
        self.history.advance(moment)
        self.history.record(changes)

    def allow_training(self, is_allowed: bool) -> None:
        """Let training go on, or stop it after the present slice."""
        if is_allowed:
            self._may_train.set()
        else:
            self._may_train.clear()

    def plan_round(self) -> RoundPlan | None:
        """Return the plan of a new round, if enough has happened since the last."""
        history = self.history
        days = history.watched_seconds() / DAY
        new_days = history.watched_seconds(self._trained_until) / DAY
        due = min(_GROWTH * (days - new_days), _MAX_DAYS_BETWEEN_ROUNDS)
        if days < _TABLE_DAYS or new_days < due:
            return None
        moves = sum(event.is_by_person for event in history.events)
        if moves < _TABLE_MOVES or not self._has_scenes_until(history.now):
            return None
        steps = 0
        if self._has_room_for_network and days >= _NETWORK_DAYS and moves >= _NETWORK_MOVES:
            steps = min(max(round(_STEPS_PER_MOVE * moves), _MIN_STEPS), _MAX_STEPS)
        return RoundPlan(history.now, HomeGraph.of(history.events), steps)

    async def run(self, bus: Bus) -> None:
        """Take up the saved rounds, and then train whenever a round is due. Never returns."""
        self._may_train = asyncio.Event()
        bus.set_diagnostic(DIAGNOSTIC_KEY, "counts of sightings, as there is too little history")
        for progress, weights in self._saved.load():
            if not self._has_scenes_until(progress.plan.until):
                continue
            try:
                await self._do_round(bus, progress, weights)
            except WeightsError as error:
                bus.report_fallback(f"the routines will be learnt again: {error}")
        while await self._may_train.wait():
            if plan := self.plan_round():
                await self._do_round(bus, Progress(plan), b"")
            self._may_train.clear()

    def _has_scenes_until(self, time: float) -> bool:
        """Whether the history has a day of scenes before this time, and what followed each."""
        times = watched_times(self.history.spans, SLOT_SECONDS)
        return bool((times < time).sum() >= DAY / SLOT_SECONDS)

    async def _do_round(self, bus: Bus, progress: Progress, weights: bytes) -> None:
        """Finish a round in a worker thread, and use its result. A finished one is only loaded."""
        is_training = progress.evaluation is None
        recorded = self.history.recorded
        training = TrainingRound(progress, weights, self.history.events, self.history.spans)
        saved_at = progress.steps_done
        while training.predictor is None:
            if is_training:
                await asyncio.sleep(_SLICE_SECONDS)
                await self._may_train.wait()
            await bus.compute(training.work, latency=_SLICE_SECONDS)
            is_due = training.progress.steps_done >= saved_at + _STEPS_BETWEEN_SAVES
            if is_training and (is_due or training.predictor):
                saved_at = training.progress.steps_done
                self.history.save(bus.report_fallback)
                self._saved.save(training.progress, training.weights(), bus.report_fallback)
        self.use(training.predictor, recorded)
        self._trained_until = progress.plan.until
        bus.log_info(f"routines: {training.predictor.evaluation}")
        bus.set_diagnostic(DIAGNOSTIC_KEY, str(training.predictor.evaluation))
