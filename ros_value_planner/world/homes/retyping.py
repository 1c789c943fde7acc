"""Changing the type of an unfamiliar object, for example from fixture to resident."""

from collections.abc import Callable
from dataclasses import dataclass

from ros_value_planner.world.facts import Fact
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.state import State, Universe


class TypeChangeError(Exception):
    """An object cannot have the type that was asked for. The message says why."""

    def __init__(self, name: str, type_: str, cause: str) -> None:
        super().__init__(f"'{name}' cannot have type {type_}: {cause}")


@dataclass(frozen=True)
class Retyping:
    """Changes the types of objects in a home, and converts their places to suit."""

    words: Vocabulary
    defaults: NewObjectDefaults

    def is_unfamiliar(self, name: str, state: State) -> bool:
        return Fact(self.words.unfamiliar, (name,)) in state.facts

    def with_type(
        self, state: State, name: str, type_: str, may_drop: Callable[[Fact], bool]
    ) -> State:
        """Return the state in which the object has this type, and the usual needs of that type.

        An item that becomes something else stands in the room of its holder. A new item lies on the
        floor, if its room has one. Raises TypeChangeError if any other fact or quantity does not
        fit the type, unless `may_drop` is true for it.
        """
        domain = state.domain
        thing = state.universe.objects[name]
        if thing.type == type_:
            return state
        for either in (thing.type, type_):
            if domain.predicates[self.words.in_room][0] not in domain.supertypes[either]:
                raise TypeChangeError(name, type_, f"a {either} is part of the floor plan")
        objects = state.universe.objects | {name: thing._replace(type=type_)}
        universe = Universe(domain, objects.values())

        def fits(fact: Fact, what: str = "predicate") -> bool:
            return name not in fact.arguments or not domain.find_error(fact, universe.types, what)

        facts = self._with_converted_place(state, name, type_)
        misfits = {fact for fact in facts if not fits(fact)}
        misfits.update(term for term in state.quantities if not fits(term, "function"))
        if lost := [fact for fact in sorted(misfits) if not may_drop(fact)]:
            raise TypeChangeError(name, type_, f"{lost[0]} would be lost")
        needs = self.defaults.usual_kind(type_).needs
        quantities = {Fact(need, (name,)): level for need, level in needs.items()}
        quantities |= {t: level for t, level in state.quantities.items() if t not in misfits}
        return State(universe, facts - misfits, quantities, frozenset(filter(fits, state.unknown)))

    def is_about_only(self, name: str, fact: Fact) -> bool:
        """Return whether losing the fact would leave the other objects and the robot unchanged."""
        if fact.name in (self.words.belongs_on, self.words.belongs_in):
            return True
        return fact.arguments == (name,) and fact.name not in self.words.passing

    def can_rest_on_things(self, type_: str, state: State) -> bool:
        domain = state.domain
        return domain.predicates[self.words.on_top][0] in domain.supertypes[type_]

    def resting_places(self, name: str, state: State) -> list[Fact]:
        """Return the facts that say what the object is on or in."""
        relations = (self.words.on_top, self.words.inside)
        return [Fact(r, (name, holder)) for r in relations for holder in _related(r, name, state)]

    def rooms_of(self, name: str, state: State) -> list[str]:
        """Return the rooms in which the object stands. There is usually one, or none."""
        return _related(self.words.in_room, name, state)

    def is_floor(self, name: str, state: State) -> bool:
        return Fact(self.words.floor or "", (name,)) in state.facts

    def _with_converted_place(self, state: State, name: str, type_: str) -> frozenset[Fact]:
        words = self.words
        facts = state.facts
        if not self.can_rest_on_things(type_, state):
            for place in self.resting_places(name, state):
                for room in self.rooms_of(place.arguments[1], state):
                    facts = (facts - {place}) | {Fact(words.in_room, (name, room))}
            return facts
        for room in self.rooms_of(name, state):
            in_room = state.join([Fact(words.in_room, ("?thing", room))], {})
            others = (binding["?thing"] for binding in in_room if binding["?thing"] != name)
            if floor := next((other for other in others if self.is_floor(other, state)), None):
                facts -= {Fact(words.in_room, (name, room))}
                facts |= {Fact(words.on_top, (name, floor))}
        return facts


def _related(relation: str, name: str, state: State) -> list[str]:
    return [binding["?other"] for binding in state.join([Fact(relation, (name, "?other"))], {})]
