"""Records to and from ROS messages, by field name. The message classes are passed in."""

from enum import Enum
from functools import cache
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from ros_value_planner.messages.records import Amounts, Quantities
from ros_value_planner.world.facts import Fact

T = TypeVar("T")

NANOSECONDS = 1_000_000_000


@cache
def field_types(record: type) -> dict[str, Any]:
    return get_type_hints(record)


def write_time(seconds: float, time: Any) -> None:
    time.sec, time.nanosec = divmod(round(seconds * NANOSECONDS), NANOSECONDS)


def to_message(record: Any, message_type: Any, package: Any) -> Any:
    """`package` holds a message class for each nested record, under the record's name."""
    message = message_type()
    for name, hint in field_types(type(record)).items():  # type: ignore[arg-type]
        value = getattr(record, name)
        if name == "stamp":
            write_time(value, message.stamp)
        else:
            setattr(message, name, _encode(value, hint, package))
    return message


def _encode(value: Any, hint: Any, package: Any) -> Any:
    if hint in (str, bool, int, float):
        return hint(value)
    if hint == Amounts:
        return [package.Amount(name=name, value=float(amount)) for name, amount in value.items()]
    if hint == Quantities:
        return [
            package.Quantity(term=_encode(term, Fact, package), value=float(amount))
            for term, amount in value.items()
        ]
    if get_origin(hint) is tuple:
        return [_encode(item, get_args(hint)[0], package) for item in value]
    if issubclass(hint, Enum):
        return value.value
    return to_message(value, getattr(package, hint.__name__), package)


def from_message(message: Any, record: type[T]) -> T:
    values = {
        name: message.stamp.sec + message.stamp.nanosec / NANOSECONDS
        if name == "stamp"
        else _decode(getattr(message, name), hint)
        for name, hint in field_types(record).items()  # type: ignore[arg-type]
    }
    return record(**values)


def _decode(value: Any, hint: Any) -> Any:
    if hint in (str, bool, int, float):
        return hint(value)
    if hint == Amounts:
        return {entry.name: entry.value for entry in value}
    if hint == Quantities:
        return {from_message(entry.term, Fact): entry.value for entry in value}
    if get_origin(hint) is tuple:
        return tuple(_decode(item, get_args(hint)[0]) for item in value)
    if issubclass(hint, Enum):
        return hint(value)
    return from_message(value, hint)
