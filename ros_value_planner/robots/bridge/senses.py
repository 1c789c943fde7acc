"""Following the robot's topics, and telling scene_graph where its belief differs."""

import asyncio
import math
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.latest_scene import LatestScene
from ros_value_planner.messages.observations import Observation
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.robots.bridge.concerns import Concerns
from ros_value_planner.robots.bridge.lookups import Lookups
from ros_value_planner.robots.bridge.readings import Form
from ros_value_planner.robots.bridge.robot import Robot
from ros_value_planner.robots.bridge.robot_file import CameraEntry
from ros_value_planner.robots.bridge.sensors import Findings, Sensor
from ros_value_planner.robots.bridge.sight import MAX_DETECTIONS, glance_of
from ros_value_planner.robots.bridge.silence import SilenceWatch
from ros_value_planner.robots.bridge.tracker import Tracker
from ros_value_planner.robots.site.frames import FrameError, Frames
from ros_value_planner.robots.site.poses import Pose
from ros_value_planner.world.facts import Literal, Quantities
from ros_value_planner.world.homes.newcomers import NewObjectDefaults
from ros_value_planner.world.state import State

TICK_SECONDS = 0.1
_REPEAT_SECONDS = 1.0
_TRANSFORM_WAIT_SECONDS = 1.0
_MAX_WAITING = 100
_CROWDED = f"those after the first {MAX_DETECTIONS} of an array"
# A publisher or a transform takes a moment to be found.
STARTING_SECONDS = 4.0


