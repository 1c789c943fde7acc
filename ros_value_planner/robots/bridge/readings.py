"""One entry of `facts`, read from a robot file."""

from dataclasses import dataclass
from enum import StrEnum, auto

from ros_value_planner.errors import unknown
from ros_value_planner.messages.any_type import MessageError, is_installed, type_named
from ros_value_planner.robots.bridge.expressions import VARIABLE, Expression
from ros_value_planner.robots.bridge.robot_file import Layers, ReadingEntry, full_type
from ros_value_planner.world.facts import Fact, is_variable
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.syntax import as_group, as_word, parse_one
from ros_value_planner.world.state import Universe


class Form(StrEnum):
    """Each is also the key that makes a reading of that form."""

    WHEN = auto()
    NAMES = auto()
    ROOM = auto()
    VALUE = auto()


_SUBJECTS = {Form.WHEN: "fact", Form.NAMES: "fact", Form.ROOM: "room", Form.VALUE: "quantity"}


@dataclass(frozen=True)
class Reading:
    form: Form
    # With `names` or `room`, it has one variable, and holds of one object at a time.
    subject: Fact
    type: str
    entry: ReadingEntry
    expression: Expression | None
    until: Expression | None

    @property
    def source(self) -> str:
        return f"'{self.entry.topic}'" if self.entry.topic else f"the frame {self.entry.frame}"

    def covers(self, fact: Fact) -> bool:
        return self.subject.match(fact, {}) is not None

    def about(self, name: str) -> Fact:
        return self.subject.bind(dict.fromkeys(filter(is_variable, self.subject.arguments), name))


def read_reading(layers: Layers[ReadingEntry], universe: Universe) -> Reading:
    entry = layers.merged
    forms = [form for form in Form if getattr(entry, form)]
    if len(forms) != 1 or not getattr(entry, _SUBJECTS[forms[0]]):
        raise layers.error("give fact and when, fact and names, quantity and value, or room")
    (form,) = forms
    if bool(entry.topic) == bool(entry.frame) or (entry.frame and form is not Form.ROOM):
        raise layers.error("give a topic; or for a room, either a topic or a frame")
    if entry.between and entry.between[0] > entry.between[1]:
        raise layers.error("between: give the lower bound first", "between")

    def expression(key: str) -> Expression | None:
        text = getattr(entry, key).removeprefix("=") if key != Form.ROOM else ""
        return Expression(text, layers.giving(key).place(key), {}) if text else None

    try:
        type_name = entry.type and full_type(entry.type, "msg")
        message = type_named(type_name) if type_name and is_installed(type_name) else None
    except (ValueError, MessageError) as error:
        raise layers.error(f"type: {error}", "type") from None
    subject = _subject(layers, form, universe)
    reading = Reading(form, subject, type_name, entry, expression(form), expression("until"))
    for key, test in ((form, reading.expression), ("until", reading.until)):
        fields = message.get_fields_and_field_types() if message else None
        for name in sorted(test.names) if test else ():
            if VARIABLE.match(name) or (fields and name not in fields):
                raise layers.error(unknown("field", name, fields or ()), key)
    return reading


def _subject(layers: Layers[ReadingEntry], form: Form, universe: Universe) -> Fact:
    key, domain = _SUBJECTS[form], universe.domain
    what = "function" if form is Form.VALUE else "predicate"
    text = parse_one(getattr(layers.merged, key), layers.all[0].place(key))
    name, *terms = [as_word(item, "a name") for item in as_group(text, f"({what} ...)").items] or [
        ""
    ]
    types = domain.signatures[what].get(name, ())
    variables = {t: type_ for t, type_ in zip(terms, types, strict=False) if is_variable(t)}
    subject = Scope(domain, universe.types).extended(variables).fact(text, what)
    if name in domain.derived:
        raise layers.error(f"'{name}' is derived, so it cannot be sensed", key)
    if len(variables) != (wanted := form in (Form.NAMES, Form.ROOM)):
        raise layers.error(f"{subject} must have {'one' if wanted else 'no'} variable", key)
    return subject
