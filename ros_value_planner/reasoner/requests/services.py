"""The reasoner's services that read and schedule requests. They keep no state except caches."""

import asyncio
import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.given_scenes import NO_BELIEF, GivenScenes, is_empty
from ros_value_planner.messages.requests import (
    CoordinateRequest,
    CoordinateResponse,
    Forest,
    ReadRequest,
    ReadResponse,
)
from ros_value_planner.reasoner.appraisal.background import BackgroundAppraisal
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.reasoner.requests.interpreter import Interpreter
from ros_value_planner.reasoner.scheduling.scheduler import Scheduler
from ros_value_planner.world.facts import Amounts

_SIMULATED_LATENCY = 0.05


@dataclass
class RequestServices:
    """Serves READ_REQUEST with the interpreter, and COORDINATE with the scheduler."""

    interpreter: Interpreter
    scheduler: Scheduler
    # The thread of a cancelled call keeps running, and shares the search cache with the next call.
    _scheduler_lock: threading.Lock = field(default_factory=threading.Lock)

    def serve(
        self,
        bus: Bus,
        model_client: ModelClient,
        background: BackgroundAppraisal,
        scenes: GivenScenes,
        turn: asyncio.Lock,
        weights: Callable[[], Amounts],
    ) -> None:
        """Offer both services on the bus.

        Whoever uses the model must hold `turn`. `weights` returns the persona's present weights.
        """

        async def read(request: ReadRequest) -> ReadResponse:
            scene = await scenes.completed(request.scene)
            if scene is None:
                return ReadResponse(request.request, refusal=NO_BELIEF)
            if is_empty(request.scene) and not request.clock:
                request = replace(request, clock=scenes.time_of_day())
            request = replace(request, scene=scene)
            state = request.scene.state(self.scheduler.domain)
            model = Consultation(model_client, bus)
            # The model judges whether words are dangerous, so they are not read without it.
            if not (request.request.subtasks or request.request.constraints):
                await model.wait_until_loaded()
            async with turn:
                response = await self.interpreter.understand(request, state, model)
            # The safety rules need the traits of the things that the request names.
            await background.send_guesses(request.scene, state)
            return response

        def schedule(request: CoordinateRequest) -> CoordinateResponse:
            try:
                with self._scheduler_lock:
                    return self.scheduler.arrange(request, weights())
            except InputError as error:  # For example, a house rule cannot be read.
                return CoordinateResponse(Forest(fault=str(error)))

        async def coordinate(request: CoordinateRequest) -> CoordinateResponse:
            situation = request.situation
            scene = await scenes.completed(situation.scene)
            if scene is None:
                return CoordinateResponse(Forest(fault=NO_BELIEF))
            if is_empty(situation.scene) and not request.clock:
                request = replace(request, clock=scenes.time_of_day())
                situation = replace(situation, time_of_day=request.clock)
            seconds_left = situation.seconds_left or math.inf
            situation = replace(situation, scene=scene, seconds_left=seconds_left)
            request = replace(request, situation=situation)
            return await bus.compute(lambda: schedule(request), latency=_SIMULATED_LATENCY)

        bus.serve(ports.READ_REQUEST, read)
        bus.serve(ports.COORDINATE, coordinate)
