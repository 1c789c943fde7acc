"""Reading actions, instantaneous and durative."""

from collections.abc import Iterator
from dataclasses import replace

from ros_value_planner.errors import InputError, Place, UnsupportedError, unknown
from ros_value_planner.world.pddl.domain import Action, Timing
from ros_value_planner.world.pddl.formulas import DURATION, Scope, chained
from ros_value_planner.world.pddl.model import (
    TOTAL_COST,
    TRUE,
    And,
    Arithmetic,
    Effect,
    Number,
    Update,
    terms_in,
)
from ros_value_planner.world.pddl.syntax import Expression, Group, Word, as_group, as_word, mentions

_KEYS = {
    ":action": (":parameters", ":precondition", ":effect"),
    ":durative-action": (":parameters", ":duration", ":condition", ":effect"),
}
_START, _THROUGHOUT, _END = "at start", "over all", "at end"
_UNSUPPORTED_KEYS = {":observe": "sensing actions", ":vars": "local variables"}


def read_action(scope: Scope, section: Group) -> Action:
    if len(section.items) < 2:
        raise InputError(section.place, "expected the action's name")
    name, parts = as_word(section.items[1], "the action's name"), _parts(section)
    parameters = scope.variables(parts[":parameters"])
    scope = scope.extended(parameters)
    if section.head == ":action":
        effects = scope.effects(parts[":effect"])
        precondition = scope.condition(parts[":precondition"])
        return Action(name, parameters, precondition, effects, _cost(effects, scope, section.place))

    duration = _duration(parts[":duration"], scope)
    scope = replace(scope, duration=duration)
    conditions: dict[str, list[Expression]] = {_START: [], _THROUGHOUT: [], _END: []}
    changes: dict[str, list[Expression]] = {_START: [], _END: []}
    for key, by_time in ((":condition", conditions), (":effect", changes)):
        for time, expression in _timed(parts[key], tuple(by_time)):
            by_time[time].append(expression)
    at_start, invariant, at_end = (And(tuple(map(scope.condition, c))) for c in conditions.values())
    first, last = (tuple(e for part in c for e in scope.effects(part)) for c in changes.values())

    # ?duration is read as its formula, which is right as long as the formula keeps its value.
    updated = {e.change.term.name for e in first if isinstance(e.change, Update)}
    later = (*conditions[_THROUGHOUT], *conditions[_END], *changes[_END])
    if any(term.name in updated for term in terms_in(duration)) and any(
        mentions(part, DURATION) for part in later
    ):
        cause = "?duration after a start that changes the duration's own terms is not supported"
        raise UnsupportedError(section.place, cause)
    timing = Timing(duration, invariant, at_end, last)
    return Action(name, parameters, at_start, first, duration, timing)


def _parts(section: Group) -> dict[str, Expression]:
    keys = _KEYS[section.head]
    parts: dict[str, Expression] = {}
    stream = iter(section.items[2:])
    for key in stream:
        name = as_word(key, f"one of {', '.join(keys)} (is a ')' missing above?)")
        if name in _UNSUPPORTED_KEYS:
            raise UnsupportedError(key.place, f"{_UNSUPPORTED_KEYS[name]} are not supported")
        if name not in keys:
            raise InputError(key.place, unknown("keyword", name, keys))
        value = next(stream, None)
        if value is None or name in parts:
            raise InputError(key.place, f"expected {name} once, followed by its value")
        parts[name] = value
    return dict.fromkeys(keys, Group(section.place)) | parts


def _cost(effects: tuple[Effect, ...], scope: Scope, place: Place) -> Number:
    """As PDDL has it: with costs, an action that names none is free; without, each costs 1."""
    costs = []
    for effect in effects:
        match effect:
            case Effect(variables, condition, Update(term, Arithmetic("+", left, cost))):
                if term == left == TOTAL_COST and not variables and condition == TRUE:
                    costs.append(cost)
    if costs:
        return chained("+", costs, place)
    return 0.0 if TOTAL_COST.name in scope.domain.functions else 1.0


def _duration(expression: Expression, scope: Scope) -> Number:
    expected = f":duration (= {DURATION} ...)"
    group = as_group(expression, expected)
    if group.head == "and" and len(group.items) == 2:
        return _duration(group.items[1], scope)
    if group.head in ("and", "at", "<", "<=", ">", ">="):
        raise UnsupportedError(group.place, "duration inequalities are not supported")
    if group.head != "=" or as_word(group.operands(2)[0], DURATION) != DURATION:
        raise InputError(group.place, f"expected {expected}")
    return scope.number(group.items[2])


def _timed(expression: Expression, times: tuple[str, ...]) -> Iterator[tuple[str, Expression]]:
    """Each part of a durative condition or effect, with its time and without its time's wrapper."""
    expected = " or ".join(f"({time} ...)" for time in times)
    group = as_group(expression, expected)
    opening = " ".join(item.text for item in group.items[:2] if isinstance(item, Word))
    if group.head == "and" or not group.items:
        for item in group.items[1:]:
            yield from _timed(item, times)
    elif opening in times:
        if len(group.items) != 3:
            raise InputError(group.place, f"'{opening}' takes one operand; join several with 'and'")
        yield opening, group.items[2]
    elif group.head == "forall":
        for time, body in _timed(group.operands(2)[1], times):
            yield time, Group(group.place, [*group.items[:2], body])
    elif group.head == "when" and _THROUGHOUT not in times:
        yield from _timed_conditional(group, times)
    elif group.head == "preference":
        raise UnsupportedError(group.place, "preferences are not supported")
    elif mentions(group, "#t"):
        raise UnsupportedError(group.place, "continuous effects are not supported")
    else:
        raise InputError(group.place, f"expected {expected}; found '({opening}'")


def _timed_conditional(group: Group, times: tuple[str, ...]) -> Iterator[tuple[str, Expression]]:
    premise, body = group.operands(2)
    premises = list(_timed(premise, (_START, _THROUGHOUT, _END)))
    guard = Group(premise.place, [Word("and", premise.place), *(part for _, part in premises)])
    for time, effect in _timed(body, times):
        if any(when != time for when, _ in premises):
            cause = "conditional effects whose condition is at another time are not supported"
            raise UnsupportedError(group.place, cause)
        yield time, Group(group.place, [group.items[0], guard, effect])
