"""Saves and publishes the belief, with the origin of each fact."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.guesses import ASSUMED_BY, type_entry
from ros_value_planner.messages.latest_scene import FEW_FACTS
from ros_value_planner.messages.observations import Observation, Origin
from ros_value_planner.messages.scenes import Scene, SceneChange
from ros_value_planner.scene_graph.saved_belief import SavedBelief
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.state import State

# A change is relative to the last whole scene, so changes grow. When one is larger than this share
# of the facts, a new whole scene is published.
_MAX_CHANGE_SHARE = 0.05
_MAX_SOURCE_LENGTH = 200
_NOT = "(not "


class BeliefPublisher:
    """Publishes each revision as a whole scene or, in a large home, as a change to one."""

    def __init__(self, bus: Bus, saved: SavedBelief, origins: tuple[Origin, ...]) -> None:
        self._bus = bus
        self._saved = saved
        self._origins = Origins(origins)
        self._recent_origins = Origins()
        # The revision and the state of the last whole scene.
        self._base: tuple[int, State] | None = None
        bus.prepare(ports.SCENE, ports.SCENE_CHANGE)

    def record_origins(self, observation: Observation) -> None:
        """Remember which source reported the observation's facts, for the next message."""
        self._recent_origins.add_observation(observation, self._bus.now())

    def record_origin(self, origin: Origin) -> None:
        self._recent_origins.add([origin])

    def source_of(self, entry: str) -> str:
        """Return the latest source of an entry of the origins. It is empty if there is none."""
        return self._recent_origins.source_of(entry) or self._origins.source_of(entry)

    def publish(
        self, belief: State, stamp: float, revision: int, assumed: tuple[Literal, ...]
    ) -> None:
        """Save the belief and then publish it, so that a restart never loses a published one."""
        bus = self._bus
        if change := self._change_since_base(belief, stamp, revision, assumed):
            self._saved.save_change(change, bus.report_fallback)
            bus.publish(ports.SCENE_CHANGE, change)
            return
        self._origins.add(self._recent_origins.grouped())
        self._base = (revision, belief)
        self._recent_origins = Origins()
        scene = Scene.of(belief, stamp, revision)
        scene = replace(scene, assumed=assumed, origins=self._origins.restrict_to(scene))
        self._saved.save(scene, bus.report_fallback)
        bus.publish(ports.SCENE, scene)

    def _change_since_base(
        self, belief: State, stamp: float, revision: int, assumed: tuple[Literal, ...]
    ) -> SceneChange | None:
        """Return the change from the last whole scene, or None if a whole scene is needed."""
        if self._base is None or len(belief.facts) <= FEW_FACTS:
            return None
        base_revision, base = self._base
        if base.universe is not belief.universe:
            return None
        differing = sorted((base.facts ^ belief.facts) | (base.unknown ^ belief.unknown))
        levels = dict.fromkeys(sorted(base.quantities.keys() - belief.quantities.keys()), math.nan)
        levels |= {t: v for t, v in belief.quantities.items() if base.quantities.get(t) != v}
        size = max(len(differing) + len(levels), len(self._recent_origins))
        if size > _MAX_CHANGE_SHARE * len(belief.facts):
            return None
        literals = tuple(
            Literal(f, f in belief.facts) for f in differing if f not in belief.unknown
        )
        unknown = tuple(fact for fact in differing if fact in belief.unknown)
        return SceneChange(
            stamp=stamp,
            revision=revision,
            base=base_revision,
            literals=literals,
            unknown=unknown,
            quantities=levels,
            assumed=assumed,
            origins=self._recent_origins.grouped(),
        )


class Origins:
    """The source and the stamp of the latest report of each fact."""

    def __init__(self, known: Iterable[Origin] = ()) -> None:
        self._by_fact: dict[str, tuple[float, str]] = {}
        self.add(known)

    def __len__(self) -> int:
        return len(self._by_fact)

    def source_of(self, entry: str) -> str:
        return self._by_fact[entry][1] if entry in self._by_fact else ""

    def add_observation(self, observation: Observation, now: float) -> None:
        stamp = observation.stamp or now
        source = observation.source
        assumed = tuple(str(literal.fact) for literal in observation.assumed)
        facts = (literal.fact for literal in observation.literals)
        sensed = tuple(map(str, (*facts, *observation.unknown, *observation.quantities)))
        self.add([Origin(stamp, ASSUMED_BY + source, assumed), Origin(stamp, source, sensed)])
        self.add(observation.origins)

    def restrict_to(self, scene: Scene) -> tuple[Origin, ...]:
        """Forget the facts that are not in the scene, and return the origins of the rest.

        The origins of types and of denials are kept too, so that no guess overrides them later.
        """
        in_scene = dict.fromkeys(map(str, (*scene.facts, *scene.unknown, *scene.quantities)))
        types = (type_entry(thing.name) for thing in scene.objects)
        denials = (
            entry
            for entry in self._by_fact
            if entry.startswith(_NOT) and entry[len(_NOT) : -1] not in in_scene
        )
        kept = (*in_scene, *types, *denials)
        self._by_fact = {entry: self._by_fact[entry] for entry in kept if entry in self._by_fact}
        return self.grouped()

    def grouped(self) -> tuple[Origin, ...]:
        """Return one Origin for each pair of stamp and source, the oldest first."""
        groups = defaultdict(list)
        for fact, stamp_and_source in self._by_fact.items():
            groups[stamp_and_source].append(fact)
        return tuple(
            Origin(stamp, source, tuple(facts)) for (stamp, source), facts in sorted(groups.items())
        )

    def add(self, origins: Iterable[Origin]) -> None:
        for origin in origins:
            stamp_and_source = origin.stamp, origin.source[:_MAX_SOURCE_LENGTH]
            self._by_fact |= dict.fromkeys(origin.facts, stamp_and_source)
