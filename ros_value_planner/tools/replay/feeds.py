"""Feeds a bag to scene_graph, from either recorded observations or a robot's sensor topics."""

import math
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol

from ros_value_planner.errors import InputError, Place
from ros_value_planner.messages import cdr, ports
from ros_value_planner.messages.bus import Bus, Latest, call_with_retry
from ros_value_planner.messages.decisions import Decision, Situation
from ros_value_planner.messages.fields import NANOSECONDS, to_seconds
from ros_value_planner.messages.guesses import ASSUMED_BY, type_entry
from ros_value_planner.messages.observations import BeliefUpdate, Observation, Origin
from ros_value_planner.messages.robot import Limit
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.robots.bridge.active_warnings import ActiveWarnings
from ros_value_planner.robots.bridge.capabilities import limits_of
from ros_value_planner.robots.bridge.robot import Robot
from ros_value_planner.robots.bridge.senses import TICK_SECONDS, Senses
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.planner_topics import PlannerTopics, port_of
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.state import State

_PLAYED = ports.SCENE, ports.OBSERVATIONS, ports.BELIEF_UPDATES, ports.DECISIONS
_CLOCK = "/clock"
_CLOCK_TYPE = "rosgraph_msgs/msg/Clock"
# How long to wait for scene_graph to apply an observation, and to answer a service call.
_UPDATE_SECONDS = 2.0
_ANSWER_SECONDS = 30.0
# The earliest stamp that does not mean "now".
_EARLIEST_STAMP = 1e-6
# The pause that is played where the recorded clock went back. It allows for a sensor's delay.
_RESTART_GAP_SECONDS = 10.0

# A time that the player must reach before it takes the next cue, and the situation of the decision
# that was recorded at that time, if there was one.
Cue = tuple[float, Situation | None]


class Feed(Protocol):
    """A source of observations for the player."""

    # Whether the bag says when to decide.
    has_decisions: bool

    def play(self, bus: Bus, scenes: Latest[Scene]) -> AsyncIterator[Cue]:
        """Send the bag's observations to scene_graph, and yield the cues between them."""

    async def settle(self) -> tuple[Limit, ...]:
        """Wait until the belief has all that was played, and return the robot's limits."""


class ObservationFeed:
    """Plays the observations that the planner recorded. Raises InputError if there are none."""

    def __init__(self, ours: PlannerTopics, domain: Domain) -> None:
        self._ours = ours
        self._domain = domain
        # Read the whole bag once, to count its topics.
        list(ours.records(()))
        found = (port_of(name, t.type) for name, t in ours.bag.topics.items() if t.count)
        recorded = {entry[0] for entry in found if entry and entry[1] in (None, ours.namespace)}
        if not recorded & {ports.SCENE, ports.OBSERVATIONS}:
            cause = (
                "it has no observations; to read its sensor topics, give a robot file and a home"
            )
            raise InputError(Place(str(ours.bag.path)), cause)
        self.has_decisions = ports.DECISIONS in recorded

    async def play(self, bus: Bus, scenes: Latest[Scene]) -> AsyncIterator[Cue]:
        """Start the belief from the first scene, and then play the observations.

        A later split starts with a scene and a change to it, so both are used for the start.
        """
        is_seeded = False
        has_begun = False
        names = self._ours.bag.topics.items()
        awaits_scene = any(topic.type == cdr.type_name(Scene) and topic.count for _, topic in names)
        early: list[Observation] = []
        for record in _on_one_clock(self._ours.records(_PLAYED)):
            has_begun |= is_seeded and not isinstance(record, Scene)
            match record:
                case Scene() if not has_begun:
                    is_seeded = True
                    later = [entry for entry in early if entry.stamp >= record.stamp]
                    await self._set_initial_belief(bus, record)
                    for observation in later:
                        await _publish_observation(bus, scenes, observation)
                    if record.stamp:
                        yield record.stamp, None
                case Observation() if awaits_scene and not is_seeded:
                    early.append(record)
                case Observation():
                    yield record.stamp, None
                    await _publish_observation(bus, scenes, record)
                case Decision() if is_seeded or not awaits_scene:
                    yield record.stamp, record.situation

    async def settle(self) -> tuple[Limit, ...]:
        return ()

    async def _set_initial_belief(self, bus: Bus, scene: Scene) -> None:
        # Safety traits follow from kinds, so a bag that was recorded without them denies none.
        unobserved = self._domain.derived | self._domain.safety_traits
        observable = tuple(sorted(self._domain.predicates.keys() - unobserved))
        literals = tuple(Literal(f) for f in scene.facts if f.name not in self._domain.derived)
        source = "the bag's first scene"
        # The guesses in the bag must still be able to change a type that nobody had stated.
        types = tuple(type_entry(thing.name) for thing in scene.objects)
        seed = Observation(
            stamp=scene.stamp or _EARLIEST_STAMP,
            objects=scene.objects,
            covers=observable,
            literals=literals,
            unknown=scene.unknown,
            quantities=scene.quantities,
            source=source,
            origins=(Origin(scene.stamp, ASSUMED_BY + source, types), *scene.origins),
        )
        response = await call_with_retry(
            bus, ports.UPDATE_BELIEF, BeliefUpdate(seed), _ANSWER_SECONDS
        )
        if not response.accepted:
            cause = f"its scene is not of this domain: {response.detail}"
            raise InputError(Place(str(self._ours.bag.path)), cause)


