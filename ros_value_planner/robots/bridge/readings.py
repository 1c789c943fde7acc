"""Reads one entry of a robot file's `facts`."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum, auto

from ros_value_planner.errors import unknown
from ros_value_planner.messages.dynamic_messages import (
    MessageError,
    import_message_type,
    is_installed,
)
from ros_value_planner.robots.bridge.expressions import VARIABLE, Expression
from ros_value_planner.robots.bridge.layers import Layers
from ros_value_planner.robots.bridge.robot_file import ReadingEntry, full_type
from ros_value_planner.world.facts import Fact, is_variable
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.syntax import as_group, as_word, parse_one
from ros_value_planner.world.state import Universe


class ReadingForm(StrEnum):
    """What a reading gives. Each value is also the key that selects it in a robot file."""

    WHEN = auto()
    NAMES = auto()
    ROOM = auto()
    VALUE = auto()


# For each form, the key whose value is the fact or quantity that the reading is about.
_SUBJECT_KEYS = {
    ReadingForm.WHEN: "fact",
    ReadingForm.NAMES: "fact",
    ReadingForm.ROOM: "room",
    ReadingForm.VALUE: "quantity",
}


@dataclass(frozen=True)
class Reading:
    """A rule that turns a topic's messages, or a frame's position, into a fact or a quantity."""

    form: ReadingForm
    # With `names` or `room`, the subject has one variable, and is true of one object at a time.
    subject: Fact
    type: str
    entry: ReadingEntry
    expression: Expression | None
    until: Expression | None

    @property
    def source(self) -> str:
        """The topic or frame, as it is named in messages to the user."""
        return f"'{self.entry.topic}'" if self.entry.topic else f"the frame {self.entry.frame}"

    def covers(self, fact: Fact) -> bool:
        """Return whether this reading decides the fact."""
        return self.subject.match(fact, {}) is not None

    def about(self, name: str) -> Fact:
        """Return the subject, with this object in place of its variable."""
        variables = [term for term in self.subject.arguments if is_variable(term)]
        return self.subject.bind(dict.fromkeys(variables, name))


def read_reading(layers: Layers[ReadingEntry], universe: Universe) -> Reading:
    """Read a reading, and check it against the domain and its message type. Raises InputError."""
    entry = layers.merged
    forms = [form for form in ReadingForm if getattr(entry, form)]
    if len(forms) != 1 or not getattr(entry, _SUBJECT_KEYS[forms[0]]):
        raise layers.error("give fact and when, fact and names, quantity and value, or room")
    (form,) = forms
    if bool(entry.topic) == bool(entry.frame) or (entry.frame and form is not ReadingForm.ROOM):
        raise layers.error("give a topic; or for a room, either a topic or a frame")
    if entry.between and entry.between[0] > entry.between[1]:
        raise layers.error("between: give the lower bound first", "between")
    try:
        type_name = full_type(entry.type, "msg") if entry.type else ""
        message = import_message_type(type_name) if type_name and is_installed(type_name) else None
    except (ValueError, MessageError) as error:
        raise layers.error(f"type: {error}", "type") from None
    reading = Reading(
        form=form,
        subject=_read_subject(layers, form, universe),
        type=type_name,
        entry=entry,
        expression=None if form is ReadingForm.ROOM else _read_expression(layers, form),
        until=_read_expression(layers, "until"),
    )
    fields = message.get_fields_and_field_types() if message else ()
    _check_fields(layers, form, reading.expression, fields)
    _check_fields(layers, "until", reading.until, fields)
    return reading


def _read_expression(layers: Layers[ReadingEntry], key: str) -> Expression | None:
    text = getattr(layers.merged, key).removeprefix("=")
    return Expression(text, layers.layer_of(key).place(key), {}) if text else None


def _check_fields(
    layers: Layers[ReadingEntry], key: str, expression: Expression | None, fields: Collection[str]
) -> None:
    """Check that an expression uses only the message's fields. With no fields, any name passes."""
    if expression is None:
        return
    for name in sorted(expression.names):
        if VARIABLE.match(name) or (fields and name not in fields):
            raise layers.error(unknown("field", name, fields), key)


def _read_subject(layers: Layers[ReadingEntry], form: ReadingForm, universe: Universe) -> Fact:
    key = _SUBJECT_KEYS[form]
    domain = universe.domain
    what = "function" if form is ReadingForm.VALUE else "predicate"
    parsed = parse_one(getattr(layers.merged, key), layers.all[0].place(key))
    words = [as_word(item, "a name") for item in as_group(parsed, f"({what} ...)").items]
    name = words[0] if words else ""
    types = domain.signatures[what].get(name, ())
    variables = {
        term: type_ for term, type_ in zip(words[1:], types, strict=False) if is_variable(term)
    }
    subject = Scope(domain, universe.types).extended(variables).fact(parsed, what)
    if name in domain.derived:
        raise layers.error(f"'{name}' is derived, so it cannot be sensed", key)
    if form in (ReadingForm.NAMES, ReadingForm.ROOM):
        if len(variables) != 1:
            raise layers.error(f"{subject} must have one variable", key)
    elif variables:
        raise layers.error(f"{subject} must have no variable", key)
    return subject
