"""Quick plans for looking ahead. They ignore numbers, so a plan is validated before it is run."""

from collections.abc import Iterable, Iterator

from ros_value_planner.planning.bits import Bits, Check
from ros_value_planner.planning.operators import Operator, Operators
from ros_value_planner.planning.routes import RoutedSearchProblem, Routes
from ros_value_planner.planning.search_problem import Layout, SearchProblem
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.pddl.model import terms_in
from ros_value_planner.world.state import State

_MAX_PUZZLES = 2_000
# Up to this many rooms, every sketch finds its own way through them.
FEW_ROOMS = 12


class SearchCache:
    """The puzzles of one home. They hold for as long as its objects and fixed facts do."""

    def __init__(self, state: State, words: Vocabulary) -> None:
        self.bits = Bits()
        self._basis = _basis(state)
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
        self.layout = Layout(
            self.bits.mask(fact for fact in facts if fact.name == words.robot_in),
            self.bits.mask(f for f in facts if f.arguments and self._doors.issuperset(f.arguments)),
        )
        is_large = len(members[words.room_type]) > FEW_ROOMS
        self.routes = Routes(passing, self.layout) if is_large else None
        self._robot_in = words.robot_in
        self._puzzles: dict[tuple[Check, frozenset[str], Check], SearchProblem] = {}
        self.item_type = words.item_type
        self._whereabouts = words.on_top, words.inside
        self._room_of = {
            f.arguments[0]: f.arguments[1] for f in state.facts if f.name == words.in_room
        }
        self._doorways = sorted(f.arguments[:2] for f in state.facts if f.name == words.doorway)
        tops = {fact.arguments[0] for fact in state.facts if fact.name == words.has_top}
        unfit = {fact.arguments[0] for fact in state.facts if fact.name in words.no_storage}
        self._tops = sorted(tops - unfit)

    def somewhere_else(self, goal: Iterable[Literal]) -> frozenset[str]:
        """A goal may say where a thing must not be, and not where to put it down."""
        places: list[str] = []
        for fact, positive in goal:
            if not positive and fact.name in self._whereabouts:
                here, room_of = fact.arguments[1], self._room_of.get
                others = (top for top in self._tops if top != here)
                places += sorted(others, key=lambda top: room_of(top) != room_of(here))[:1]
        return frozenset(places)

    def tops_near(self, things: Iterable[str]) -> frozenset[str]:
        """Somewhere to put a thing down in each of their rooms, or else anywhere."""
        rooms = {self._room_of[thing] for thing in things if thing in self._room_of}
        near = {self._room_of.get(top): top for top in reversed(self._tops)}
        return frozenset([near[room] for room in rooms if room in near] or self._tops[:1])

    def operators(self, objects: frozenset[str]) -> Iterator[Operator]:
        return self._operators.among(objects)

    def suits(self, state: State) -> bool:
        return len(self._puzzles) < _MAX_PUZZLES and _basis(state) == self._basis

    def puzzle(self, goal: Check, objects: frozenset[str], tidy: Check) -> SearchProblem:
        """It may use `objects`, and every room and door."""
        things = objects - self.passages
        key = goal, things, tidy
        if key not in self._puzzles:
            if self.routes and not goal.mask & self.layout.doors:
                rooms = (self._room_of[thing] for thing in things if thing in self._room_of)
                work = self._operators.among(things.union(rooms))
                self._puzzles[key] = RoutedSearchProblem(goal, work, tidy, self.routes)
            else:
                operators = self._operators.among(things | self.passages)
                self._puzzles[key] = SearchProblem(goal, operators, tidy, self.layout)
        return self._puzzles[key]

    def seconds_away(self, state: State) -> dict[str, float]:
        """From the robot to each room that can be reached, and to each thing and door in it."""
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
        held = (fact.arguments for fact in state.facts if fact.name in self._whereabouts)
        return seconds | {item: seconds[holder] for item, holder in held if holder in seconds}


def _basis(state: State) -> object:
    domain = state.domain
    costs = {term.name for action in domain.actions.values() for term in terms_in(action.cost)}
    return (
        state.universe.types,
        domain.actions.keys(),
        {fact for fact in state.facts if fact.name not in domain.changeable},
        {term: value for term, value in state.quantities.items() if term.name in costs},
    )
