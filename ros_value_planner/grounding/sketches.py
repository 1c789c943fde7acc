"""Quick plans for looking ahead. They ignore numbers, so a plan is validated before it is run."""

import heapq
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ros_value_planner.grounding.bits import Bits, Check
from ros_value_planner.grounding.operators import Operator, Operators
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.pddl.model import terms_in
from ros_value_planner.world.state import State

_MAX_STATES = 20_000
_MAX_PUZZLES = 2_000


class Sketch(NamedTuple):
    operators: tuple[Operator, ...]
    seconds: float
    # The bits that it used, of those that are to be left as they should be.
    used: int


class Layout(NamedTuple):
    """The bits that say where the robot is, and those that are about doors alone."""

    position: int
    doors: int


class Puzzle:
    """One goal, the few actions that bear on it, and the quickest way from any state."""

    def __init__(
        self,
        goal: Check,
        operators: Iterable[Operator],
        tidy: Check,
        layout: Layout,
        max_states: int = _MAX_STATES,
    ) -> None:
        self._goal, self._layout, self._max_states = goal, layout, max_states
        self._tidy = Check(tidy.true & ~goal.mask, tidy.false & ~goal.mask)
        self.operators = _relevant(list(operators), goal, self._tidy)
        self.adds, self.writes, self.mask = 0, 0, goal.mask
        for operator in self.operators:
            adds, deletes = operator.may_change
            self.adds |= adds
            self.writes |= adds | deletes
            self.mask |= adds | deletes | operator.reads
        self._by_position: dict[int, list[tuple[int, int, int, Operator]]] = {}
        self._solved: dict[tuple[int, int, Check], Sketch | None] = {}

    def sketch(self, bits: int, spare: int, banned: Check, banned_mask: int) -> Sketch | None:
        """It tidies up what it uses, but for `spare`, and enters no state where `banned` holds."""
        key = bits & (self.mask | banned_mask), spare, banned
        if key not in self._solved:
            tidy = self._tidy.mask & ~spare
            self._solved[key] = self._search(key[0], tidy, banned, banned_mask)
        return self._solved[key]

    def _search(self, start: int, tidy: int, banned: Check, banned_mask: int) -> Sketch | None:
        goal, should, position = self._goal, self._tidy.true, self._layout.position
        # The doors left open on the way do not tell states apart, or there would be too many.
        doors = self._layout.doors & ~goal.mask & ~banned_mask
        queue: list[tuple[float, int, int, int, int, Any]] = [(0.0, 0, start, 0, 0, None)]
        seen: set[tuple[int, int, int]] = set()
        serial = 0
        while queue and len(seen) < self._max_states:
            seconds, _, bits, used, swung, trail = heapq.heappop(queue)
            if (key := (bits & ~doors, used, swung)) in seen:
                continue
            seen.add(key)
            if goal.holds(bits) and not (bits ^ should) & used & tidy:
                return Sketch(_unwound(trail), seconds, used)
            for true, false, uses, operator in self._possible_at(bits & position):
                if bits & true != true or bits & false:
                    continue
                if operator.needs.choices and not operator.needs.holds(bits):
                    continue
                after = operator.applied_to(bits)
                key = after & ~doors, used | uses, (bits ^ after) & doors
                if key not in seen and not (banned_mask and banned.holds(after)):
                    serial += 1
                    cost = seconds + operator.seconds
                    heapq.heappush(queue, (cost, serial, after, key[1], key[2], (operator, trail)))
        return None

    def _possible_at(self, here: int) -> list[tuple[int, int, int, Operator]]:
        if here not in self._by_position:
            elsewhere, tidy = self._layout.position & ~here, self._tidy.mask
            self._by_position[here] = [
                (o.needs.true, o.needs.false, (o.needs.mask | o.adds | o.deletes) & tidy, o)
                for o in self.operators
                if not o.needs.true & elsewhere
            ]
        return self._by_position[here]


def _unwound(trail: Any) -> tuple[Operator, ...]:
    operators = []
    while trail:
        operator, trail = trail
        operators.append(operator)
    return tuple(reversed(operators))


def _relevant(operators: list[Operator], goal: Check, tidy: Check) -> list[Operator]:
    """Those that lead to the goal, or that put right what one of them uses."""
    true, false = _wanted(goal)
    kept: dict[int, Operator] = {}
    size = -1
    while size < len(kept):
        size = len(kept)
        for index, operator in enumerate(operators):
            adds, deletes = operator.may_change
            if useful := adds & true | deletes & false:
                kept[index] = operator
                # Opening a door needs it shut, but that is no reason to shut it.
                own = 0 if useful & (useful - 1) else useful
                needs_true, needs_false = _wanted(operator.needs)
                used = operator.needs.mask | operator.adds | operator.deletes
                conditions = operator.reads & ~operator.needs.mask
                true |= needs_true & ~own | used & tidy.true | conditions
                false |= needs_false & ~own | used & tidy.false | conditions
    return [kept[index] for index in sorted(kept)]


def _wanted(check: Check) -> tuple[int, int]:
    either = Check(choices=check.choices).mask
    return check.true | either, check.false | either


class Sketchbook:
    """The puzzles of one home. They hold for as long as its objects and fixed facts do."""

    def __init__(self, state: State, words: Vocabulary) -> None:
        self.bits = Bits()
        self._basis = _basis(state)
        self._operators = Operators(self.bits, state)
        members = state.universe.members
        self._doors = frozenset(members[words.door_type])
        self.passages = self._doors.union(members[words.room_type])
        facts = [
            fact
            for operator in self._operators.among(self.passages)
            for mask in operator.may_change
            for fact in self.bits.facts(mask)
        ]
        self.layout = Layout(
            self.bits.mask(fact for fact in facts if fact.name == words.robot_in),
            self.bits.mask(f for f in facts if f.arguments and self._doors.issuperset(f.arguments)),
        )
        self._puzzles: dict[tuple[Check, frozenset[str], Check], Puzzle] = {}
        self.item_type = words.item_type
        self._whereabouts = words.on_top, words.inside
        self._room_of = {
            f.arguments[0]: f.arguments[1] for f in state.facts if f.name == words.in_room
        }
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

    def puzzle(self, goal: Check, objects: frozenset[str], tidy: Check) -> Puzzle:
        """It may use `objects`, and every room and door."""
        key = goal, objects | self.passages, tidy
        if key not in self._puzzles:
            self._puzzles[key] = Puzzle(goal, self._operators.among(key[1]), tidy, self.layout)
        return self._puzzles[key]


def _basis(state: State) -> object:
    domain = state.domain
    costs = {term.name for action in domain.actions.values() for term in terms_in(action.cost)}
    return (
        state.universe.types,
        domain.actions.keys(),
        {fact for fact in state.facts if fact.name not in domain.changeable},
        {term: value for term, value in state.quantities.items() if term.name in costs},
    )
