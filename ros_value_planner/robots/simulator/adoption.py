"""Lets a simulator adopt what the planner believes that unfamiliar objects are and can do.

A simulator knows no more about such an object than the home file says. Without this, it would
refuse each action that relies on a guess. It adopts no state, no place, and no trait that only the
score or the safety rules read.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ros_value_planner.messages.scenes import Scene
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.homes.retyping import Retyping, TypeChangeError
from ros_value_planner.world.pddl.model import leaves
from ros_value_planner.world.state import State


class Adoption:
    """Copies the types and the affordances of a home's unfamiliar objects from scenes."""

    def __init__(self, home: State, retyping: Retyping) -> None:
        self._retyping = retyping
        self._own_facts = home.facts
        self._names = {name for name in home.universe.objects if retyping.is_unfamiliar(name, home)}
        domain = home.domain
        words = retyping.words
        conditions = (part for action in domain.actions.values() for part in action.all_conditions)
        tested = {
            x.fact.name for part in conditions for x in leaves(part) if isinstance(x, Literal)
        }
        if words.floor:
            tested.add(words.floor)
        traits = {name for name, types in domain.predicates.items() if len(types) == 1}
        self._affordances = (tested & traits) - domain.changeable - words.states.keys()

    @classmethod
    def of(cls, home: Home) -> "Adoption | None":
        """Return the adoption for a home, or None if the home has no unfamiliar object."""
        defaults = home.new_object_defaults
        if defaults.words is None:
            return None
        adoption = cls(home.state, Retyping(defaults.words, defaults))
        return adoption if adoption._names else None

    def with_types_and_affordances(self, state: State, scene: Scene) -> State:
        # A new item lies on the floor, which may itself be a guess. So the affordances come first,
        # and again when they can fit the new types.
        state = self.with_affordances(state, scene)
        types = state.universe.types
        for name, type_, _ in scene.objects:
            if name in self._names and type_ != types[name] and type_ in state.domain.supertypes:
                # This may become possible later, for example when the robot has put the thing down.
                with suppress(TypeChangeError):
                    may_drop = partial(self._retyping.is_about_only, name)
                    state = self._retyping.with_type(state, name, type_, may_drop)
        return state if state.universe.types is types else self.with_affordances(state, scene)

    def with_affordances(
        self, state: State, scene: Scene, is_possible: Callable[[Fact], bool] = lambda _: True
    ) -> State:
        """Return the state with the scene's affordances. Those from the home file always stay."""
        believed = set(filter(self._is_adoptable, scene.facts))
        present = set(filter(self._is_adoptable, state.facts))
        added = [
            Literal(fact)
            for fact in believed - present
            if is_possible(fact) and not state.domain.find_error(fact, state.universe.types)
        ]
        retracted = [Literal(fact, False) for fact in present - believed - self._own_facts]
        return state.with_literals([*added, *retracted])

    def _is_adoptable(self, fact: Fact) -> bool:
        return fact.name in self._affordances and not self._names.isdisjoint(fact.arguments)
