"""Subscribing to the belief. A large belief arrives as one whole scene, and then as changes."""

import asyncio
import bisect
import math
from collections.abc import Callable, Iterable

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest
from ros_value_planner.messages.scenes import Scene, SceneChange
from ros_value_planner.world.facts import Fact

# A belief with up to this many facts is always published whole. That costs little, and is easier
# for other tools to read.
FEW_FACTS = 1_000


def apply_change(scene: Scene, change: SceneChange) -> Scene:
    """Return the scene that results from applying a change to its base scene."""
    is_true = dict(change.literals) | dict.fromkeys(change.unknown, False)
    is_unknown = dict.fromkeys(is_true, False) | dict.fromkeys(change.unknown, True)
    quantities = scene.quantities | change.quantities
    return Scene(
        stamp=change.stamp,
        revision=change.revision,
        objects=scene.objects,
        facts=_edit_sorted(scene.facts, is_true),
        unknown=_edit_sorted(scene.unknown, is_unknown),
        quantities={term: value for term, value in quantities.items() if not math.isnan(value)},
        assumed=change.assumed,
        origins=scene.origins + change.origins,
    )


def _edit_sorted(ordered: Iterable[Fact], membership: dict[Fact, bool]) -> tuple[Fact, ...]:
    """Insert the facts that `membership` maps to True, remove the others, and keep the order."""
    facts = list(ordered)
    for fact, belongs in membership.items():
        index = bisect.bisect_left(facts, fact)
        is_present = index < len(facts) and facts[index] == fact
        if belongs and not is_present:
            facts.insert(index, fact)
        elif is_present and not belongs:
            del facts[index]
    return tuple(facts)


class SceneJoiner:
    """Combines the messages on `scene` and `scene_change` into whole scenes.

    ROS keeps no order between two topics, so a change may arrive before its base scene.
    """

    def __init__(self) -> None:
        self._base: Scene | None = None
        self._early: SceneChange | None = None

    def joined(self, record: Scene | SceneChange) -> Scene | None:
        """Take one message, and return the new scene. Return None if its base scene is missing."""
        if isinstance(record, Scene):
            self._base = record
            early = self._early
            if early is None or early.base != record.revision:
                return record
            record = early
        if self._base and self._base.revision == record.base:
            self._early = None
            return apply_change(self._base, record)
        is_early = self._base is None or self._base.revision < record.base
        self._early = record if is_early else None
        return None


def follow_scene(bus: Bus, handler: Callable[[Scene], None]) -> None:
    """Call `handler` with the whole scene each time that the belief changes."""
    joiner = SceneJoiner()

    def receive(record: Scene | SceneChange) -> None:
        if scene := joiner.joined(record):
            handler(scene)

    bus.subscribe(ports.SCENE, receive)
    bus.subscribe(ports.SCENE_CHANGE, receive)


class LatestScene(Latest[Scene]):
    """Keeps the newest scene. Share one in a node, as each subscription decodes its own copy."""

    def __init__(self, bus: Bus) -> None:
        self._listeners: list[Callable[[Scene], None]] = []
        super().__init__(bus, ports.SCENE)

    def listen(self, listener: Callable[[Scene], None]) -> None:
        """Call `listener` with each new scene, and soon with the current one if there is one."""
        self._listeners.append(listener)
        if self.available:
            asyncio.get_running_loop().call_soon(lambda: listener(self.message))

    def _subscribe(self, bus: Bus, topic: ports.Topic[Scene]) -> None:
        follow_scene(bus, self._receive)

    def _receive(self, message: Scene) -> None:
        super()._receive(message)
        for listener in self._listeners:
            listener(message)
