"""Keeping the trace that the robot is on, and recalling others."""

import math
from functools import partial
from pathlib import Path
from typing import Any

from ros_value_planner.errors import InputError
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.memory import Recalled, RecallRequest
from ros_value_planner.scene_graph.embedding.shapes import Embedder, Shape
from ros_value_planner.scene_graph.memory.traces import RecallLimits, Traces

SIMULATED_LATENCY = 0.05
_RENEWED_AT_ONCE = 16


class Recall:
    def __init__(self, path: Path | None, encoder: Embedder | None, limits: RecallLimits) -> None:
        self._traces = Traces(path, encoder.fingerprint if encoder else "", limits)
        self._encoder = encoder
        # With no encoder, a file is still kept up for when there is one.
        self.is_of_use = bool(path or encoder)
        # The scene of the last decision, until it is known what came of that.
        self._pending: tuple[Shape, Any] | None = None

    async def recall(self, bus: Bus, shape: Shape, request: RecallRequest) -> tuple[Recalled, ...]:
        if request.outcome and not request.keep:
            self._traces.conclude(request.subgoal, request.outcome, bus.report_fallback)
            return ()
        if request.keep:
            if self._pending and request.subgoal.description:
                ending = request.subgoal, request.outcome
                self._traces.add(*self._pending, *ending, bus.report_fallback)
            else:
                self._traces.end_trace()
            self._pending = None
        vector = None
        if self._encoder:
            work = partial(self._encoder.embed, [shape])
            (vector,) = await bus.compute(work, latency=SIMULATED_LATENCY)
        if request.keep:
            self._pending = shape, vector
        return () if vector is None else self._traces.nearest(vector)

    async def renew(self, bus: Bus) -> None:
        """Embed again what another encoder has, the latest first. Recall goes on meanwhile."""
        count, before = 0, math.inf
        try:
            while self._encoder and (stale := self._traces.stale(_RENEWED_AT_ONCE, before)):
                numbers, shapes = zip(*stale, strict=True)
                vectors = await bus.compute(partial(self._encoder.embed, shapes), latency=0)
                self._traces.renew(numbers, vectors, bus.report_fallback)
                count, before = count + len(stale), min(numbers)
        except InputError as error:
            bus.report_fallback(f"some scenes cannot be recalled: {error}")
        if count:
            bus.inform(f"embedded {count} remembered scenes with this encoder")
