"""Completing the scene that a client gives to the grounder or the reasoner, or leaves out."""

from dataclasses import replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest
from ros_value_planner.messages.latest_scene import LatestScene
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.world.clock import DAY, time_of_day
from ros_value_planner.world.facts import Fact, SceneObject
from ros_value_planner.world.homes.home_file import kind_of
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.pddl.domain import Domain

NO_BELIEF = "no scene was given, and scene_graph has published none"
_BELIEF_SECONDS = 10.0
_STATUS_SECONDS = 1.0


class GivenScenes:
    """Subscribes only when a client first leaves the scene out, as the monitor never does."""

    def __init__(self, bus: Bus, domain: Domain, defaults: NewObjectDefaults) -> None:
        self._bus = bus
        self._domain = domain
        self._defaults = defaults
        self._belief: LatestScene | None = None

    async def completed(self, scene: Scene) -> Scene | None:
        """Return the current belief for an empty scene, or None if there is no belief.

        A scene with no revision was written by the client, and gets the traits of its kinds.
        """
        if not is_empty(scene):
            return scene if scene.revision else self._with_traits(scene)
        if self._belief is None:
            self._belief = LatestScene(self._bus)
            self._status = Latest(self._bus, ports.MONITOR_STATUS)
        if not await self._belief.arrives(lambda _: True, _BELIEF_SECONDS):
            return None
        await self._status.arrives(lambda _: True, _STATUS_SECONDS)
        return self._belief.message

    def time_of_day(self) -> float:
        """Return the monitor's time of day, or with no monitor the clock's."""
        now = self._bus.now()
        if self._belief is None or not self._status.available:
            return time_of_day(now, now, None)
        status = self._status.message
        return (status.time_of_day + max(now - status.stamp, 0.0)) % DAY

    def _with_traits(self, scene: Scene) -> Scene:
        """Add the kind, the type and the traits of each object for which they are not given."""
        defaults = self._defaults
        if defaults.words is None:
            return scene
        facts = set(scene.facts)
        objects = []
        for name, type_, kind in scene.objects:
            kind = kind or kind_of(name)
            thing = SceneObject(name, type_ or defaults.type_of(kind), kind)
            objects.append(thing)
            traits = {Fact(trait, (name,)) for trait in defaults.traits_by_kind.get(kind, ())}
            if thing.type in self._domain.supertypes and facts.isdisjoint(traits):
                types = {name: thing.type}
                facts.update(each for each in traits if not self._domain.find_error(each, types))
        if len(facts) == len(scene.facts) and tuple(objects) == scene.objects:
            return scene
        return replace(scene, objects=tuple(objects), facts=tuple(sorted(facts)))


def is_empty(scene: Scene) -> bool:
    return not (scene.revision or scene.objects or scene.facts or scene.quantities)
