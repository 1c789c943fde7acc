"""Subscribes to the robot's topics, and tells scene_graph where its belief differs from them."""

import asyncio
import math
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.dynamic_messages import is_installed
from ros_value_planner.messages.latest_scene import LatestScene
from ros_value_planner.messages.observations import Observation
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.robots.bridge.active_warnings import ActiveWarnings
from ros_value_planner.robots.bridge.detections import MAX_DETECTIONS, read_view
from ros_value_planner.robots.bridge.lookups import Lookups
from ros_value_planner.robots.bridge.robot import Robot
from ros_value_planner.robots.bridge.robot_file import CameraEntry
from ros_value_planner.robots.bridge.sensors import Findings, Sensor, SensorWatchdog
from ros_value_planner.robots.bridge.tracker import Tracker
from ros_value_planner.robots.site.frames import TF_TYPE, FrameError, Frames
from ros_value_planner.robots.site.poses import Pose
from ros_value_planner.world.facts import Fact, Literal, Quantities
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.state import State

TICK_SECONDS = 0.1
# Publishers and transforms take a moment to be discovered, so there are no warnings before this.
STARTUP_SECONDS = 4.0
# An observation that the belief still does not show is published again after this long.
_REPEAT_SECONDS = 1.0
_TRANSFORM_WAIT_SECONDS = 1.0
_MAX_QUEUED_ARRAYS = 100


class _QueuedArray(NamedTuple):
    """An array of detections that waits for the transforms at its stamp."""

    arrived_at: float
    camera: CameraEntry
    message: Mapping[str, Any]


