"""Finding the hazards and needs that are open in a state."""

from dataclasses import replace

from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.requests.store import AcceptedRequest
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import leaves
from ros_value_planner.world.safety.rules import Exemption, Hazard, with_unknown_as_true
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import subgoal_for
from ros_value_planner.world.values.rules import Want


class HazardFinder:
    """Finds hazards by the safety rules, and by the value rules that have `interrupts`."""

    def __init__(self, context: MonitorContext) -> None:
        self._context = context
        self._rules = context.config.safety_rules
        # A safety rule replaces the value rule of its name, so that lifting it lifts both.
        self.value_rules = [
            rule
            for rule in context.config.values.rules.values()
            if rule.interrupts and rule.name not in self._rules.names
        ]
        conditions = [rule.condition for rule in self._rules.hazard_rules]
        conditions += [rule.condition for rule in self.value_rules]
        parts = [part for condition in conditions for part in leaves(condition)]
        parts += [literal for rule in self.value_rules for literal in rule.goal]
        # Only a change to one of these can open a hazard.
        self.predicates = {part.fact.name for part in parts if isinstance(part, Literal)}

    def open_in(self, state: State) -> list[Hazard]:
        """Return the hazards and needs, worst first. Of those with the same causes, only one."""
        context = self._context
        # What the robot has turned on counts as on until it is seen to be off.
        if unsure := state.unknown & context.switches.turned_on:
            state = replace(state, facts=state.facts | unsure, unknown=state.unknown - unsure)
        found = self._rules.hazards(state, context.clock.time_of_day())
        found += map(_hazard_from_want, context.config.values.wants(state, self.value_rules))
        if context.config.task:
            # With a task, the robot ends only the hazards that it has caused.
            found = [hazard for hazard in found if self.turned_on_for(hazard)]
        in_use = context.switches.in_use(state) if found else set()
        distinct: dict[object, Hazard] = {}
        for hazard in sorted(found, key=lambda hazard: -hazard.severity):
            if not (_is_used(hazard, in_use) or self._is_asked_for(hazard, state)):
                key = hazard.id if hazard.is_need else _causes_in(hazard, state) or hazard.id
                distinct.setdefault(key, hazard)
        return list(distinct.values())

    def asked_for_in(self, state: State) -> list[Hazard]:
        """Return what would be a hazard if a person had not asked for it."""
        found = self._rules.hazards(state, self._context.clock.time_of_day())
        in_use = self._context.switches.in_use(state)
        return [h for h in found if self._is_asked_for(h, state) and not _is_used(h, in_use)]

    def in_doubt(self, state: State) -> list[Fact]:
        """Return the unknown facts that would be a hazard if they were true."""
        if not state.unknown:
            return []
        known = {hazard.id for hazard in self.open_in(state)}
        feared = (
            hazard for hazard in self.open_in(with_unknown_as_true(state)) if hazard.id not in known
        )
        return sorted({fact for hazard in feared for fact, _ in hazard.causes} & state.unknown)

    def turned_on_for(self, hazard: Hazard) -> frozenset[Fact]:
        """Return the causes of this hazard that the robot itself has turned on."""
        return self._context.switches.turned_on & {fact for fact, holds in hazard.causes if holds}

    def is_excused_by(self, hazard: Hazard, state: State, request: AcceptedRequest) -> bool:
        """Whether the request wants the hazard's cause ended, but only when its turn has come."""
        settings = self._context.config.request_settings
        if settings is None:
            return False
        kept = request.kept_for_now(self._context.clock.household_time(), settings.respect_seconds)
        return not kept.isdisjoint(self._excusable_causes(hazard, state))

    def _is_asked_for(self, hazard: Hazard, state: State) -> bool:
        """Whether a request excuses the hazard."""
        requests = self._context.requests
        if any(map(requests.has_asked_for, self._excusable_causes(hazard, state))):
            return True
        return any(self.is_excused_by(hazard, state, request) for request in requests.open)

    def _excusable_causes(self, hazard: Hazard, state: State) -> list[Literal]:
        """No request excuses an unattended hob or tap."""
        if Exemption.ASKED_FOR not in hazard.exemptions:
            return []
        return [c for c in hazard.causes if not self._rules.attendance_of(c.fact, state)]


def _is_used(hazard: Hazard, in_use: set[Fact]) -> bool:
    is_used = any(holds and fact in in_use for fact, holds in hazard.causes)
    return is_used and Exemption.IN_USE in hazard.exemptions


def _causes_in(hazard: Hazard, state: State) -> frozenset[Literal]:
    return frozenset(filter(state.holds, hazard.causes))


def _hazard_from_want(want: Want) -> Hazard:
    rule = want.rule
    subgoal = subgoal_for(want)
    objects = tuple(want.binding[variable] for variable in rule.variables)
    severity = sum(rule.loss.values())
    return Hazard(rule.name, objects, subgoal.purpose, severity, (subgoal,), frozenset(Exemption))
