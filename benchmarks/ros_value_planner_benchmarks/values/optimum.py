"""The exact optimum of a small home, by dynamic programming over every state and every second.

It shares no code with the reasoner. It models the domain's actions itself, and its plan is
replayed in the simulator, which must score it the same.
"""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import duration_of
from ros_value_planner.world.values.persona import weigh
from ros_value_planner.world.values.rules import Rule, Values

ROBOT = "robot"
# An item's axis has one value for lying on the table of each room, and then these two.
HELD = -2
KEPT = -1
# The other axes are 1 where a thing is as it should be: shut, off or clean.
_CHORES = {"switched_on": "switch_off", "spilled": "mop_up", "dirty": "wipe"}


class Move(NamedTuple):
    """An action, with the values that it needs and sets on the axes of the state."""

    action: Fact
    seconds: int
    needs: dict[str, int]
    sets: dict[str, int]
    needs_free_hand: bool = False


@dataclass
class SmallHome:
    """A small home as an array of states, with one axis for the robot and one for each object.

    Each room has a table. Only items that start in the wrong place are modelled.
    """

    state: State
    values: Values

    def __post_init__(self) -> None:
        state = self.state
        self.rooms = state.universe.members["room"]
        self.room_of = {pair[0]: pair[1] for pair in self._all("in_room")}
        self.tables = {self.room_of[f]: f for (f,) in self._all("surface") if f.startswith("table")}
        self.start = {ROBOT: self.rooms.index(next(self._all("agent_at"))[0])}
        self.rules: dict[str, Rule] = {}
        self.homes: dict[str, Fact] = {}
        self.moves: list[Move] = []
        # With everything open, each container shows which rule wants it shut.
        all_open = State(state.universe, frozenset(f for f in state.facts if f.name != "closed"))
        for want in self.values.wants(all_open):
            goal = want.goal[0].fact
            if goal.arguments:
                self.rules[goal.arguments[0]] = want.rule
                self._add_chore(goal)
        self._add_passages()
        self.sizes = {name: len(self.rooms) + 2 if name in self.homes else 2 for name in self.start}
        self.sizes[ROBOT] = len(self.rooms)

    def _all(self, predicate: str) -> Iterator[tuple[str, ...]]:
        return (fact.arguments for fact in sorted(self.state.facts) if fact.name == predicate)

    def _add(self, action: Fact, room: str, needs: Any, sets: Any, free_hand: bool = False) -> None:
        seconds = round(duration_of(action, self.state))
        self.moves.append(
            Move(action, seconds, {ROBOT: self.rooms.index(room)} | needs, sets, free_hand)
        )

    def _add_chore(self, goal: Fact) -> None:
        thing = goal.arguments[0]
        if len(goal.arguments) == 2:
            return self._add_item(goal)
        room = self.room_of[thing]
        self.start[thing] = int(goal.name == "closed" and goal in self.state.facts)
        if goal.name == "closed":
            self._add(Fact("close", (thing, room)), room, {thing: 0}, {thing: 1})
            return self._add(Fact("open", (thing, room)), room, {thing: 1}, {thing: 0})
        if goal.name == "switched_on" or goal in self.state.facts:
            action = Fact(_CHORES[goal.name], (thing, room))
            self._add(action, room, {thing: 0}, {thing: 1}, goal.name != "switched_on")
        return None

    def _add_item(self, goal: Fact) -> None:
        item, place = goal.arguments
        self.homes[item] = goal
        (table,) = (pair[1] for pair in self._all("on_surface") if pair[0] == item)
        self.start[item] = self.rooms.index(self.room_of[table])
        for index, room in enumerate(self.rooms):
            there = item, self.tables[room], room
            self._add(Fact("pick", there), room, {item: index}, {item: HELD}, True)
            self._add(Fact("place", there), room, {item: HELD}, {item: index})
        verb = "put_in" if goal.name == "in_receptacle" else "place"
        room = self.room_of[place]
        is_open = {place: 0} if Fact("openable", (place,)) in self.state.facts else {}
        self._add(Fact(verb, (item, place, room)), room, {item: HELD} | is_open, {item: KEPT})

    def _add_passages(self) -> None:
        for here, there in self._all("adjoins"):
            self._add(Fact("move", (here, there)), here, {}, {ROBOT: self.rooms.index(there)})
        for way in self._all("connects"):
            door, here, there = way
            needs = {door: 0} if Fact("closed", (door,)) in self.state.facts else {}
            self._add(Fact("go_through", way), here, needs, {ROBOT: self.rooms.index(there)})
            if needs:
                self.start[door] = 1
                self._add(Fact("open_door", way), here, {door: 1}, {door: 0})

    def axis(self, name: str, holds: int) -> Any:
        """Return an array that is 1 in the states where `name` has the value `holds`."""
        shape = [size if other == name else 1 for other, size in self.sizes.items()]
        return np.eye(self.sizes[name], dtype=np.float32)[holds].reshape(shape)

    def index(self, values: Mapping[str, int]) -> tuple[Any, ...]:
        """Return the index that selects the states with these values."""
        return tuple(values.get(name, slice(None)) for name in self.sizes)