class Senses:
    """Turns the robot's sensor topics and detections into observations.

    It compares with the belief, and not with what it last sent, so nothing is lost when
    scene_graph restarts.
    """

    def __init__(
        self,
        bus: Bus,
        robot: Robot,
        home: State,
        new_object_defaults: NewObjectDefaults,
        warnings: ActiveWarnings,
    ) -> None:
        self._bus = bus
        self._robot = robot
        self._warnings = warnings
        self.scenes = LatestScene(bus)
        self._belief = home
        self._scene_of_belief: Scene | None = None
        self._frames = Frames()
        self._latest_messages: dict[str, Mapping[str, Any]] = {}
        self._sensors = [
            Sensor(reading, robot.site, self._frames, bus.now()) for reading in robot.readings
        ]
        self.watchdog = SensorWatchdog(bus, self._sensors)
        self.room_sensor = next((s for s in self._sensors if s.reading is robot.whereabouts), None)
        detections = robot.file.detections
        self.tracker = Tracker(detections, robot.site, new_object_defaults) if detections else None
        self._queued_arrays: deque[_QueuedArray] = deque(maxlen=_MAX_QUEUED_ARRAYS)
        self._last_report = ""
        self._last_report_at = -math.inf
        self._started_at = _monotonic()
        self._ticked_at = bus.now()
        # The topics that must have a publisher. It is empty until `listen`, and in a dry run.
        self.topics: list[str] = []
        bus.prepare(ports.OBSERVATIONS)

    def belief(self) -> State:
        """Return scene_graph's latest belief, or the home's start state if none has come."""
        if self.scenes.available and self.scenes.message is not self._scene_of_belief:
            self._belief = self.scenes.message.state(self._belief.domain)
            self._scene_of_belief = self.scenes.message
        return self._belief

    def sighted(self) -> Mapping[str, Pose]:
        """Return the pose of each object that is being tracked."""
        return self.tracker.poses() if self.tracker else {}

    def lookups(self, parameters: Mapping[str, float]) -> Lookups:
        """Return the functions for the expressions of one step, which has these retry values."""
        return Lookups(
            site=self._robot.site,
            base_frame=self._robot.file.frames.base,
            frames=self._frames,
            sighted=self.sighted,
            messages=self._latest_messages,
            parameters=dict(parameters),
        )

    def listen(self, watch: Callable[[str, Callable[[Mapping[str, Any]], None]], None]) -> None:
        """Call `watch(topic, handler)` for each topic that the robot file needs."""
        robot = self._robot
        topics = {reading.entry.topic for reading in robot.readings if reading.entry.topic}
        topics |= {topic for topic, _ in robot.arguments_of("latest")}
        for topic in sorted(topics):
            watch(topic, partial(self._on_message, topic))
            self.topics.append(topic)
        for topic in sorted(robot.optional_topics - topics):
            watch(topic, partial(self._on_message, topic))
        # A pose that gives the room may be in any frame, so it may need transforms too.
        if robot.uses_frames or robot.whereabouts:
            frames = robot.file.frames
            watch(frames.tf, partial(self._frames.add_transforms, is_static=False))
            watch(frames.tf_static, partial(self._frames.add_transforms, is_static=True))
            if robot.uses_frames:
                self.topics.append(frames.tf)
        if robot.file.detections:
            for camera in robot.file.detections.cameras:
                watch(camera.topic, partial(self._on_detections, camera))
                self.topics.append(camera.topic)

    async def run(self) -> None:
        """Subscribe on the bus, and call `tick` periodically. With no topics, return at once."""
        polls = []

        def watch(topic: str, handler: Callable[[Mapping[str, Any]], None]) -> None:
            if topic == self._robot.file.frames.tf and is_installed(TF_TYPE):
                polls.append(self._bus.watch_by_polling(topic, handler, TF_TYPE))
            else:
                self._bus.watch(topic, handler)

        self.listen(watch)
        while self.topics:
            await asyncio.sleep(TICK_SECONDS)
            for poll in polls:
                poll()
            self.tick()

    def tick(self) -> None:
        """Process the queued detections, and report what has changed."""
        now = self._bus.now()
        if self.tracker:
            self.tracker.seconds_since_view += max(0.0, now - self._ticked_at)
            self._process_detections(self.tracker)
        self._ticked_at = now
        self.report()

    def report(self, *, anyway: bool = False) -> None:
        """Publish what differs from the belief. With `anyway`, publish even if nothing does."""
        if not self.scenes.available:
            return
        belief = self.belief()
        now = self._bus.now()
        findings = self._collect_findings(belief, now)
        truth = self._facts_to_report(findings, belief)
        quantities = {
            term: level
            for term, level in findings.quantities.items()
            if belief.quantities.get(term) != (None if math.isnan(level) else level)
        }
        content = repr((truth, quantities))
        is_due = (
            content != self._last_report or _monotonic() > self._last_report_at + _REPEAT_SECONDS
        )
        if anyway or (is_due and (truth or quantities)):
            self._last_report = content
            self._last_report_at = _monotonic()
            observation = Observation(
                stamp=now,
                objects=tuple(findings.objects),
                literals=tuple(
                    Literal(fact, holds) for fact, holds in truth.items() if holds is not None
                ),
                unknown=tuple(fact for fact, holds in truth.items() if holds is None),
                quantities=quantities,
                source=ports.ROBOT_BRIDGE,
                origins=tuple(findings.origins),
            )
            self._bus.publish(ports.OBSERVATIONS, observation)

    def assume(
        self, literals: Iterable[Literal], quantities: Quantities, unknown: Iterable[Literal] = ()
    ) -> None:
        """Publish effects that no sensor can confirm, and mark the facts of `unknown` unknown."""
        observation = Observation(
            stamp=self._bus.now(),
            unknown=tuple(literal.fact for literal in unknown),
            quantities=quantities,
            assumed=tuple(literals),
            source=ports.ROBOT_BRIDGE,
        )
        self._bus.publish(ports.OBSERVATIONS, observation)

    def _collect_findings(self, belief: State, now: float) -> Findings:
        findings = Findings()
        if self.topics:  # In a dry run, the sensors get no messages, and must not go stale.
            for sensor in self._sensors:
                if sensor.reading.entry.frame:
                    sensor.update_from_frame(now)
                sensor.add_findings(findings, belief, now)
                self._set_warning(sensor, sensor.warning)
        if self.tracker:
            self.tracker.add_findings(findings, belief)
        return findings

    def _facts_to_report(self, findings: Findings, belief: State) -> dict[Fact, bool | None]:
        """Return the findings that differ from the belief, or that it has only assumed."""
        assumed = {literal.fact for literal in self.scenes.message.assumed}
        truth = {}
        for fact, holds in sorted(findings.truth.items()):
            believed = None if fact in belief.unknown else fact in belief.facts
            if holds != believed or fact in assumed:
                truth[fact] = holds
        return truth

    def _set_warning(self, key: object, text: str) -> None:
        if _monotonic() > self._started_at + STARTUP_SECONDS:
            self._warnings.set(key, text)

    def _on_message(self, topic: str, message: Mapping[str, Any]) -> None:
        self._latest_messages[topic] = message
        self.watchdog.record_message(topic)
        for sensor in self._sensors:
            if sensor.reading.entry.topic == topic:
                sensor.update_from_message(message, self._bus.now())

    def _on_detections(self, camera: CameraEntry, message: Mapping[str, Any]) -> None:
        warning = ""
        if len(self._queued_arrays) == _MAX_QUEUED_ARRAYS:
            warning = f"over {_MAX_QUEUED_ARRAYS} arrays of detections wait; the oldest are dropped"
        self._set_warning(_QueuedArray, warning)
        self._queued_arrays.append(_QueuedArray(_monotonic(), camera, message))

    def _process_detections(self, tracker: Tracker) -> None:
        """Pass the queued arrays to the tracker in order, each when its transforms have come."""
        while self._queued_arrays and self.scenes.available:
            arrived_at, camera, message = self._queued_arrays[0]
            cause = ""
            try:
                view = read_view(message, camera, self._robot, self._frames)
            except FrameError as error:
                if _monotonic() < arrived_at + _TRANSFORM_WAIT_SECONDS:
                    return
                cause = str(error)
            except (LookupError, TypeError):
                cause = "they are not a vision_msgs/Detection3DArray"
            else:
                if len(message["detections"]) > MAX_DETECTIONS:
                    cause = f"those after the first {MAX_DETECTIONS} of an array"
                tracker.update(replace(view, stamp=view.stamp or self._bus.now()), self.belief())
            self._queued_arrays.popleft()
            warning = f"detections on '{camera.topic}' are dropped: {cause}" if cause else ""
            self._set_warning(camera.topic, warning)


def _monotonic() -> float:
    return asyncio.get_running_loop().time()
