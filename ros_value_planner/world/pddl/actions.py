"""Reading PDDL actions, both instantaneous and durative."""

from collections.abc import Iterator
from dataclasses import replace

from ros_value_planner.errors import InputError, Place, UnsupportedError, unknown
from ros_value_planner.world.pddl.domain import Action, Timing
from ros_value_planner.world.pddl.formulas import DURATION, Scope, chain_operands
from ros_value_planner.world.pddl.model import (
    TOTAL_COST,
    TRUE,
    And,
    Arithmetic,
    Effect,
    Number,
    Update,
    Variables,
    terms_in,
)
from ros_value_planner.world.pddl.syntax import Expression, Group, Word, as_group, as_word, mentions

_KEYS = {
    ":action": (":parameters", ":precondition", ":effect"),
    ":durative-action": (":parameters", ":duration", ":condition", ":effect"),
}
_START = "at start"
_THROUGHOUT = "over all"
_END = "at end"
_UNSUPPORTED_KEYS = {":observe": "sensing actions", ":vars": "local variables"}


def read_action(scope: Scope, section: Group) -> Action:
    """Read one `:action` or `:durative-action` section."""
    if len(section.items) < 2:
        raise InputError(section.place, "expected the action's name")
    name = as_word(section.items[1], "the action's name")
    parts = _parts(section)
    parameters = scope.variables(parts[":parameters"])
    scope = scope.extended(parameters)
    if section.head == ":durative-action":
        return _read_durative(name, parameters, parts, scope, section.place)
    effects = scope.effects(parts[":effect"])
    precondition = scope.condition(parts[":precondition"])
    return Action(name, parameters, precondition, effects, _cost(effects, scope, section.place))


def _read_durative(
    name: str, parameters: Variables, parts: dict[str, Expression], scope: Scope, place: Place
) -> Action:
    duration = _duration(parts[":duration"], scope)
    scope = replace(scope, duration=duration)
    conditions = _by_time(parts[":condition"], (_START, _THROUGHOUT, _END))
    effects = _by_time(parts[":effect"], (_START, _END))

    def condition_at(time: str) -> And:
        return And(tuple(scope.condition(part) for part in conditions[time]))

    def effects_at(time: str) -> tuple[Effect, ...]:
        return tuple(effect for part in effects[time] for effect in scope.effects(part))

    start_condition = condition_at(_START)
    invariant = condition_at(_THROUGHOUT)
    end_condition = condition_at(_END)
    start_effects = effects_at(_START)
    end_effects = effects_at(_END)

    # ?duration is replaced by its formula. That is wrong if the start changes the formula's value.
    updated = {e.change.term.name for e in start_effects if isinstance(e.change, Update)}
    start_changes_duration = any(term.name in updated for term in terms_in(duration))
    later = (*conditions[_THROUGHOUT], *conditions[_END], *effects[_END])
    if start_changes_duration and any(mentions(part, DURATION) for part in later):
        cause = "?duration after a start that changes the duration's own terms is not supported"
        raise UnsupportedError(place, cause)
    timing = Timing(duration, invariant, end_condition, end_effects)
    return Action(name, parameters, start_condition, start_effects, cost=duration, timing=timing)


def _by_time(expression: Expression, times: tuple[str, ...]) -> dict[str, list[Expression]]:
    parts: dict[str, list[Expression]] = {time: [] for time in times}
    for time, part in _timed(expression, times):
        parts[time].append(part)
    return parts


def _parts(section: Group) -> dict[str, Expression]:
    """Return the value of each keyword of an action. A missing keyword has an empty group."""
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
    """Return the sum of the action's unconditional increases of (total-cost).

    As in PDDL, an action with none costs 0 if the domain has costs, and 1 if it does not.
    """
    costs = []
    for effect in effects:
        match effect:
            case Effect(variables, condition, Update(term, Arithmetic("+", left, cost))):
                if term == left == TOTAL_COST and not variables and condition == TRUE:
                    costs.append(cost)
    if costs:
        return chain_operands("+", costs, place)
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
    """Yield the time and the body of each part of a durative condition or effect."""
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
    """Split a `when` of a durative action into one `when` for each timed effect."""
    premise, body = group.operands(2)
    premises = list(_timed(premise, (_START, _THROUGHOUT, _END)))
    guard = Group(premise.place, [Word("and", premise.place), *(part for _, part in premises)])
    for time, effect in _timed(body, times):
        if any(when != time for when, _ in premises):
            cause = "conditional effects whose condition is at another time are not supported"
            raise UnsupportedError(group.place, cause)
        yield time, Group(group.place, [group.items[0], guard, effect])
