"""Reads one call from a robot file, and checks as much of it as is possible before it is made."""

import dataclasses
from collections import ChainMap
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Any, NamedTuple, Self

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.messages.dynamic_messages import (
    MessageError,
    Pending,
    import_message_type,
    is_importable,
    is_installed,
    message_from_dict,
)
from ros_value_planner.messages.people import Alert, Question
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.plugins import load_plugin
from ros_value_planner.robots.bridge.expressions import VARIABLE, EvaluationError, Expression
from ros_value_planner.robots.bridge.layers import Layers
from ros_value_planner.robots.bridge.lookups import PlaceholderLookups
from ros_value_planner.robots.bridge.robot_file import CallEntry, full_type
from ros_value_planner.robots.bridge.templates import (
    Template,
    expressions_in,
    read_template,
    render_template,
)

HUB_TYPE = "plansys2_msgs/msg/ActionExecution"
_PLACEHOLDER_FUNCTIONS = PlaceholderLookups().functions()

Evaluate = Callable[[Expression, Mapping[str, Any]], Any]


class CallKind(StrEnum):
    """What a call is sent to. Each value is also the key that selects it in a robot file."""

    ACTION = auto()
    SERVICE = auto()
    TOPIC = auto()
    PLANSYS2 = auto()
    PYTHON = auto()
    ASK = auto()


_INTERFACE_FOLDERS = {CallKind.ACTION: "action", CallKind.SERVICE: "srv", CallKind.TOPIC: "msg"}


class RenderedCall(NamedTuple):
    """The values of a call's `with` and `send`, after their expressions have been evaluated."""

    inputs: Any
    fields: Any


@dataclass(frozen=True)
class Call:
    """One call of a robot file, with its expressions parsed."""

    kind: CallKind
    # The ROS name, the name of the Python skill, or the text of the question.
    name: str
    # The full ROS type. It is empty for a Python skill or a question.
    type: str
    entry: CallEntry
    inputs: Template
    send: Template
    when: Expression | None
    succeeds_if: Expression | None
    errors: Mapping[ErrorType, Expression]
    again_if: Expression | None
    due_if: Expression | None
    # The same call, for each other type that its action may be served with.
    other_types: Mapping[str, "Call"] = field(default_factory=dict)

    def expressions(self) -> Iterator[Expression]:
        yield from expressions_in([self.inputs, self.send, self.when, self.succeeds_if])
        yield from expressions_in([self.again_if, *self.errors.values()])
        for other in self.other_types.values():
            yield from other.expressions()

    def render(self, names: Mapping[str, Any], evaluate: Evaluate) -> RenderedCall:
        """Evaluate the inputs, and then the fields to send, which may refer to the inputs."""
        inputs = render_template(self.inputs, lambda expression: evaluate(expression, names))
        with_inputs: Mapping[str, Any] = ChainMap(inputs, dict(names))
        fields = render_template(self.send, lambda expression: evaluate(expression, with_inputs))
        return RenderedCall(inputs, fields)


@dataclass(frozen=True)
class Notice:
    """An alert or a question. A call under `tell` can use each field by name in its expressions."""

    id: str
    kind: str
    text: str
    rule: str = ""
    objects: list[str] = field(default_factory=list)
    severity: float = 0.0

    @classmethod
    def of_alert(cls, alert: Alert) -> Self:
        return cls(
            id=alert.id,
            kind=str(alert.kind),
            text=alert.text,
            rule=alert.rule,
            objects=list(alert.objects),
            severity=alert.severity,
        )

    @classmethod
    def of_question(cls, question: Question) -> Self:
        return cls(id=question.id, kind="question", text=question.text)


NOTICE_FIELDS = tuple(each.name for each in dataclasses.fields(Notice))


def request_type(kind: CallKind, type_name: str) -> Any:
    """Return the class of what is sent: an action's goal, a service's request, or a message."""
    interface = import_message_type(type_name)
    if kind is CallKind.ACTION:
        return interface.Goal
    if kind is CallKind.SERVICE:
        return interface.Request
    return interface


def read_call(layers: Layers[CallEntry], parameters: Collection[str], results: set[str]) -> Call:
    """Read a call whose expressions may use these parameters and results. Raises InputError."""
    entry = layers.merged
    kinds = [kind for kind in CallKind if getattr(entry, kind) is not None]
    if len(kinds) != 1:
        found = f"; this has {' and '.join(kinds)}" if kinds else ""
        raise layers.error(f"a call has one of the keys {', '.join(CallKind)}{found}")
    (kind,) = kinds

    def condition(key: str, text: str, *subkeys: str) -> Expression:
        place = layers.layer_of(key).place(key, *subkeys)
        return Expression(text.removeprefix("="), place, _PLACEHOLDER_FUNCTIONS)

    if ErrorType.NONE in entry.errors:
        raise layers.error("an error needs a type", "errors")
    send_layer = layers.layer_of("send")
    send_path = (*send_layer.path, "send")
    call = Call(
        kind=kind,
        name=getattr(entry, kind),
        type=_read_type(kind, layers),
        entry=entry,
        inputs=_read_inputs(layers),
        send=read_template(entry.send, send_layer.document, send_path, _PLACEHOLDER_FUNCTIONS),
        when=condition("when", entry.when) if entry.when else None,
        succeeds_if=condition("succeeds_if", entry.succeeds_if) if entry.succeeds_if else None,
        errors={error: condition("errors", text, error) for error, text in entry.errors.items()},
        again_if=condition("again_if", entry.again_if) if entry.again_if else None,
        due_if=condition("due_if", entry.due_if) if entry.due_if else None,
    )
    others = {other.type: other for other in _for_other_types(call, layers)}
    for each in (call, *(other for other in others.values() if is_importable(other.type))):
        _check_call(each, layers, dict.fromkeys([*parameters, *results], Pending()))
    if call.due_if:
        _check_names(call.due_if, ())
    return replace(call, other_types=others)


