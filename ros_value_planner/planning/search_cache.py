"""A cache of search problems, which give quick plans for looking ahead.

Quick plans ignore numeric conditions, so a plan is validated before it is run.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ros_value_planner.planning.bits import Bits, Check
from ros_value_planner.planning.operators import Operator, Operators
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.routes import RoutedSearchProblem, Routes
from ros_value_planner.planning.search_problem import Layout, SearchProblem
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.pddl.model import leaves, required_literals, terms_in
from ros_value_planner.world.state import State

_MAX_PROBLEMS = 2_000
# With up to this many rooms, each search finds its own route through them.
FEW_ROOMS = 12


class SearchCache:
    """The operators and search problems of one home.

    They are valid as long as the home's objects and static facts stay the same.
    """

    def __init__(self, state: State, words: Vocabulary) -> None:
        self.bits = Bits()
        self._cache_key = _cache_key(state)
        self._operators = Operators(self.bits, state)
        members = state.universe.members
        self._doors = frozenset(members[words.door_type])
        self.passages = self._doors.union(members[words.room_type])
        passing = list(self._operators.among(self.passages))
        facts = [
            fact
            for operator in passing
            for mask in operator.may_change
            for fact in self.bits.facts(mask)
        ]
        positions = [fact for fact in facts if fact.name == words.robot_in]
        door_facts = [f for f in facts if f.arguments and self._doors.issuperset(f.arguments)]
        self.layout = Layout(position=self.bits.mask(positions), doors=self.bits.mask(door_facts))
        is_large = len(members[words.room_type]) > FEW_ROOMS
        self.routes = Routes(passing, self.layout) if is_large else None
        self._robot_in = words.robot_in
        self._problems: dict[tuple[Check, frozenset[str], Check], SearchProblem] = {}
        self._relaxation: tuple[object, Relaxation] | None = None
        self.item_type = words.item_type
        self._placement_predicates = words.on_top, words.inside
        self._in_room = words.in_room
        self._room_of = _rooms_of_things(words.in_room, state)
        self._doorways = sorted(f.arguments[:2] for f in state.facts if f.name == words.doorway)
        surfaces = {fact.arguments[0] for fact in state.facts if fact.name == words.has_top}
        unsuitable = {fact.arguments[0] for fact in state.facts if fact.name in words.no_storage}
        self._surfaces = sorted(surfaces - unsuitable)

    def alternative_surfaces(self, goal: Iterable[Literal]) -> frozenset[str]:
        """Return a surface for each thing of which the goal says only where it must not be.

        A surface in the same room is preferred.
        """
        places: list[str] = []
        for fact, positive in goal:
            if not positive and fact.name in self._placement_predicates:
                here = fact.arguments[1]
                room_of = self._room_of.get
                others = (surface for surface in self._surfaces if surface != here)
                places += sorted(others, key=lambda surface: room_of(surface) != room_of(here))[:1]
        return frozenset(places)

    def surfaces_near(self, things: Iterable[str]) -> frozenset[str]:
        """Return a surface in the room of each thing. If there is none, return any one surface."""
        rooms = {self._room_of[thing] for thing in things if thing in self._room_of}
        near = {self._room_of.get(surface): surface for surface in reversed(self._surfaces)}
        return frozenset([near[room] for room in rooms if room in near] or self._surfaces[:1])

    def operators(self, objects: frozenset[str]) -> Iterator[Operator]:
        """Return the operators that use only these objects."""
        return self._operators.among(objects)

    def suits(self, state: State) -> bool:
        """Return whether the cache can be used for this state, and is not yet full.

        If only people have gone to other rooms, the problems that involve them are dropped.
        """
        key = _cache_key(state)
        if len(self._problems) >= _MAX_PROBLEMS or key.rest != self._cache_key.rest:
            return False
        changed = key.static_facts ^ self._cache_key.static_facts
        if not changed:
            return True
        if any(fact.name != self._in_room for fact in changed) or _is_quantified(
            self._in_room, state
        ):
            return False
        moved = {fact.arguments[0] for fact in changed}
        self._problems = {k: problem for k, problem in self._problems.items() if not moved & k[1]}
        self._cache_key = key
        self._operators = Operators(self.bits, state)
        self._room_of = _rooms_of_things(self._in_room, state)
        return True

    def relaxation(self, state: State) -> Relaxation:
        """Return a relaxation of the state. It is kept for as long as only quantities change."""
        key = state.facts, state.unknown
        if self._relaxation is None or self._relaxation[0] != key or state.domain.derived:
            self._relaxation = key, Relaxation(state)
        return self._relaxation[1]

    def problem(self, goal: Check, objects: frozenset[str], tidy: Check) -> SearchProblem:
        """Return the problem of reaching the goal with `objects` and all rooms and doors."""
        things = objects - self.passages
        key = goal, things, tidy
        if key not in self._problems:
            if self.routes and not goal.mask & self.layout.doors:
                rooms = (self._room_of[thing] for thing in things if thing in self._room_of)
                work = self._operators.among(things.union(rooms))
                self._problems[key] = RoutedSearchProblem(goal, work, tidy, self.routes)
            else:
                operators = self._operators.among(things | self.passages)
                self._problems[key] = SearchProblem(goal, operators, tidy, self.layout)
        return self._problems[key]

    def travel_times(self, state: State) -> dict[str, float]:
        """Return the travel time to each reachable room, and to each thing and door in it."""
        assert self.routes
        here = self.bits.mask(fact for fact in state.facts if fact.name == self._robot_in)
        seconds = {
            name: away
            for position, away in self.routes.seconds_from(here).items()
            for fact in self.bits.facts(position)
            for name in fact.arguments
        }
        for names in (self._doorways, self._room_of.items()):
            seconds |= {thing: seconds[room] for thing, room in names if room in seconds}
        held = (fact.arguments for fact in state.facts if fact.name in self._placement_predicates)
        return seconds | {item: seconds[holder] for item, holder in held if holder in seconds}


def _rooms_of_things(in_room: str, state: State) -> dict[str, str]:
    return {fact.arguments[0]: fact.arguments[1] for fact in state.facts if fact.name == in_room}


def _is_quantified(predicate: str, state: State) -> bool:
    """Whether an action may test the predicate for an object that is not among its arguments."""
    for action in state.domain.actions.values():
        plain = required_literals(action.precondition)
        tested = (leaf for condition in action.all_conditions for leaf in leaves(condition))
        if any(
            isinstance(x, Literal) and x.fact.name == predicate and x not in plain for x in tested
        ):
            return True
    return bool(state.domain.derived)


class _CacheKey(NamedTuple):
    static_facts: set[Fact]
    rest: object


def _cache_key(state: State) -> _CacheKey:
    """Return all the parts of the state that the cached operators depend on."""
    domain = state.domain
    costs = {term.name for action in domain.actions.values() for term in terms_in(action.cost)}
    conditions = (part for action in domain.actions.values() for part in action.all_conditions)
    tested = {x.fact.name for part in conditions for x in leaves(part) if isinstance(x, Literal)}
    # The traits and the facts of the day that no action tests change often, and matter to no plan.
    static = domain.predicates.keys() - domain.changeable - (domain.safety_traits - tested)
    levels = {term: value for term, value in state.quantities.items() if term.name in costs}
    return _CacheKey(
        static_facts={fact for fact in state.facts if fact.name in static},
        rest=(state.universe.types, domain.actions.keys(), levels),
    )
