"""Ground actions over bits."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ros_value_planner.planning.bits import ALWAYS, NEVER, Bits, Check, Compiler
from ros_value_planner.world.facts import Binding, Fact, Literal
from ros_value_planner.world.pddl.model import Effect
from ros_value_planner.world.state import State, without
from ros_value_planner.world.transitions import duration_of


class Operator(NamedTuple):
    action: Fact
    seconds: float
    needs: Check
    adds: int
    deletes: int
    # Each is a condition, with what it adds and deletes.
    conditional: tuple[tuple[Check, int, int], ...] = ()

    def applied_to(self, bits: int) -> int:
        adds, deletes = self.adds, self.deletes
        for check, more_adds, more_deletes in self.conditional:
            if check.holds(bits):
                adds, deletes = adds | more_adds, deletes | more_deletes
        return bits & ~deletes | adds

    @property
    def may_change(self) -> tuple[int, int]:
        """All that it may add, and all that it may delete."""
        adds, deletes = self.adds, self.deletes
        for _, more_adds, more_deletes in self.conditional:
            adds, deletes = adds | more_adds, deletes | more_deletes
        return adds, deletes

    @property
    def reads(self) -> int:
        mask = self.needs.mask
        for check, _, _ in self.conditional:
            mask |= check.mask
        return mask


class Operators:
    """Grounds actions as they are asked for. A durative action is taken as one step."""

    def __init__(self, bits: Bits, state: State) -> None:
        self._state = state
        changeable = state.domain.changeable
        self._compiler = Compiler(bits, state, lambda f: f.name in changeable, is_hopeful=True)
        self._known: dict[Fact, Operator | None] = {}

    def among(self, objects: frozenset[str]) -> Iterator[Operator]:
        """Every action on these objects alone that the fixed facts allow."""
        small = self._state.restricted_to(objects)
        narrowed = Compiler(self._compiler.bits, small, self._compiler.varies)
        for schema in small.domain.actions.values():
            for binding in narrowed.candidates(schema.parameters, schema.precondition, {}):
                action = Fact(schema.name, tuple(binding[name] for name in schema.parameters))
                if action not in self._known:
                    self._known[action] = self._ground(action, binding)
                if operator := self._known[action]:
                    yield operator

    def _ground(self, action: Fact, binding: Binding) -> Operator | None:
        schema = self._state.domain.actions[action.name]
        needs = self._compiler.check(schema.precondition, binding)
        seconds = duration_of(action, self._state)
        if needs == NEVER or not 0 <= seconds < math.inf:
            return None
        changes = self._changes(schema.effects, binding)
        adds, deletes = changes.pop(ALWAYS, (0, 0))
        later = self._changes(schema.timing.end_effects if schema.timing else (), binding)
        later_adds, later_deletes = later.pop(ALWAYS, (0, 0))
        conditional = tuple((check, *masks) for check, masks in (*changes.items(), *later.items()))
        adds = adds & ~later_deletes | later_adds
        return Operator(action, seconds, needs, adds, deletes | later_deletes, conditional)

    def _changes(self, effects: Iterable[Effect], binding: Binding) -> dict[Check, tuple[int, int]]:
        compiler, changes = self._compiler, dict[Check, tuple[int, int]]()
        for effect in effects:
            if not isinstance(literal := effect.change, Literal):
                continue
            outer = without(binding, effect.variables)
            for inner in compiler.candidates(effect.variables, effect.condition, outer):
                if (check := compiler.check(effect.condition, inner)) != NEVER:
                    bit = compiler.bits.of(literal.fact.bind(inner))
                    adds, deletes = changes.get(check, (0, 0))
                    changes[check] = (
                        (adds | bit, deletes) if literal.positive else (adds, deletes | bit)
                    )
        return changes
