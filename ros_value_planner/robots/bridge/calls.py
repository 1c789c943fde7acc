"""One call of a skill, read from a robot file and checked as far as it can be."""

from collections import ChainMap
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.messages.any_type import (
    MessageError,
    Pending,
    filled,
    is_installed,
    type_named,
)
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.plugins import load_plugin
from ros_value_planner.robots.bridge.expressions import VARIABLE, Expression, UnreadableError
from ros_value_planner.robots.bridge.lookups import Anywhere
from ros_value_planner.robots.bridge.robot_file import CallEntry, Layers, full_type
from ros_value_planner.robots.bridge.templates import (
    Template,
    expressions_in,
    read_template,
    rendered,
)

HUB_TYPE = "plansys2_msgs/msg/ActionExecution"
FUNCTIONS = Anywhere().functions()

Evaluate = Callable[[Expression, Mapping[str, Any]], Any]


class Kind(StrEnum):
    ACTION = auto()
    SERVICE = auto()
    TOPIC = auto()
    PLANSYS2 = auto()
    PYTHON = auto()
    ASK = auto()


_FOLDERS = {Kind.ACTION: "action", Kind.SERVICE: "srv", Kind.TOPIC: "msg"}


@dataclass(frozen=True)
class Call:
    kind: Kind
    # For a question, its text.
    name: str
    type: str
    entry: CallEntry
    inputs: Template
    send: Template
    when: Expression | None
    succeeds_if: Expression | None
    errors: Mapping[ErrorType, Expression]

    def expressions(self) -> Iterator[Expression]:
        yield from expressions_in([self.inputs, self.send, self.when])
        yield from filter(None, (self.succeeds_if, *self.errors.values()))

    def prepared(self, names: Mapping[str, Any], evaluate: Evaluate) -> tuple[Any, Any]:
        """Its inputs, and what is to be sent."""
        inputs = rendered(self.inputs, lambda expression: evaluate(expression, names))
        inner: Mapping[str, Any] = ChainMap(inputs, dict(names))
        return inputs, rendered(self.send, lambda expression: evaluate(expression, inner))


def request_type(kind: Kind, type_name: str) -> Any:
    found = type_named(type_name)
    return found.Goal if kind is Kind.ACTION else found.Request if kind is Kind.SERVICE else found


def read_call(layers: Layers[CallEntry], parameters: Collection[str], results: set[str]) -> Call:
    entry = layers.merged
    kinds = [kind for kind in Kind if getattr(entry, kind) is not None]
    if len(kinds) != 1:
        found = f"; this has {' and '.join(kinds)}" * bool(kinds)
        raise layers.error(f"a call has one of the keys {', '.join(Kind)}{found}")
    (kind,) = kinds

    def condition(key: str, text: str, *more: str) -> Expression:
        return Expression(text.removeprefix("="), layers.giving(key).place(key, *more), FUNCTIONS)

    if ErrorType.NONE in entry.errors:
        raise layers.error("an error needs a type", "errors")
    sending = layers.giving("send")
    call = Call(
        kind,
        getattr(entry, kind),
        _type_of(kind, layers),
        entry,
        _inputs(layers),
        read_template(entry.send, sending.document, (*sending.path, "send"), FUNCTIONS),
        condition("when", entry.when) if entry.when else None,
        condition("succeeds_if", entry.succeeds_if) if entry.succeeds_if else None,
        {error: condition("errors", text, error) for error, text in entry.errors.items()},
    )
    names = dict.fromkeys(parameters, Pending()) | dict.fromkeys(results, Pending())
    _check(call, layers, names)
    return call


def _type_of(kind: Kind, layers: Layers[CallEntry]) -> str:
    if kind not in _FOLDERS:
        return HUB_TYPE if kind is Kind.PLANSYS2 else ""
    try:
        return full_type(layers.merged.type, _FOLDERS[kind])
    except ValueError as error:
        raise layers.error(f"type: {error}", "type") from None


def _inputs(layers: Layers[CallEntry]) -> Template:
    inputs: dict[str, Template] = {}
    for layer in reversed(layers.all):
        for name, value in layer.entry.inputs.items():
            if layer.entry.use and not layer.entry.send and name not in inputs:
                raise InputError(layer.place("with", name), unknown("input", name, inputs))
            path = (*layer.path, "with", name)
            inputs[name] = read_template(value, layer.document, path, FUNCTIONS)
    if lacking := [name for name, value in inputs.items() if value is None]:
        raise layers.error(f"give {' and '.join(lacking)} under 'with'", "with")
    return inputs


def _check(call: Call, layers: Layers[CallEntry], names: Mapping[str, Any]) -> None:
    for variable in VARIABLE.findall(call.name.lower()) if call.kind is Kind.ASK else ():
        if variable not in names:
            raise layers.error(unknown("parameter", variable, names), "ask")

    def evaluate(expression: Expression, known: Mapping[str, Any]) -> Any:
        _check_names(expression, known)
        # Any object will do for a function, but its name is not known yet.
        is_name = VARIABLE.fullmatch(expression.text)
        named = {n: "object" if n.startswith("?") and not is_name else v for n, v in known.items()}
        try:
            return expression.value_or_pending(named, FUNCTIONS)
        except UnreadableError as error:
            raise layers.error(f"{expression.text}: {error}") from None

    if call.when:
        _check_names(call.when, names)
    inputs, fields = call.prepared(names, evaluate)
    if not isinstance(fields, Mapping | Pending):
        raise layers.error("send: expected 'key: value' pairs", "send")
    try:
        if call.kind is Kind.PYTHON:
            load_plugin("skill", call.name)
        elif call.type and is_installed(call.type):
            if not isinstance(fields, Pending):
                filled(request_type(call.kind, call.type), fields)
            if call.succeeds_if and call.kind in (Kind.ACTION, Kind.SERVICE):
                found = type_named(call.type)
                reply = found.Result if call.kind is Kind.ACTION else found.Response
                _check_names(
                    call.succeeds_if, [*names, *inputs, *reply.get_fields_and_field_types()]
                )
    except MessageError as error:
        raise layers.error(str(error), *(("send", *error.path) if error.path else ())) from None
    except InputError as error:
        raise (layers.error(error.cause, "python") if call.kind is Kind.PYTHON else error) from None


def _check_names(expression: Expression, known: Collection[str]) -> None:
    if strange := sorted(expression.names.difference(known)):
        what = "parameter" if strange[0].startswith("?") else "name"
        raise InputError(expression.place, unknown(what, strange[0], known))
