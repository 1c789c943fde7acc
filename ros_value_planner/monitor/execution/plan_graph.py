"""A plan as a graph: its order gives the main edges, and causal links say what a step is for."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ros_value_planner.messages.plans import CausalLink
from ros_value_planner.world.facts import Binding, Fact, Literal, Step
from ros_value_planner.world.pddl.model import EQUALS, And, Exists, ForAll, Formula, Or
from ros_value_planner.world.state import State, without
from ros_value_planner.world.transitions import changes_of


class Link(NamedTuple):
    literal: Literal
    # None for the start.
    supplier: int | None
    # The goal's index is the one after the last step's.
    consumer: int


def support(formula: Formula, state: State, binding: Binding) -> Iterator[Literal]:
    """The literals by which `formula` holds. Of a choice, one that holds is taken."""
    match formula:
        case Literal(fact) if fact.name != EQUALS:
            yield formula.bind(binding)
        case And(parts):
            for part in parts:
                yield from support(part, state, binding)
        case Or(parts):
            if chosen := next((part for part in parts if state.holds(part, binding)), None):
                yield from support(chosen, state, binding)
        case Exists(variables, body):
            if witness := next(state.bindings(variables, body, without(binding, variables)), None):
                yield from support(body, state, witness)
        case ForAll(variables, body):
            for inner in state.universe.completions(without(binding, variables), variables):
                yield from support(body, state, inner)


def needs_of(action: Fact, state: State) -> list[Literal]:
    schema = state.domain.actions[action.name]
    binding = schema.binding(action)
    needs = list(support(schema.precondition, state, binding))
    if schema.timing:
        later = And((schema.timing.invariant, schema.timing.end_condition))
        needs += filter(state.holds, support(later, state, binding))
    return needs


class PlanGraph:
    """Links say which steps are still needed, and why one cannot be taken.

    They leave out numbers and overlaps, so what they suggest is validated before it is used.
    """

    def __init__(
        self, steps: Sequence[Step], state: State, goal: Formula, done: Collection[int] = ()
    ) -> None:
        """`state` is how things stand after the steps that are `done`."""
        self.steps, self.goal = tuple(steps), goal
        self.done = set(done)
        self.links: list[Link] = []
        self._effects: dict[int, dict[Fact, bool]] = {}
        self._counting: set[int] = set()
        suppliers: dict[Fact, int] = {}
        tested = state.domain.functions_tested_with(goal)
        for index in self.pending:
            action = steps[index].action
            self._link([*needs_of(action, state), *_triggers(action, state)], suppliers, index)
            changes = changes_of(action, state)
            before, state = state, changes.applied_to(state)
            changed = {fact: fact in state.truths for fact in before.truths ^ state.truths}
            self._effects[index] = changes.truth | changed
            suppliers.update(dict.fromkeys(changed, index))
            if any(term.name in tested for term in changes.quantities):
                self._counting.add(index)
        self._link(support(goal, state, {}), suppliers, len(steps))

    @property
    def pending(self) -> list[int]:
        return [index for index in range(len(self.steps)) if index not in self.done]

    def needed(self, belief: State) -> list[int]:
        """The pending steps that supply something which is needed, and is not so already."""
        pending = set(self.pending)
        needed = {len(self.steps)} | self._counting & pending
        size = 0
        while size < len(needed):
            size = len(needed)
            for literal, supplier, consumer in reversed(self.links):
                if consumer in needed and supplier in pending:
                    spoilers = (index for index in needed if index < consumer)
                    if not belief.holds(literal) or any(self._undoes(i, literal) for i in spoilers):
                        needed.add(supplier)
        return sorted(needed)[:-1]

    def broken(self, belief: State) -> list[Link]:
        """The links that should hold by now, are still needed, and do not hold."""
        pending, needed = self.pending, {*self.needed(belief), len(self.steps)}
        return [
            link
            for link in self.links
            if link.consumer in needed
            and link.supplier not in pending
            and not belief.holds(link.literal)
        ]

    def supplied_by(self, index: int) -> list[Literal]:
        return list(dict.fromkeys(link.literal for link in self.links if link.supplier == index))

    def end_of_affected(self, indices: Iterable[int]) -> int:
        """The first step after these, and after all that depend on them."""
        affected = set(indices)
        for link in self.links:
            if link.supplier in affected and link.consumer < len(self.steps):
                affected.add(link.consumer)
        return max(affected, default=len(self.steps)) + 1

    def crossing(self, index: int) -> list[Literal]:
        """What must hold for the plan to be taken up at this step."""
        return list(
            dict.fromkeys(
                literal
                for literal, supplier, consumer in self.links
                if consumer >= index and (supplier is None or supplier < index)
            )
        )

    def as_messages(self, state: State) -> tuple[CausalLink, ...]:
        """Without the links of facts that no action changes."""
        varying = state.domain.changeable | state.domain.derived
        return tuple(
            CausalLink(
                str(literal),
                0 if supplier is None else supplier + 1,
                (consumer + 1) % (len(self.steps) + 1),
            )
            for literal, supplier, consumer in self.links
            if literal.fact.name in varying
        )

    def _undoes(self, index: int, literal: Literal) -> bool:
        return self._effects[index].get(literal.fact, literal.positive) != literal.positive

    def _link(self, needs: Iterable[Literal], suppliers: dict[Fact, int], consumer: int) -> None:
        self.links += [Link(n, suppliers.get(n.fact), consumer) for n in dict.fromkeys(needs)]


def _triggers(action: Fact, state: State) -> Iterator[Literal]:
    """What its conditional effects rest on."""
    schema = state.domain.actions[action.name]
    for effect in schema.effects:
        outer = without(schema.binding(action), effect.variables)
        for inner in state.bindings(effect.variables, effect.condition, outer):
            yield from support(effect.condition, state, inner)
