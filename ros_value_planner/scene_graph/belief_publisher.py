"""Saving and publishing the belief: the whole of it, or how it differs from the last whole."""

import math
from dataclasses import replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.latest_scene import FEW_FACTS
from ros_value_planner.messages.observations import Observation, Origin
from ros_value_planner.messages.scenes import Scene, SceneChange
from ros_value_planner.scene_graph.origins import Origins
from ros_value_planner.scene_graph.saved_belief import SavedBelief
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.state import State

# Changes add up. Past this share of the facts, they start again from a new whole scene.
_LARGEST_CHANGE = 0.05


class BeliefPublisher:
    def __init__(self, bus: Bus, saved: SavedBelief, origins: tuple[Origin, ...]) -> None:
        self._bus, self._saved = bus, saved
        self._origins, self._recent = Origins(origins), Origins()
        self._base: tuple[int, State] | None = None
        bus.prepare(ports.SCENE, ports.SCENE_CHANGE)

    def note_origins(self, observation: Observation) -> None:
        self._recent.take(observation, self._bus.now())

    def tell(
        self, belief: State, stamp: float, revision: int, assumed: tuple[Literal, ...]
    ) -> None:
        """Saved first, so that a restart never takes back what was published."""
        bus = self._bus
        if change := self._change(belief, stamp, revision, assumed):
            self._saved.save_change(change, bus.report_fallback)
            bus.publish(ports.SCENE_CHANGE, change)
            return
        self._origins.note(self._recent.grouped())
        self._base, self._recent = (revision, belief), Origins()
        scene = Scene.of(belief, stamp, revision)
        scene = replace(scene, assumed=assumed, origins=self._origins.within(scene))
        self._saved.save(scene, bus.report_fallback)
        bus.publish(ports.SCENE, scene)

    def _change(
        self, belief: State, stamp: float, revision: int, assumed: tuple[Literal, ...]
    ) -> SceneChange | None:
        if self._base is None or len(belief.facts) <= FEW_FACTS:
            return None
        base_revision, base = self._base
        if base.universe is not belief.universe:
            return None
        differing = sorted((base.facts ^ belief.facts) | (base.unknown ^ belief.unknown))
        levels = dict.fromkeys(sorted(base.quantities.keys() - belief.quantities.keys()), math.nan)
        levels |= {t: v for t, v in belief.quantities.items() if base.quantities.get(t) != v}
        size = max(len(differing) + len(levels), len(self._recent))
        if size > _LARGEST_CHANGE * len(belief.facts):
            return None
        literals = tuple(
            Literal(f, f in belief.facts) for f in differing if f not in belief.unknown
        )
        unknown = tuple(fact for fact in differing if fact in belief.unknown)
        told = literals, unknown, levels, assumed, self._recent.grouped()
        return SceneChange(stamp, revision, base_revision, *told)
