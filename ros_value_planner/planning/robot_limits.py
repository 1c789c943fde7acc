"""Keeping plans within what a particular robot can do."""

import itertools
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from ros_value_planner.errors import InputError, Place
from ros_value_planner.messages.plans import GroundRequest, GroundResponse, Verdict
from ros_value_planner.messages.robot import Limit
from ros_value_planner.messages.wording import shortened
from ros_value_planner.planning.avoidance import avoiding
from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.pddl.domain import Action, Domain
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.model import TRUE, And, Formula, conjuncts
from ros_value_planner.world.pddl.syntax import parse_one
from ros_value_planner.world.plans import flaw_in
from ros_value_planner.world.state import State, Universe

_CAUSES_NAMED = 3
_EXCUSE_SECONDS = 5.0


def further_condition(text: str, action: Action, domain: Domain, place: Place) -> Formula:
    scope = Scope(domain, domain.constants).extended(action.parameters)
    return scope.condition(parse_one(text, place))


def _barred(limit: Limit, action: Action) -> dict[str, tuple[str, ...]]:
    named = {limit.other_parameter: limit.other_objects, limit.parameter: limit.objects}
    return {name: named[name] for name in action.parameters if name in named}


def within_limits(state: State, limits: Sequence[Limit]) -> State:
    """The same state, in a domain that has only what the robot can do."""
    if not limits:
        return state
    domain, types = state.domain, state.universe.types
    actions, predicates, marks = dict(domain.actions), dict(domain.predicates), set[Fact]()
    for limit in limits:
        if (action := actions.pop(limit.action, None)) is None:
            continue
        need: Formula
        if limit.parameter in action.parameters:
            barred = _barred(limit, action)
            # No user's name has a space.
            mark = " ".join(["beyond", limit.action, *(parameter[1:] for parameter in barred)])
            predicates[mark] = tuple(action.parameters[parameter] for parameter in barred)
            combinations = itertools.product(*barred.values())
            marks.update(Fact(mark, names) for names in combinations if types.keys() >= {*names})
            need = Literal(Fact(mark, tuple(barred)), False)
        else:
            try:
                need = further_condition(limit.needs, action, domain, Place("limit"))
            except InputError:  # it has no condition, or none that can be met for certain
                continue
        others = (part for part in conjuncts(action.precondition) if part != need)
        actions[limit.action] = replace(action, precondition=And((*others, need)))
    narrowed = replace(domain, actions=actions, predicates=predicates)
    universe = Universe(narrowed, state.universe.objects.values())
    return replace(state, universe=universe, facts=state.facts | marks)


def beyond(step: Fact, domain: Domain, limits: Sequence[Limit]) -> str | None:
    """Why the robot cannot take this step in any state, if it cannot."""
    binding = (action := domain.actions[step.name]).binding(step)
    for limit in limits:
        if limit.action == step.name and not (limit.parameter or limit.needs):
            return f"this robot cannot do {step}: {limit.why}"
        applies = limit.action == step.name and limit.parameter in binding
        if applies and all(binding[name] in them for name, them in _barred(limit, action).items()):
            return f"this robot cannot do {step}: {binding[limit.parameter]} {limit.why}"
    return None


def excess_in(steps: Sequence[Step], state: State, limits: Sequence[Limit]) -> str | None:
    """How a plan that is valid in the domain goes beyond the robot, if it does."""
    if not limits:
        return None
    causes = filter(None, (beyond(step.action, state.domain, limits) for step in steps))
    return next(causes, None) or flaw_in(steps, within_limits(state, limits), TRUE)


def excuse(
    state: State, goal: Formula, request: GroundRequest, plan: Callable[..., GroundResponse]
) -> str:
    """Name the limits that leave this goal without a plan, in words to follow "no plan exists".

    They are the ones that a plan without limits goes beyond, and that no other plan gets round.
    The text is empty if there would be no plan without limits either. `plan` is `Planner.plan`.
    """
    deadline = time.monotonic() + _EXCUSE_SECONDS

    def plan_within(limits: Sequence[Limit]) -> GroundResponse:
        return plan(avoiding(within_limits(state, limits), request.avoid), goal, deadline)

    unlimited = plan_within(())
    if unlimited.verdict is Verdict.UNSOLVABLE:
        return ""
    if unlimited.verdict is not Verdict.SOLVED:
        return " for this robot"
    steps = unlimited.steps
    causes = {limit: cause for limit in request.limits if (cause := _cause_in(steps, state, limit))}
    for limit in list(causes):
        kept = [other for other in request.limits if other == limit or other not in causes]
        if len(causes) > 1 and plan_within(kept).verdict is Verdict.SOLVED:
            del causes[limit]
    if not causes:
        return ""
    first, *others = dict.fromkeys(causes.values())
    return " " + shortened([first, *(f"nor {cause}" for cause in others)], _CAUSES_NAMED)


def _cause_in(steps: Sequence[Step], state: State, limit: Limit) -> str | None:
    """How this limit stands in the way of these steps, if it does."""
    own = [step.action for step in steps if step.action.name == limit.action]
    if limit.needs and not limit.parameter:
        is_unmet = own and excess_in(steps, state, [limit])
        return f"without {limit.action}, which needs {limit.needs}" if is_unmet else None
    for step in own:
        if beyond(step, state.domain, [limit]):
            subject = state.domain.actions[step.name].binding(step).get(limit.parameter, "")
            why = f"{subject} {limit.why}".strip()
            return f"without {limit.action}, and {why or 'this robot cannot do that'}"
    return None
