"""Following the belief. A large one comes as a whole scene, and then as changes to that."""

import asyncio
import bisect
import math
from collections.abc import Callable, Iterable

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest
from ros_value_planner.messages.scenes import Scene, SceneChange
from ros_value_planner.world.facts import Fact

# Up to this many facts, the whole scene costs little, and is easier on other tools.
FEW_FACTS = 1_000


def changed(scene: Scene, change: SceneChange) -> Scene:
    truth = dict(change.literals) | dict.fromkeys(change.unknown, False)
    doubt = dict.fromkeys(truth, False) | dict.fromkeys(change.unknown, True)
    levels = (scene.quantities | change.quantities).items()
    return Scene(
        change.stamp,
        change.revision,
        scene.objects,
        _edited(scene.facts, truth),
        _edited(scene.unknown, doubt),
        {term: level for term, level in levels if not math.isnan(level)},
        change.assumed,
        scene.origins + change.origins,
    )


def _edited(ordered: Iterable[Fact], membership: dict[Fact, bool]) -> tuple[Fact, ...]:
    facts = list(ordered)
    for fact, belongs in membership.items():
        place = bisect.bisect_left(facts, fact)
        facts[place : place + (facts[place : place + 1] == [fact])] = [fact] * belongs
    return tuple(facts)


class SceneJoiner:
    """The two topics keep no order between them, so a change may come before its scene."""

    def __init__(self) -> None:
        self._base: Scene | None = None
        self._early: SceneChange | None = None

    def joined(self, record: Scene | SceneChange) -> Scene | None:
        if isinstance(record, Scene):
            self._base, early = record, self._early
            if early is None or early.base != record.revision:
                return record
            record = early
        if self._base and self._base.revision == record.base:
            self._early = None
            return changed(self._base, record)
        is_early = self._base is None or self._base.revision < record.base
        self._early = record if is_early else None
        return None


def follow_scene(bus: Bus, handler: Callable[[Scene], None]) -> None:
    joiner = SceneJoiner()

    def receive(record: Scene | SceneChange) -> None:
        if scene := joiner.joined(record):
            handler(scene)

    bus.subscribe(ports.SCENE, receive)
    bus.subscribe(ports.SCENE_CHANGE, receive)


class LatestScene(Latest[Scene]):
    """One for a whole node, as each subscription decodes its own copy."""

    def __init__(self, bus: Bus) -> None:
        self._listeners: list[Callable[[Scene], None]] = []
        super().__init__(bus, ports.SCENE)

    def listen(self, listener: Callable[[Scene], None]) -> None:
        self._listeners.append(listener)
        if self.available:
            asyncio.get_running_loop().call_soon(lambda: listener(self.message))

    def _subscribe(self, bus: Bus, topic: ports.Topic[Scene]) -> None:
        follow_scene(bus, self._receive)

    def _receive(self, message: Scene) -> None:
        super()._receive(message)
        for listener in self._listeners:
            listener(message)