def best_plan(
    state: State, values: Values, weights: Mapping[str, float], seconds: int
) -> tuple[float, list[Fact]]:
    """Return the highest weighted gain that is possible in `seconds`, and a plan that earns it."""
    home = SmallHome(state, values)
    final, loss = _worth(home, weights)
    hands_full = sum(home.axis(item, HELD) for item in home.homes) + np.zeros_like(final)
    barred = np.where(hands_full > 0, -np.inf, 0).astype(np.float32)
    steps = []
    for move in home.moves:
        before = home.index(move.needs)
        after = home.index(move.needs | move.sets)
        move_cost = -loss[before] * move.seconds + (barred[before] if move.needs_free_hand else 0)
        steps.append((move, before, after, move_cost.astype(np.float32)))
    # best[n] is the highest gain that is possible from each state with n seconds left.
    best = [final]
    for left in range(1, seconds + 1):
        layer = final - loss * left
        for move, before, after, move_cost in steps:
            if move.seconds <= left:
                np.maximum(
                    layer[before], best[left - move.seconds][after] + move_cost, out=layer[before]
                )
        best.append(layer)

    plan: list[Fact] = []
    here = home.start
    left = seconds
    while True:
        at = home.index(here)
        gain = final[at] - loss[at] * left
        choice = None
        for move in home.moves:
            is_barred = move.needs_free_hand and hands_full[at] > 0
            if move.seconds <= left and move.needs.items() <= here.items() and not is_barred:
                then = (
                    best[left - move.seconds][home.index(here | move.sets)]
                    - loss[at] * move.seconds
                )
                if then > gain + 1e-6:
                    gain = then
                    choice = move
        if choice is None:
            return float(best[seconds][home.index(home.start)]), plan
        plan.append(choice.action)
        here = here | choice.sets
        left = left - choice.seconds


def _worth(home: SmallHome, weights: Mapping[str, float]) -> tuple[Any, Any]:
    """Return what each state is worth at the end, and what it loses each second."""
    final = np.zeros(tuple(home.sizes.values()), dtype=np.float32)
    loss = np.zeros_like(final)
    by_rule = sorted(home.rules.items(), key=lambda entry: entry[1].name)
    for rule, entries in itertools.groupby(by_rule, key=lambda entry: entry[1]):
        things = [thing for thing, _ in entries]
        met = sum(home.axis(thing, KEPT) for thing in things)
        net = met - sum(thing not in home.homes and home.start[thing] for thing in things)
        paid = np.where(net < 0, net, (1 - rule.repeat**net) / (1 - rule.repeat))
        final += weigh(rule.gains, weights) * paid
        loss += weigh(rule.loss, weights) / 60 * (len(things) - met)
    return final, loss
