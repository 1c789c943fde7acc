"""Messages that carry the belief: a whole scene, a change to one, and its embedding."""

from dataclasses import dataclass

from ros_value_planner.messages.observations import Origin
from ros_value_planner.world.facts import Fact, Literal, Quantities, SceneObject
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.state import State, Universe


@dataclass(frozen=True)
class Scene:
    """One numbered revision of the belief. A fact in neither `facts` nor `unknown` is false."""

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
        return cls(
            stamp=stamp,
            revision=revision,
            objects=tuple(state.universe.objects.values()),
            facts=tuple(sorted(state.facts)),
            unknown=tuple(sorted(state.unknown)),
            quantities=dict(state.quantities),
        )

    def with_state(self, state: State) -> "Scene":
        """Return a scene of another state, with this scene's stamp and revision."""
        return Scene.of(state, self.stamp, self.revision)

    def state(self, domain: Domain, universe: Universe | None = None) -> State:
        """Convert to a State. Pass the `universe` of an earlier scene if the objects are equal."""
        universe = universe or Universe(domain, self.objects)
        return State(universe, frozenset(self.facts), self.quantities, frozenset(self.unknown))


@dataclass(frozen=True)
class SceneChange:
    """How the belief differs from the whole scene whose revision is `base`."""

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
    """The vector by which the memory finds scenes that are similar to this one."""

    stamp: float
    revision: int
    vector: tuple[float, ...]
