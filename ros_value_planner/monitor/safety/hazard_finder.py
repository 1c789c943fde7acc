"""Finding the hazards and needs that are open in a state."""

from dataclasses import replace

from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import leaves
from ros_value_planner.world.safety.rules import Exemption, Hazard, at_worst
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import subgoal_for
from ros_value_planner.world.values.rules import Want


class HazardFinder:
    """Hazards come from the safety rules, and from value rules that have `interrupts`."""

    def __init__(self, run: RunState) -> None:
        self._run, self._rules = run, run.config.safety_rules
        # A safety rule replaces the value rule of its name, so that lifting it lifts both.
        self.value_rules = [
            rule
            for rule in run.config.values.rules.values()
            if rule.interrupts and rule.name not in self._rules.names
        ]
        conditions = [rule.condition for rule in self._rules.hazard_rules]
        conditions += [rule.condition for rule in self.value_rules]
        parts = [part for condition in conditions for part in leaves(condition)]
        parts += [literal for rule in self.value_rules for literal in rule.goal]
        # Only a change to one of these can open a hazard.
        self.predicates = {part.fact.name for part in parts if isinstance(part, Literal)}

    def open_in(self, state: State) -> list[Hazard]:
        """The worst first. Of those that one remedy would end, only the worst is given."""
        run = self._run
        # What the robot has turned on is on until it is seen to be off.
        if unsure := state.unknown & run.switches.turned_on:
            state = replace(state, facts=state.facts | unsure, unknown=state.unknown - unsure)
        found = self._rules.hazards(state, run.time_of_day())
        found += map(_of_want, run.config.values.wants(state, self.value_rules))
        if run.config.task:  # a task is all that the robot does, apart from ending what it began
            found = [hazard for hazard in found if self.turned_on_for(hazard)]
        in_use = run.switches.in_use(state) if found else set()
        distinct: dict[object, Hazard] = {}
        for hazard in sorted(found, key=lambda hazard: -hazard.severity):
            if not (_is_used(hazard, in_use) or self._is_asked_for(hazard, state)):
                key = hazard.id if hazard.is_need else _causes_in(hazard, state) or hazard.id
                distinct.setdefault(key, hazard)
        return list(distinct.values())

    def asked_for_in(self, state: State) -> list[Hazard]:
        """What would be a hazard, had it not been asked for."""
        found = self._rules.hazards(state, self._run.time_of_day())
        in_use = self._run.switches.in_use(state)
        return [h for h in found if self._is_asked_for(h, state) and not _is_used(h, in_use)]

    def in_doubt(self, state: State) -> list[Fact]:
        """The unknown facts that would be a hazard if they were true."""
        if not state.unknown:
            return []
        known = {hazard.id for hazard in self.open_in(state)}
        feared = (hazard for hazard in self.open_in(at_worst(state)) if hazard.id not in known)
        return sorted({fact for hazard in feared for fact, _ in hazard.causes} & state.unknown)

    def turned_on_for(self, hazard: Hazard) -> frozenset[Fact]:
        """What the robot itself has turned on, among the causes of this hazard."""
        return self._run.switches.turned_on & {fact for fact, holds in hazard.causes if holds}

    def _is_asked_for(self, hazard: Hazard, state: State) -> bool:
        """Asking is no excuse for a thing that somebody must stay beside."""
        return Exemption.ASKED_FOR in hazard.exemptions and any(
            self._run.was_asked_for(cause) and not self._rules.attendance_of(cause.fact, state)
            for cause in hazard.causes
        )


def _is_used(hazard: Hazard, in_use: set[Fact]) -> bool:
    is_used = any(holds and fact in in_use for fact, holds in hazard.causes)
    return is_used and Exemption.IN_USE in hazard.exemptions


def _causes_in(hazard: Hazard, state: State) -> frozenset[Literal]:
    return frozenset(filter(state.holds, hazard.causes))


def _of_want(want: Want) -> Hazard:
    rule, subgoal = want.rule, subgoal_for(want)
    objects = tuple(want.binding[variable] for variable in rule.variables)
    severity = sum(rule.loss.values())
    return Hazard(rule.name, objects, subgoal.purpose, severity, (subgoal,), frozenset(Exemption))
