"""The reasoner's two services for requests. Neither keeps anything but caches."""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.requests import (
    CoordinateRequest,
    CoordinateResponse,
    Forest,
    ReadRequest,
    ReadResponse,
)
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.reasoner.requests.interpreter import Interpreter
from ros_value_planner.reasoner.scheduling.scheduler import Scheduler
from ros_value_planner.world.facts import Amounts

_SIMULATED_LATENCY = 0.05


@dataclass
class RequestServices:
    interpreter: Interpreter
    arranger: Scheduler
    # A cancelled call's thread runs on, and shares the sketchbook.
    _arranging: threading.Lock = field(default_factory=threading.Lock)

    def serve(
        self, bus: Bus, advisor: ModelClient, turn: asyncio.Lock, weights: Callable[[], Amounts]
    ) -> None:
        """`turn` is held by whoever may use the model."""

        async def read(wording: ReadRequest) -> ReadResponse:
            state = wording.scene.state(self.arranger.domain)
            async with turn:
                return await self.interpreter.understand(wording, state, Consultation(advisor, bus))

        def arrange(workload: CoordinateRequest) -> CoordinateResponse:
            try:
                with self._arranging:
                    return self.arranger.arrange(workload, weights())
            except InputError as error:  # as when a house rule cannot be read
                return CoordinateResponse(Forest(fault=str(error)))

        async def coordinate(workload: CoordinateRequest) -> CoordinateResponse:
            return await bus.compute(lambda: arrange(workload), latency=_SIMULATED_LATENCY)

        bus.serve(ports.READ_REQUEST, read)
        bus.serve(ports.COORDINATE, coordinate)
