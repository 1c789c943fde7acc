"""Looking into an appliance before starting it, when what is in it is not known."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.homes.loading import Sight
from ros_value_planner.world.plans import schedule, states_along
from ros_value_planner.world.safety.rules import InspectionRule, SafetyRules
from ros_value_planner.world.search_places import SearchPlaces
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import changes_of, successor, why_cannot_start


class _Appliance(NamedTuple):
    rule: InspectionRule
    objects: tuple[str, ...]

    @property
    def binding(self) -> dict[str, str]:
        return dict(zip(self.rule.variables, self.objects, strict=True))

    @property
    def view(self) -> list[Literal]:
        return [literal.bind(self.binding) for literal in self.rule.seen_when]

    def is_started(self, state: State) -> bool:
        return state.holds(self.rule.before, self.binding)

    def is_known(self, state: State, was_known: bool) -> bool:
        """Whether its contents are known. They stay known while the robot stays beside it."""
        is_beside = state.holds(self.rule.beside, self.binding)
        return (was_known and is_beside) or all(map(state.holds, self.view))


class _BlindStart(NamedTuple):
    appliance: _Appliance
    step_index: int
    before: State


class Inspection:
    """Knows which appliances the robot has seen into, and adds a look to plans that need one."""

    def __init__(self, rules: SafetyRules, sight: Sight, spots: SearchPlaces) -> None:
        self._rules = rules
        self._sight = sight
        self._spots = spots
        self._known: set[_Appliance] = set()

    def observe(self, belief: State) -> None:
        appliances = self._appliances(belief)
        self._known = {each for each in appliances if each.is_known(belief, each in self._known)}

    def find_blind_start(self, steps: Sequence[Step], belief: State) -> str | None:
        """Say how a valid plan would start an appliance without a look inside, if it would."""
        if (start := self._blind_start(steps, belief)) is None:
            return None
        rule = start.appliance.rule.in_words(start.appliance.binding)
        return f"{steps[start.step_index].action} would break {rule}"

    def with_looks(self, steps: Sequence[Step], belief: State) -> tuple[Step, ...]:
        """Add the steps that look into each appliance, just before the step that starts it."""
        for _ in steps:
            if (start := self._blind_start(steps, belief)) is None:
                break
            if belief.domain.is_temporal or not (look := _look(start.appliance, start.before)):
                break
            actions = [step.action for step in steps]
            actions[start.step_index : start.step_index] = look
            steps = schedule(actions, belief)
        return tuple(steps)

    def _appliances(self, state: State) -> Iterator[_Appliance]:
        for rule in self._rules.inspection_rules:
            for binding in rule.bindings(state):
                yield _Appliance(rule, tuple(binding[variable] for variable in rule.variables))

    def _blind_start(self, steps: Sequence[Step], belief: State) -> _BlindStart | None:
        named = {name for step in steps for name in step.action.arguments}
        used = [each for each in self._appliances(belief) if named.issuperset(each.objects[:1])]
        # A robot that sees the whole home needs no look, unless some thing is missing.
        if not used or not (self._sight is Sight.ROOM or self._spots.missing(belief)):
            return None
        known = {each for each in used if each.is_known(belief, each in self._known)}
        before = belief
        for index, (_, _, after) in enumerate(states_along(steps, belief)):
            for each in used:
                if each not in known and each.is_started(after) and not each.is_started(before):
                    return _BlindStart(each, min(index, len(steps) - 1), before)
            known = {each for each in used if each.is_known(after, each in known)}
            before = after
        return None


def _look(appliance: _Appliance, state: State) -> list[Fact]:
    """Return steps that look inside and restore everything. Return none if there is no way."""
    actions = Relaxation(state).actions(appliance.view)
    undone: list[Literal] = []
    for action in actions:
        if why_cannot_start(action, state):
            return []
        undone += [Literal(fact, not value) for fact, value in changes_of(action, state).literals]
        state = successor(state, action)
    return [*actions, *Relaxation(state).actions(undone)]
