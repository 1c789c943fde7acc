"""Messages that carry the belief: a whole scene, a change to one, and its embedding."""

from dataclasses import dataclass

from ros_value_planner.messages.observations import Origin
from ros_value_planner.world.facts import Fact, Literal, Quantities, SceneObject
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.state import State, Universe


@dataclass(frozen=True)
class Scene:
    stamp: float
    revision: int
    objects: tuple[SceneObject, ...]
    facts: tuple[Fact, ...]
    unknown: tuple[Fact, ...]
    quantities: Quantities
    assumed: tuple[Literal, ...] = ()
    origins: tuple[Origin, ...] = ()

    @classmethod
    def of(cls, state: State, stamp: float = 0.0, revision: int = 0) -> "Scene":
        objects = tuple(state.universe.objects.values())
        facts, unknown = tuple(sorted(state.facts)), tuple(sorted(state.unknown))
        return cls(stamp, revision, objects, facts, unknown, dict(state.quantities))

    def showing(self, state: State) -> "Scene":
        return Scene.of(state, self.stamp, self.revision)

    def state(self, domain: Domain, universe: Universe | None = None) -> State:
        """`universe` is that of an earlier scene with the same objects."""
        universe = universe or Universe(domain, self.objects)
        return State(universe, frozenset(self.facts), self.quantities, frozenset(self.unknown))


@dataclass(frozen=True)
class SceneChange:
    stamp: float
    revision: int
    base: int
    literals: tuple[Literal, ...]
    unknown: tuple[Fact, ...]
    quantities: Quantities
    assumed: tuple[Literal, ...]
    origins: tuple[Origin, ...]


@dataclass(frozen=True)
class SceneEmbedding:
    stamp: float
    revision: int
    vector: tuple[float, ...]