def _on_one_clock(records: Iterable[Any]) -> Iterator[Any]:
    """Where the recorded clock went back, shift the later stamps, so that none seems outdated.

    A late observation leaves the scene's stamp as it is, so it is that stamp which shows a restart.
    The observation that led to that scene may have been played by then, so it is played again.
    """
    offset = 0.0
    scene_stamp = 0.0
    last = None
    for record in records:
        if isinstance(record, Observation):
            last = record
        elif isinstance(record, Scene) and record.stamp:
            if record.stamp < scene_stamp:
                offset += scene_stamp - record.stamp + _RESTART_GAP_SECONDS
                if last and 0 <= record.stamp - last.stamp < _RESTART_GAP_SECONDS:
                    yield replace(last, stamp=record.stamp + offset)
            scene_stamp = record.stamp
        yield replace(record, stamp=record.stamp + offset) if offset and record.stamp else record


async def _publish_observation(bus: Bus, scenes: Latest[Scene], observation: Observation) -> None:
    """Publish it and wait for the next scene, so that none is dropped at any playback speed."""
    revision = scenes.message.revision
    bus.publish(ports.OBSERVATIONS, observation)
    await scenes.arrives(lambda scene: scene.revision > revision, _UPDATE_SECONDS)


@dataclass
class SensorFeed:
    """Passes a bag's sensor messages to the robot file's readings, without publishing them."""

    bag: Bag
    robot: Robot
    home: State
    new_object_defaults: NewObjectDefaults
    namespace: str = ""
    has_decisions: bool = False
    _playing: tuple[Bus, Senses] | None = None

    async def play(self, bus: Bus, scenes: Latest[Scene]) -> AsyncIterator[Cue]:
        # Read the whole bag once, to count its topics.
        list(self.bag.messages(lambda _: False))
        clock = self.bag.topics.get(_CLOCK)
        has_clock = bool(clock and clock.count and clock.type == _CLOCK_TYPE)
        now = self._first_clock() if has_clock else (self.bag.first or 0) / NANOSECONDS
        yield now, None
        senses = Senses(bus, self.robot, self.home, self.new_object_defaults, ActiveWarnings(bus))
        handlers: dict[str, list[Callable[[Mapping[str, Any]], None]]] = {}
        senses.listen(partial(self._add_handler, handlers))
        self._check_topics(senses.topics, bus)
        self._playing = (bus, senses)
        ticked_at = -math.inf
        wanted = handlers.keys() | ({_CLOCK} if has_clock else set())
        for channel, time, data in self.bag.messages(lambda channel: channel.topic in wanted):
            if (message := self.bag.decode(channel, data)) is None:
                continue
            if not has_clock:
                now = time / NANOSECONDS
            elif channel.topic == _CLOCK:
                now = to_seconds(message.clock)
            if now >= ticked_at + TICK_SECONDS:
                senses.tick()
                ticked_at = now
                yield now, None
            for handler in handlers.get(channel.topic, ()):
                handler(cdr.as_fields(message))
        senses.tick()

    async def settle(self) -> tuple[Limit, ...]:
        if self._playing is None:
            return ()
        bus, senses = self._playing
        revision = senses.scenes.message.revision
        now = bus.now() - 1e-3
        senses.report(anyway=True)
        await senses.scenes.arrives(
            lambda scene: scene.revision > revision and scene.stamp >= now, _UPDATE_SECONDS
        )
        return limits_of(self.robot, senses.belief(), senses.sighted())

    def _first_clock(self) -> float:
        """Return the first time on /clock.

        A simulator's messages use it, not the recorder's clock.
        """
        for channel, _, data in Bag(self.bag.path).messages(lambda c: c.topic == _CLOCK):
            if message := self.bag.decode(channel, data):
                return to_seconds(message.clock)
        return 0.0

    def _full_name(self, topic: str) -> str:
        return topic if topic.startswith("/") else f"/{self.namespace}/{topic}".replace("//", "/")

    def _add_handler(self, handlers: dict[str, list[Any]], topic: str, handler: Any) -> None:
        handlers.setdefault(self._full_name(topic), []).append(handler)

    def _check_topics(self, topics: list[str], bus: Bus) -> None:
        """Report the topics that the bag lacks. Raise InputError if it lacks all of them."""
        recorded = {name for name, topic in self.bag.topics.items() if topic.count}
        missing = [name for name in map(self._full_name, topics) if name not in recorded]
        if len(missing) == len(topics):
            cause = (
                f"it has none of the robot file's topics: {', '.join(missing) or 'it names none'}"
            )
            raise InputError(Place(str(self.bag.path)), cause)
        if missing:
            bus.report_fallback(f"the bag has nothing on: {', '.join(missing)}")
