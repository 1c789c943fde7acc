"""A plan with its causal links, which say what each step is for."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ros_value_planner.messages.plans import CausalLink
from ros_value_planner.world.facts import Binding, Fact, Literal, Step
from ros_value_planner.world.pddl.model import EQUALS, And, Exists, ForAll, Formula, Or
from ros_value_planner.world.state import State, without_variables
from ros_value_planner.world.transitions import changes_of


class Link(NamedTuple):
    """A causal link: the step `supplier` makes a literal true for the step `consumer`."""

    literal: Literal
    # This is None if the literal holds from the start.
    supplier: int | None
    # The goal's index is the one after the last step's.
    consumer: int


def support(formula: Formula, state: State, binding: Binding) -> Iterator[Literal]:
    """Yield the literals that make `formula` true. Of a disjunction, it takes one true part."""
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
            if witness := next(
                state.bindings(variables, body, without_variables(binding, variables)), None
            ):
                yield from support(body, state, witness)
        case ForAll(variables, body):
            for inner in state.universe.completions(
                without_variables(binding, variables), variables
            ):
                yield from support(body, state, inner)


def conditions_of(action: Fact, state: State) -> list[Literal]:
    """Return the literals that this action relies on in this state."""
    schema = state.domain.actions[action.name]
    binding = schema.binding(action)
    needs = list(support(schema.precondition, state, binding))
    if schema.timing:
        later = And((schema.timing.invariant, schema.timing.end_condition))
        needs += filter(state.holds, support(later, state, binding))
    return needs


class PlanGraph:
    """Finds which steps are still needed, and why one cannot be taken.

    The links leave out numbers and overlaps, so what they suggest is validated before it is used.
    """

    def __init__(
        self, steps: Sequence[Step], state: State, goal: Formula, done: Collection[int] = ()
    ) -> None:
        """`state` is the state after the steps that are `done`."""
        self.steps = tuple(steps)
        self.goal = goal
        self.done = set(done)
        self.links: list[Link] = []
        self._effects: dict[int, dict[Fact, bool]] = {}
        # The steps that change a quantity which some condition tests. They are always needed.
        self._numeric_steps: set[int] = set()
        suppliers: dict[Fact, int] = {}
        tested = state.domain.functions_tested_with(goal)
        for index in self.pending:
            action = steps[index].action
            self._link([*conditions_of(action, state), *_triggers(action, state)], suppliers, index)
            changes = changes_of(action, state)
            before = state
            state = changes.applied_to(before)
            changed = {fact: fact in state.truths for fact in before.truths ^ state.truths}
            self._effects[index] = changes.truth | changed
            suppliers.update(dict.fromkeys(changed, index))
            if any(term.name in tested for term in changes.quantities):
                self._numeric_steps.add(index)
        self._link(support(goal, state, {}), suppliers, len(steps))

    @property
    def pending(self) -> list[int]:
        return [index for index in range(len(self.steps)) if index not in self.done]

    @property
    def pending_steps(self) -> list[Step]:
        return [self.steps[index] for index in self.pending]

    def needed(self, belief: State) -> list[int]:
        """Return the pending steps that supply a needed literal which would else be false."""
        pending = set(self.pending)
        needed = {len(self.steps)} | (self._numeric_steps & pending)
        size = 0
        while size < len(needed):
            size = len(needed)
            for literal, supplier, consumer in reversed(self.links):
                if consumer in needed and supplier in pending:
                    earlier = (index for index in needed if index < consumer)
                    if not belief.holds(literal) or any(self._undoes(i, literal) for i in earlier):
                        needed.add(supplier)
        return sorted(needed)[:-1]

    def broken_links(self, belief: State) -> list[Link]:
        """Return the links that should hold by now, are still needed, and do not hold."""
        pending = self.pending
        needed = {*self.needed(belief), len(self.steps)}
        return [
            link
            for link in self.links
            if link.consumer in needed
            and link.supplier not in pending
            and not belief.holds(link.literal)
        ]

    def supplied_by(self, index: int) -> list[Literal]:
        return list(dict.fromkeys(link.literal for link in self.links if link.supplier == index))

    def first_unaffected(self, indices: Iterable[int]) -> int:
        """Return the first step after these, and after all steps that depend on them."""
        affected = set(indices)
        for link in self.links:
            if link.supplier in affected and link.consumer < len(self.steps):
                affected.add(link.consumer)
        return max(affected, default=len(self.steps)) + 1

    def conditions_before(self, index: int) -> list[Literal]:
        """Return what must hold for the plan to be continued from this step."""
        return list(
            dict.fromkeys(
                literal
                for literal, supplier, consumer in self.links
                if consumer >= index and (supplier is None or supplier < index)
            )
        )

    def as_messages(self, state: State) -> tuple[CausalLink, ...]:
        """Return the links of changeable facts. Steps count from 1, and 0 is start or goal."""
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
    """Yield the literals that the action's conditional effects rely on."""
    schema = state.domain.actions[action.name]
    for effect in schema.effects:
        outer = without_variables(schema.binding(action), effect.variables)
        for inner in state.bindings(effect.variables, effect.condition, outer):
            yield from support(effect.condition, state, inner)