def _for_other_types(call: Call, layers: Layers[CallEntry]) -> Iterator[Call]:
    """Yield the call for each of its `other_types`.

    They are dropped if an entry that inherits them has its own type, fields or test.
    """
    layer = layers.layer_of("other_types")
    heirs = layers.all[: layers.all.index(layer)]
    if any(heir.entry.model_fields_set & {"type", "send", "succeeds_if"} for heir in heirs):
        return
    for index, other in enumerate(layer.entry.other_types):
        keys = "other_types", index
        if call.kind is not CallKind.ACTION:
            raise InputError(layer.place(*keys), "only an action can have other types")
        try:
            type_name = full_type(other.type, "action")
        except ValueError as error:
            raise InputError(layer.place(*keys), str(error)) from None
        path = (*layer.path, *keys, "send")
        test = other.succeeds_if.removeprefix("=")
        place = layer.place(*keys, "succeeds_if")
        yield replace(
            call,
            type=type_name,
            send=read_template(other.send, layer.document, path, _PLACEHOLDER_FUNCTIONS),
            succeeds_if=Expression(test, place, _PLACEHOLDER_FUNCTIONS) if test else None,
        )


def _read_type(kind: CallKind, layers: Layers[CallEntry]) -> str:
    if kind is CallKind.PLANSYS2:
        return HUB_TYPE
    if kind not in _INTERFACE_FOLDERS:
        return ""
    try:
        return full_type(layers.merged.type, _INTERFACE_FOLDERS[kind])
    except ValueError as error:
        raise layers.error(f"type: {error}", "type") from None


def _read_inputs(layers: Layers[CallEntry]) -> Template:
    """Merge the `with` of all layers. An input that is left empty is required, and is an error."""
    inputs: dict[str, Template] = {}
    for layer in reversed(layers.all):
        can_add_inputs = not layer.entry.use or bool(layer.entry.send)
        for name, value in layer.entry.inputs.items():
            if name not in inputs and not can_add_inputs:
                raise InputError(layer.place("with", name), unknown("input", name, inputs))
            path = (*layer.path, "with", name)
            inputs[name] = read_template(value, layer.document, path, _PLACEHOLDER_FUNCTIONS)
    if missing := [name for name, value in inputs.items() if value is None]:
        raise layers.error(f"give {' and '.join(missing)} under 'with'", "with")
    return inputs


def _check_call(call: Call, layers: Layers[CallEntry], names: Mapping[str, Any]) -> None:
    """Render the call with placeholder values, to find wrong names and wrong message fields."""
    if call.kind is CallKind.ASK:
        for variable in VARIABLE.findall(call.name.lower()):
            if variable not in names:
                raise layers.error(unknown("parameter", variable, names), "ask")

    def evaluate(expression: Expression, known: Mapping[str, Any]) -> Any:
        _check_names(expression, known)
        values = dict(known)
        if not VARIABLE.fullmatch(expression.text):
            # A parameter that stands alone stays pending. Inside an expression, any name will do.
            values |= {name: "object" for name in known if name.startswith("?")}
        try:
            return expression.evaluate_or_pending(values, _PLACEHOLDER_FUNCTIONS)
        except EvaluationError as error:
            raise layers.error(f"{expression.text}: {error}") from None

    if call.when:
        _check_names(call.when, names)
    inputs, fields = call.render(names, evaluate)
    if not isinstance(fields, Mapping | Pending):
        raise layers.error("send: expected 'key: value' pairs", "send")
    if call.kind is CallKind.PYTHON:
        try:
            load_plugin("skill", call.name)
        except InputError as error:
            raise layers.error(error.cause, "python") from None
    elif call.type:
        try:
            _check_against_interface(call, fields, [*names, *inputs])
        except MessageError as error:
            keys = ("send", *error.path) if error.path else ()
            raise layers.error(str(error), *keys) from None


def _check_against_interface(call: Call, fields: Any, names: list[str]) -> None:
    """Check the fields of `send` and `succeeds_if`, if the call's ROS type is installed."""
    if not is_installed(call.type):
        return
    if not isinstance(fields, Pending):
        message_from_dict(request_type(call.kind, call.type), fields)
    if call.succeeds_if and call.kind in (CallKind.ACTION, CallKind.SERVICE):
        interface = import_message_type(call.type)
        reply = interface.Result if call.kind is CallKind.ACTION else interface.Response
        _check_names(call.succeeds_if, [*names, *reply.get_fields_and_field_types()])


def _check_names(expression: Expression, known: Collection[str]) -> None:
    if undefined := sorted(expression.names.difference(known)):
        what = "parameter" if undefined[0].startswith("?") else "name"
        raise InputError(expression.place, unknown(what, undefined[0], known))
