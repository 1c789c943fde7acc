"""The domain's actions over bits, and which of them can matter to a goal."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ros_value_planner.planning.bits import Bits
from ros_value_planner.planning.operators import Operator, Operators
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.forest.running_costs import suits
from ros_value_planner_benchmarks.forest.trace import WAITS

WALKS = ("move", "go_through")
# Getting about is no goal's own work.
TRAVEL = (*WALKS, "open_door")
PUTS, _TAKES = ("place", "put_in"), ("pick", "take_out")

Span = tuple[float, float]


class Way(NamedTuple):
    """The bits of `true` are set, and those of `false` clear."""

    true: int = 0
    false: int = 0

    def holds(self, bits: int) -> bool:
        return bits & self.true == self.true and not bits & self.false


def joined(ways: Iterable[Way]) -> Way:
    true = false = 0
    for way in ways:
        true, false = true | way.true, false | way.false
    return Way(true, false)


def each_bit(mask: int) -> Iterator[int]:
    while mask:
        yield (lowest := mask & -mask)
        mask ^= lowest


class Move(NamedTuple):
    """A step of the robot's."""

    action: Fact
    seconds: float
    true: int
    false: int
    adds: int
    deletes: int
    # Of each budget.
    uses: tuple[float, ...] = ()
    # It may not begin strictly within these.
    barred: tuple[Span, ...] = ()
    # A bit for each goal whose work it can be; none for travel.
    owners: int = 0


class Ground:
    """Every action in a home, but for those that load a machine with what does not suit it."""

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
        """What a fact is about."""
        return "".join(next(self.bits.facts(bit)).arguments[:1])


def outcomes(waits: Iterable[Operator]) -> Iterator[Move]:
    """Each effect of each wait, as if it were a step."""
    for action, seconds, needs, adds, deletes, conditional in waits:
        yield Move(action, seconds, needs.true, needs.false, adds, deletes)
        for check, more_adds, more_deletes in conditional:
            true, false = needs.true | check.true, needs.false | check.false
            yield Move(action, seconds, true, false, more_adds, more_deletes)


def reachable(moves: Sequence[Move], start: int) -> tuple[list[Move], Way]:
    """Those that might ever apply, with all that might ever be true and all that might be false."""
    true, false = start, ~start
    while True:
        before = true, false
        found = [move for move in moves if not (move.true & ~true or move.false & ~false)]
        for move in found:
            true, false = true | move.adds, false | move.deletes
        if (true, false) == before:
            return found, Way(true, false)


class Relevance:
    """Chains back from a goal. Things never block each other, so no other step can help it."""

    def __init__(self, ground: Ground, moves: Sequence[Move], spots: set[str]) -> None:
        self._ground, self._spots = ground, spots
        self._travel = [move for move in moves if move.action.name in TRAVEL]
        self._makers: dict[tuple[int, bool], list[Move]] = {}
        for move in moves:
            for mask, truth in ((move.adds, True), (move.deletes, False)):
                for bit in each_bit(mask):
                    self._makers.setdefault((bit, truth), []).append(move)

    def actions_for(self, goal: Way) -> set[Fact]:
        agenda = [(bit, True) for bit in each_bit(goal.true)]
        agenda += [(bit, False) for bit in each_bit(goal.false)]
        actions, wanted = {move.action for move in self._travel}, set[tuple[int, bool]]()
        while agenda:
            if (want := agenda.pop()) not in wanted and self._can_fail(*want):
                wanted.add(want)
                for move in self._helpers(*want):
                    actions.add(move.action)
                    agenda += self._needs(move, want[0])
        return actions

    def _can_fail(self, bit: int, truth: bool) -> bool:
        if bit & (self._ground.hand | self._ground.rooms):
            return False
        return bool(self._ground.start & bit) != truth or (bit, not truth) in self._makers

    def _helpers(self, bit: int, truth: bool) -> Iterator[Move]:
        name = next(self._ground.bits.facts(bit)).name
        for move in self._makers.get((bit, truth), ()):
            verb, arguments = move.action
            if verb == "brew" and truth and name != "brewed":
                continue
            if name != "holding" or truth or (verb in PUTS and arguments[1] in self._spots):
                yield move

    def _needs(self, move: Move, changed: int) -> Iterator[tuple[int, bool]]:
        verb = move.action.name
        # A thing is never put somewhere only so as to be taken from there.
        given = changed | (move.deletes if verb in _TAKES else 0)
        yield from ((bit, True) for bit in each_bit(move.true & ~given))
        yield from ((bit, False) for bit in each_bit(move.false & ~given))
        if verb in _TAKES:
            # It may have to be put down again, and then taken up.
            yield from ((move.adds, False), (move.adds, True))
