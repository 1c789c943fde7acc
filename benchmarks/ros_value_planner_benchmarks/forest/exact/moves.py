"""The domain's ground actions as bit masks, and which of them are relevant to a goal."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ros_value_planner.planning.bits import Bits
from ros_value_planner.planning.operators import Operator, Operators
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.forest.running_costs import suits
from ros_value_planner_benchmarks.forest.trace import WAITS

WALKS = ("move", "go_through")
# Travel does not count as work on any one goal.
TRAVEL = (*WALKS, "open_door")
PUTS = ("place", "put_in")
_TAKES = ("pick", "take_out")

Span = tuple[float, float]


class Way(NamedTuple):
    """A conjunction of literals: the bits of `true` must be set, and those of `false` clear."""

    true: int = 0
    false: int = 0

    def holds(self, bits: int) -> bool:
        return bits & self.true == self.true and not bits & self.false


def joined(ways: Iterable[Way]) -> Way:
    """Return the conjunction of these ways."""
    true = false = 0
    for way in ways:
        true = true | way.true
        false = false | way.false
    return Way(true, false)


def each_bit(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest
        mask ^= lowest


class Move(NamedTuple):
    """A step of the robot. `true` and `false` are its precondition."""

    action: Fact
    seconds: float
    true: int
    false: int
    adds: int
    deletes: int
    # How much it uses of each budget.
    uses: tuple[float, ...] = ()
    # It may not start strictly inside these periods.
    barred: tuple[Span, ...] = ()
    # One bit for each goal that it can serve. Travel has none.
    owners: int = 0


class GroundActions:
    """Every ground action in a home, except those that load a machine with an unsuitable thing."""

    def __init__(self, state: State) -> None:
        self.bits = Bits()
        self.start = self.bits.mask(
            sorted(f for f in state.facts if f.name in state.domain.changeable)
        )
        self.hand = self.bits.of(Fact("hand_empty"))
        self.rooms = self.bits.mask(Fact("agent_at", (r,)) for r in state.universe.members["room"])
        self.moves: list[Move] = []
        self.waits: list[Operator] = []
        for operator in Operators(self.bits, state).among(frozenset(state.universe.objects)):
            action, seconds, needs, adds, deletes, _ = operator
            if action.name in WAITS:
                self.waits.append(operator)
            elif action.name != "put_in" or suits(action.arguments[0], action.arguments[1], state):
                self.moves.append(Move(action, seconds, needs.true, needs.false, adds, deletes))

    def subject(self, bit: int) -> str:
        """Return the first argument of the fact with this bit, or "" if it has none."""
        return "".join(next(self.bits.facts(bit)).arguments[:1])


def outcomes(waits: Iterable[Operator]) -> Iterator[Move]:
    """Yield each effect of each wait as if it were a step."""
    for action, seconds, needs, adds, deletes, conditional in waits:
        yield Move(action, seconds, needs.true, needs.false, adds, deletes)
        for check, more_adds, more_deletes in conditional:
            true = needs.true | check.true
            false = needs.false | check.false
            yield Move(action, seconds, true, false, more_adds, more_deletes)


def reachable(moves: Sequence[Move], start: int) -> tuple[list[Move], Way]:
    """Return the moves that might ever apply, and the facts that might ever be true or false."""
    true = start
    false = ~start
    while True:
        before = true, false
        found = [move for move in moves if not (move.true & ~true or move.false & ~false)]
        for move in found:
            true = true | move.adds
            false = false | move.deletes
        if (true, false) == before:
            return found, Way(true, false)


class Relevance:
    """Finds the actions that can help a goal, by backward chaining.

    Objects never block each other, so no other action can help.
    """

    def __init__(self, ground: GroundActions, moves: Sequence[Move], spots: set[str]) -> None:
        self._ground = ground
        self._spots = spots
        self._travel = [move for move in moves if move.action.name in TRAVEL]
        self._moves_by_effect: dict[tuple[int, bool], list[Move]] = {}
        for move in moves:
            for mask, truth in ((move.adds, True), (move.deletes, False)):
                for bit in each_bit(mask):
                    self._moves_by_effect.setdefault((bit, truth), []).append(move)

    def actions_for(self, goal: Way) -> set[Fact]:
        agenda = [(bit, True) for bit in each_bit(goal.true)]
        agenda += [(bit, False) for bit in each_bit(goal.false)]
        actions = {move.action for move in self._travel}
        wanted: set[tuple[int, bool]] = set()
        while agenda:
            want = agenda.pop()
            if want not in wanted and self._can_fail(*want):
                wanted.add(want)
                for move in self._achievers(*want):
                    actions.add(move.action)
                    agenda += self._needs(move, want[0])
        return actions

    def _can_fail(self, bit: int, truth: bool) -> bool:
        """Return whether this literal can ever be unmet, and so may need an action."""
        if bit & (self._ground.hand | self._ground.rooms):
            return False
        return bool(self._ground.start & bit) != truth or (bit, not truth) in self._moves_by_effect

    def _achievers(self, bit: int, truth: bool) -> Iterator[Move]:
        """Yield the moves that achieve this literal in a useful way."""
        name = next(self._ground.bits.facts(bit)).name
        for move in self._moves_by_effect.get((bit, truth), ()):
            verb, arguments = move.action
            if verb == "brew" and truth and name != "brewed":
                continue
            if name != "holding" or truth or (verb in PUTS and arguments[1] in self._spots):
                yield move

    def _needs(self, move: Move, changed: int) -> Iterator[tuple[int, bool]]:
        """Yield the literals that must be achieved before or after this move."""
        verb = move.action.name
        # A thing is never put somewhere only in order to take it from there.
        given = changed | (move.deletes if verb in _TAKES else 0)
        yield from ((bit, True) for bit in each_bit(move.true & ~given))
        yield from ((bit, False) for bit in each_bit(move.false & ~given))
        if verb in _TAKES:
            # It may have to be put down again, and then taken up.
            yield from ((move.adds, False), (move.adds, True))
