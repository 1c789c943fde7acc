"""Keeps plans within the limits of a particular robot, and says which limit prevents a plan."""

import itertools
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from ros_value_planner.errors import InputError, Place
from ros_value_planner.messages.people import join_with_limit
from ros_value_planner.messages.plans import GroundRequest, GroundResponse, Verdict
from ros_value_planner.messages.robot import Limit
from ros_value_planner.planning.avoidance import forbid_steps
from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.pddl.domain import Action, Domain
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.model import TRUE, And, Formula, conjuncts
from ros_value_planner.world.pddl.syntax import parse_one
from ros_value_planner.world.plans import why_plan_fails
from ros_value_planner.world.state import State, Universe

_CAUSES_NAMED = 3
_EXPLANATION_SECONDS = 5.0


def parse_extra_precondition(text: str, action: Action, domain: Domain, place: Place) -> Formula:
    """Parse a precondition that a robot adds to an action. Raise InputError if it is invalid."""
    scope = Scope(domain, domain.constants).extended(action.parameters)
    return scope.condition(parse_one(text, place))


def _forbidden_arguments(limit: Limit, action: Action) -> dict[str, tuple[str, ...]]:
    """Return the objects that the limit forbids for each parameter, in the action's order."""
    named = {limit.other_parameter: limit.other_objects, limit.parameter: limit.objects}
    return {name: named[name] for name in action.parameters if name in named}


def apply_limits(state: State, limits: Sequence[Limit]) -> State:
    """Return the same state, in a domain that has only the steps that the robot can take."""
    if not limits:
        return state
    domain = state.domain
    types = state.universe.types
    actions = dict(domain.actions)
    predicates = dict(domain.predicates)
    marker_facts = set[Fact]()
    for limit in limits:
        if (action := actions.pop(limit.action, None)) is None:
            continue
        need: Formula
        if limit.parameter in action.parameters:
            forbidden = _forbidden_arguments(limit, action)
            # A user's name cannot contain a space, so this name is free.
            marker = " ".join(["beyond", limit.action, *(parameter[1:] for parameter in forbidden)])
            predicates[marker] = tuple(action.parameters[parameter] for parameter in forbidden)
            for names in itertools.product(*forbidden.values()):
                if types.keys() >= set(names):
                    marker_facts.add(Fact(marker, names))
            need = Literal(Fact(marker, tuple(forbidden)), positive=False)
        else:
            try:
                need = parse_extra_precondition(limit.needs, action, domain, Place("limit"))
            except InputError:
                # The limit has no condition, or one that cannot be read. The action stays removed.
                continue
        others = (part for part in conjuncts(action.precondition) if part != need)
        actions[limit.action] = replace(action, precondition=And((*others, need)))
    narrowed = replace(domain, actions=actions, predicates=predicates)
    universe = Universe(narrowed, state.universe.objects.values())
    return replace(state, universe=universe, facts=state.facts | marker_facts)


def step_limit_violation(step: Fact, domain: Domain, limits: Sequence[Limit]) -> str | None:
    """Return why the robot cannot take this step in any state, or None if it can."""
    action = domain.actions[step.name]
    binding = action.binding(step)
    for limit in limits:
        if limit.action != step.name:
            continue
        if not (limit.parameter or limit.needs):
            return f"this robot cannot do {step}: {limit.why}"
        if limit.parameter in binding:
            forbidden = _forbidden_arguments(limit, action)
            if all(binding[name] in objects for name, objects in forbidden.items()):
                return f"this robot cannot do {step}: {binding[limit.parameter]} {limit.why}"
    return None


def plan_limit_violation(
    steps: Sequence[Step], state: State, limits: Sequence[Limit]
) -> str | None:
    """Return why the robot cannot follow a plan that is valid in the domain, or None if it can."""
    if not limits:
        return None
    for step in steps:
        if cause := step_limit_violation(step.action, state.domain, limits):
            return cause
    return why_plan_fails(steps, apply_limits(state, limits), TRUE)


def explain_limits(
    state: State, goal: Formula, request: GroundRequest, plan: Callable[..., GroundResponse]
) -> str:
    """Name the limits that leave this goal without a plan, in words to follow "no plan exists".

    A limit is named if the plan without limits breaks it, and no other plan avoids it. The text is
    empty if there is no plan without limits either. `plan` is `Planner.plan`.
    """
    deadline = time.monotonic() + _EXPLANATION_SECONDS

    def plan_within(limits: Sequence[Limit]) -> GroundResponse:
        return plan(forbid_steps(apply_limits(state, limits), request.avoid), goal, deadline)

    unlimited = plan_within(())
    if unlimited.verdict is Verdict.UNSOLVABLE:
        return ""
    if unlimited.verdict is not Verdict.SOLVED:
        return " for this robot"
    causes: dict[Limit, str] = {}
    for limit in request.limits:
        if cause := _describe_conflict(unlimited.steps, state, limit):
            causes[limit] = cause
    for limit in list(causes):
        kept = [other for other in request.limits if other == limit or other not in causes]
        if len(causes) > 1 and plan_within(kept).verdict is Verdict.SOLVED:
            del causes[limit]
    if not causes:
        return ""
    first, *others = dict.fromkeys(causes.values())
    return " " + join_with_limit([first, *(f"nor {cause}" for cause in others)], _CAUSES_NAMED)


def _describe_conflict(steps: Sequence[Step], state: State, limit: Limit) -> str | None:
    """Return how the limit prevents these steps, or None if it does not."""
    own_steps = [step.action for step in steps if step.action.name == limit.action]
    if limit.needs and not limit.parameter:
        is_unmet = own_steps and plan_limit_violation(steps, state, [limit])
        return f"without {limit.action}, which needs {limit.needs}" if is_unmet else None
    for step in own_steps:
        if step_limit_violation(step, state.domain, [limit]):
            subject = state.domain.actions[step.name].binding(step).get(limit.parameter, "")
            why = f"{subject} {limit.why}".strip()
            return f"without {limit.action}, and {why or 'this robot cannot do that'}"
    return None
