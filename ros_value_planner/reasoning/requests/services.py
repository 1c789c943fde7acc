"""The reasoner's two services for requests. Neither keeps anything but caches."""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.records import Amounts
from ros_value_planner.messages.requests import (
    Arrangement,
    Forest,
    Understanding,
    Wording,
    Workload,
)
from ros_value_planner.reasoning.advisor import Advisor, Consultation
from ros_value_planner.reasoning.requests.interpreter import Interpreter
from ros_value_planner.reasoning.requests.planning.arranger import Arranger

_SIMULATED_LATENCY = 0.05


@dataclass
class RequestServices:
    interpreter: Interpreter
    arranger: Arranger
    # A cancelled call's thread runs on, and shares the sketchbook.
    _arranging: threading.Lock = field(default_factory=threading.Lock)

    def serve(
        self, bus: Bus, advisor: Advisor, turn: asyncio.Lock, weights: Callable[[], Amounts]
    ) -> None:
        """`turn` is held by whoever may use the model."""

        async def read(wording: Wording) -> Understanding:
            state = wording.scene.state(self.arranger.domain)
            async with turn:
                return await self.interpreter.understand(wording, state, Consultation(advisor, bus))

        def arrange(workload: Workload) -> Arrangement:
            try:
                with self._arranging:
                    return self.arranger.arrange(workload, weights())
            except InputError as error:  # as when a house rule cannot be read
                return Arrangement(Forest(fault=str(error)))

        async def coordinate(workload: Workload) -> Arrangement:
            return await bus.compute(lambda: arrange(workload), latency=_SIMULATED_LATENCY)

        bus.serve(ports.READ_REQUEST, read)
        bus.serve(ports.COORDINATE, coordinate)
