"""Ground actions (operators) that work on states of bits."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ros_value_planner.planning.bits import ALWAYS, NEVER, Bits, Check, Compiler
from ros_value_planner.world.facts import Binding, Fact, Literal
from ros_value_planner.world.pddl.model import Effect
from ros_value_planner.world.state import State, without_variables
from ros_value_planner.world.transitions import duration_of


class Operator(NamedTuple):
    """A ground action, with its precondition (`needs`) and its effects as bit masks."""

    action: Fact
    seconds: float
    needs: Check
    adds: int
    deletes: int
    # The conditional effects. Each has its condition, its adds and its deletes.
    conditional: tuple[tuple[Check, int, int], ...] = ()

    def applied_to(self, bits: int) -> int:
        """Return the state after this operator. The precondition is not checked."""
        adds = self.adds
        deletes = self.deletes
        for check, more_adds, more_deletes in self.conditional:
            if check.holds(bits):
                adds = adds | more_adds
                deletes = deletes | more_deletes
        return bits & ~deletes | adds

    @property
    def may_change(self) -> tuple[int, int]:
        """The bits that it may add and the bits that it may delete, under any condition."""
        adds = self.adds
        deletes = self.deletes
        for _, more_adds, more_deletes in self.conditional:
            adds = adds | more_adds
            deletes = deletes | more_deletes
        return adds, deletes

    @property
    def reads(self) -> int:
        """The bits that its precondition and the conditions of its effects depend on."""
        mask = self.needs.mask
        for check, _, _ in self.conditional:
            mask |= check.mask
        return mask


class Operators:
    """Grounds actions on demand and caches them. A durative action becomes one operator."""

    def __init__(self, bits: Bits, state: State) -> None:
        self._state = state
        changeable = state.domain.changeable
        self._compiler = Compiler(bits, state, lambda f: f.name in changeable, is_optimistic=True)
        self._cache: dict[Fact, Operator | None] = {}

    def among(self, objects: frozenset[str]) -> Iterator[Operator]:
        """Yield every operator that uses only these objects and that the static facts allow."""
        restricted = self._state.restricted_to(objects)
        narrowed = Compiler(self._compiler.bits, restricted, self._compiler.varies)
        for schema in restricted.domain.actions.values():
            for binding in narrowed.candidates(schema.parameters, schema.precondition, {}):
                action = Fact(schema.name, tuple(binding[name] for name in schema.parameters))
                if action not in self._cache:
                    self._cache[action] = self._ground(action, binding)
                if operator := self._cache[action]:
                    yield operator

    def _ground(self, action: Fact, binding: Binding) -> Operator | None:
        """Return the operator, or None if the action can never be taken."""
        schema = self._state.domain.actions[action.name]
        needs = self._compiler.check(schema.precondition, binding)
        seconds = duration_of(action, self._state)
        if needs == NEVER or not 0 <= seconds < math.inf:
            return None
        changes = self._compile_effects(schema.effects, binding)
        adds, deletes = changes.pop(ALWAYS, (0, 0))
        end_changes = self._compile_effects(
            schema.timing.end_effects if schema.timing else (), binding
        )
        end_adds, end_deletes = end_changes.pop(ALWAYS, (0, 0))
        conditional = tuple(
            (check, *masks) for check, masks in (*changes.items(), *end_changes.items())
        )
        adds = adds & ~end_deletes | end_adds
        return Operator(
            action=action,
            seconds=seconds,
            needs=needs,
            adds=adds,
            deletes=deletes | end_deletes,
            conditional=conditional,
        )

    def _compile_effects(
        self, effects: Iterable[Effect], binding: Binding
    ) -> dict[Check, tuple[int, int]]:
        """Return the adds and deletes under each condition. Numeric effects are ignored."""
        compiler = self._compiler
        changes: dict[Check, tuple[int, int]] = {}
        for effect in effects:
            literal = effect.change
            if not isinstance(literal, Literal):
                continue
            outer = without_variables(binding, effect.variables)
            for inner in compiler.candidates(effect.variables, effect.condition, outer):
                check = compiler.check(effect.condition, inner)
                if check == NEVER:
                    continue
                bit = compiler.bits.of(literal.fact.bind(inner))
                adds, deletes = changes.get(check, (0, 0))
                if literal.positive:
                    adds |= bit
                else:
                    deletes |= bit
                changes[check] = adds, deletes
        return changes
