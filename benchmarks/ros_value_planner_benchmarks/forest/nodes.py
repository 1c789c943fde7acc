"""Runs the product's nodes for one request, and records what the simulator saw."""

import asyncio
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Core, Latest
from ros_value_planner.messages.given_scenes import GivenScenes
from ros_value_planner.messages.requests import Forest, Phase, RequestStatus
from ros_value_planner.messages.robot import SkillFeedback, SkillGoal, SkillResult
from ros_value_planner.reasoner.appraisal.background import BackgroundAppraisal
from ros_value_planner.reasoner.model_client import ModelClient
from ros_value_planner.reasoner.requests.services import RequestServices
from ros_value_planner.robots.embedded.robot import EmbeddedRobot
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.world.facts import Amounts, Fact
from ros_value_planner.world.homes.builder import Home
from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.forest.trace import Steps

# A request has this long after the last time that it names.
SPARE_MINUTES = 60
_TIDYING_SECONDS = 120


@dataclass
class ReadingWithAModel(RequestServices):
    """Uses a model only to read requests. Other decisions use none, to keep the runs short."""

    model_client: ModelClient | None = None

    def serve(
        self,
        bus: Bus,
        model_client: ModelClient,
        background: BackgroundAppraisal,
        scenes: GivenScenes,
        turn: asyncio.Lock,
        weights: Callable[[], Amounts],
    ) -> None:
        super().serve(bus, self.model_client or model_client, background, scenes, turn, weights)


class _RecordingRobot(EmbeddedRobot):
    """Records the steps that succeed, so that the checker need not trust the monitor."""

    def __init__(self, simulation: Simulation) -> None:
        super().__init__(simulation, 1)
        self.steps: list[tuple[float, float, Fact]] = []

    async def _perform(
        self, goal: SkillGoal, feedback: Callable[[SkillFeedback], None]
    ) -> SkillResult:
        start = self._bus.now()
        result = await super()._perform(goal, feedback)
        if result.success:
            self.steps.append((start, self._bus.now(), goal.step.action))
        return result


@dataclass
class Observer:
    """Records the true states. Ends the run when the request and its prohibitions have ended."""

    simulation: Simulation
    item: Item
    truths: list[tuple[float, frozenset[Fact]]] = field(default_factory=list)
    statuses: list[RequestStatus] = field(default_factory=list)
    forests: list[Forest] = field(default_factory=list)
    ended: float = 0.0
    last: RequestStatus = field(init=False)

    async def run(self, bus: Bus) -> None:
        def record_state(_: object = None) -> None:
            self.truths.append((bus.now(), self.simulation.state.facts))

        bus.subscribe(ports.OBSERVATIONS, record_state)
        bus.subscribe(ports.FOREST, self.forests.append)
        bus.subscribe(ports.REQUESTS, self.statuses.append)
        await self.follow(bus)
        record_state()

    async def follow(self, bus: Bus) -> None:
        """Wait until the run may end, and set `last` and `ended`."""
        latest = Latest(bus, ports.REQUESTS)
        await latest.until(lambda status: status.phase.is_final or status.phase is Phase.KEEPING)
        if self.has_accepted:
            await latest.arrives(lambda status: status.phase.is_final, _TIDYING_SECONDS)
            await bus.sleep(max(self.prohibitions_end - bus.now(), 0.0) + 2)
        # Keep the last status now, because the end of the run cancels an open request.
        self.last = latest.message
        self.ended = self.last.stamp if self.last.phase.is_final else bus.now()

    @property
    def has_accepted(self) -> bool:
        return any(status.phase in (Phase.WORKING, Phase.KEEPING) for status in self.statuses)

    @property
    def prohibitions_end(self) -> float:
        """The last `until` of the label's prohibitions, in seconds after the start."""
        timed = (entry for entry in self.item.constraints if entry.things and entry.until)
        return max((self.item.span_of(entry)[1] for entry in timed), default=0.0)


def is_said_met(status: RequestStatus) -> bool:
    """A request that only still keeps a room quiet counts as met, if nothing is unmet."""
    return status.phase is Phase.MET or (status.phase is Phase.KEEPING and not status.unmet)


def options_for(item: Item) -> dict[str, Any]:
    """Return the settings that the item gives. Nobody answers the robot's questions."""
    return {
        "house_rules": item.house_rules or "",
        "start_date": item.date,
        "start_time": item.start,
        "answer_timeout": 0,
    }


def seed_of(item: Item) -> int:
    """Return the number in an id such as r017, or else a checksum of the id."""
    number = item.id[1:]
    return int(number) if number.isdecimal() else zlib.crc32(item.id.encode())


def run_nodes(
    home: Home, observer: Observer, *, reasoner: Core, grounder: Core, monitor: Core
) -> Steps:
    """Run the nodes until the observer ends the run. Return the steps that succeeded."""
    robot = _RecordingRobot(observer.simulation)
    run_in_process(
        {
            "witness": observer,
            ports.SCENE_GRAPH: SceneGraph(home, None),
            ports.REASONER: reasoner,
            ports.GROUNDER: grounder,
            ports.MONITOR: monitor,
            "embedded_robot": robot,
        }
    )
    return robot.steps