class Senses:
    """It compares with the belief, so nothing is lost if scene_graph restarts."""

    def __init__(
        self, bus: Bus, robot: Robot, home: State, newcomers: NewObjectDefaults, concerns: Concerns
    ) -> None:
        self._bus = bus
        self._robot = robot
        self._concerns = concerns
        self.scenes = LatestScene(bus)
        self._believed: tuple[Scene | None, State] = None, home
        self._frames = Frames()
        self._messages: dict[str, Mapping[str, Any]] = {}
        self._sensors = [Sensor(r, robot.site, self._frames, bus.now()) for r in robot.readings]
        self.silence = SilenceWatch(bus, self._sensors)
        self.whereabouts = next((s for s in self._sensors if s.reading is robot.whereabouts), None)
        seeing = robot.file.detections
        self.tracker = Tracker(seeing, robot.site, newcomers) if seeing else None
        self._waiting: deque[tuple[float, CameraEntry, Mapping[str, Any]]] = deque(
            maxlen=_MAX_WAITING
        )
        self._sent: tuple[float, str] = -math.inf, ""
        self._started_at, self._ticked_at = _monotonic(), bus.now()
        self.topics: list[str] = []
        bus.prepare(ports.OBSERVATIONS)

    def belief(self) -> State:
        scene, state = self._believed
        if self.scenes.available and scene is not self.scenes.message:
            self._believed = self.scenes.message, self.scenes.message.state(state.domain)
        return self._believed[1]

    def sighted(self) -> Mapping[str, Pose]:
        return self.tracker.sighted() if self.tracker else {}

    def lookups(self, parameters: Mapping[str, float]) -> Lookups:
        site, base = self._robot.site, self._robot.file.frames.base
        return Lookups(site, base, self._frames, self.sighted, self._messages, dict(parameters))

    def listen(self, watch: Callable[[str, Callable[[Mapping[str, Any]], None]], None]) -> None:
        robot, frames = self._robot, self._robot.file.frames
        topics = {sensor.reading.entry.topic or "" for sensor in self._sensors}
        for topic in sorted(topics.union(name for name, _ in robot.lookups("latest")) - {""}):
            watch(topic, partial(self._on_message, topic))
            self.topics.append(topic)
        if robot.uses_frames or any(reading.form is Form.ROOM for reading in robot.readings):
            watch(frames.tf, partial(self._frames.take, is_static=False))
            watch(frames.tf_static, partial(self._frames.take, is_static=True))
            self.topics += [frames.tf] * robot.uses_frames
        for camera in robot.file.detections.cameras if robot.file.detections else ():
            watch(camera.topic, partial(self._on_detections, camera))
            self.topics.append(camera.topic)

    async def follow(self) -> None:
        self.listen(self._bus.watch)
        while self.topics:
            await asyncio.sleep(TICK_SECONDS)
            self.tick()

    def tick(self) -> None:
        earlier, self._ticked_at = self._ticked_at, self._bus.now()
        if self.tracker:
            self.tracker.silence += max(0.0, self._ticked_at - earlier)
        self._take_in_detections()
        self.report()

    def report(self, *, anyway: bool = False) -> None:
        if not self.scenes.available:
            return
        findings, belief, now = Findings(), self.belief(), self._bus.now()
        for sensor in self._sensors if self.topics else ():  # a dry run follows none
            if sensor.reading.entry.frame:
                sensor.follow_frame(now)
            self._note(sensor, sensor.tell(findings, belief, now))
        if self.tracker:
            self.tracker.tell(findings, belief)
        assumed = {literal.fact for literal in self.scenes.message.assumed}
        truth = {
            fact: holds
            for fact, holds in sorted(findings.truth.items())
            if fact in assumed
            or holds != (None if fact in belief.unknown else fact in belief.facts)
        }
        levels = {
            term: level
            for term, level in findings.quantities.items()
            if belief.quantities.get(term) != (None if math.isnan(level) else level)
        }
        sent_at, sent = self._sent
        content = repr((truth, levels))
        is_news = (truth or levels) and (
            content != sent or _monotonic() > sent_at + _REPEAT_SECONDS
        )
        if is_news or anyway:
            self._sent = _monotonic(), content
            literals = tuple(Literal(f, holds) for f, holds in truth.items() if holds is not None)
            unknown = tuple(fact for fact, holds in truth.items() if holds is None)
            observation = Observation(now, tuple(findings.objects), (), literals, unknown, levels)
            self._publish(replace(observation, origins=tuple(findings.origins)))

    def assume(
        self, literals: Iterable[Literal], quantities: Quantities, doubted: Iterable[Literal] = ()
    ) -> None:
        unknown = tuple(literal.fact for literal in doubted)
        observation = Observation(self._bus.now(), (), (), (), unknown, quantities, tuple(literals))
        self._publish(observation)

    def _publish(self, observation: Observation) -> None:
        self._bus.publish(ports.OBSERVATIONS, replace(observation, source=ports.ROBOT_BRIDGE))

    def _note(self, subject: object, fault: str) -> None:
        if _monotonic() > self._started_at + STARTING_SECONDS:
            self._concerns.note(subject, fault)

    def _on_message(self, topic: str, message: Mapping[str, Any]) -> None:
        self._messages[topic] = message
        self.silence.note_message(topic)
        for sensor in self._sensors:
            if sensor.reading.entry.topic == topic:
                sensor.take(message, self._bus.now())

    def _on_detections(self, camera: CameraEntry, message: Mapping[str, Any]) -> None:
        flood = f"over {_MAX_WAITING} arrays of detections wait; the oldest are dropped"
        self._note(self._on_detections, flood * (len(self._waiting) == _MAX_WAITING))
        self._waiting.append((_monotonic(), camera, message))

    def _take_in_detections(self) -> None:
        """In the order in which they came, each once its transforms have."""
        while self.tracker and self._waiting and self.scenes.available:
            arrived_at, camera, message = self._waiting[0]
            fault = ""
            try:
                glance = glance_of(message, camera, self._robot, self._frames)
            except FrameError as error:
                if _monotonic() < arrived_at + _TRANSFORM_WAIT_SECONDS:
                    return
                fault = str(error)
            except (LookupError, TypeError):
                fault = "they are not a vision_msgs/Detection3DArray"
            else:
                fault = _CROWDED * (len(message["detections"]) > MAX_DETECTIONS)
                self.tracker.take(
                    replace(glance, stamp=glance.stamp or self._bus.now()), self.belief()
                )
            self._waiting.popleft()
            self._note(
                camera.topic, fault and f"detections on '{camera.topic}' are dropped: {fault}"
            )


def _monotonic() -> float:
    return asyncio.get_running_loop().time()
