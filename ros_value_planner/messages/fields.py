"""Converting records to and from ROS messages, by field name.

The caller passes in the message classes, so this module does not import ROS.
"""

from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from ros_value_planner.world.facts import Amounts, Fact, Quantities

T = TypeVar("T")

NANOSECONDS = 1_000_000_000
_PLAIN = str, bool, int, float
_STAMP = "stamp"

_Writer = Callable[[Any, Any], Any]
_Reader = Callable[[Any], Any]


@cache
def field_types(record: type) -> dict[str, Any]:
    return get_type_hints(record)


def write_time(seconds: float, time: Any) -> None:
    """Set the fields of a ROS Time or Duration from seconds."""
    time.sec, time.nanosec = divmod(round(seconds * NANOSECONDS), NANOSECONDS)


def to_message(record: Any, message_type: Any, classes: Any) -> Any:
    """Convert a record to a ROS message.

    `classes` has a message class for each nested record, under the record's name, and for Time.
    """
    writers = _field_writers(type(record))  # type: ignore[arg-type]
    return message_type(**{name: write(getattr(record, name), classes) for name, write in writers})


def from_message(message: Any, record: type[T]) -> T:
    """Convert a ROS message to a record. A field missing in an old bag gets its default."""
    return _reader(record)(message)  # type: ignore[arg-type, no-any-return]


@cache
def _field_writers(record: type) -> list[tuple[str, _Writer]]:
    hints = field_types(record).items()
    return [(name, _to_time if name == _STAMP else _writer(hint)) for name, hint in hints]


def _to_time(seconds: float, classes: Any) -> Any:
    sec, nanosec = divmod(round(seconds * NANOSECONDS), NANOSECONDS)
    return classes.Time(sec=sec, nanosec=nanosec)


def _writer(hint: Any) -> _Writer:
    """Return a function that converts a record's field of this type to a message's field."""
    if hint in _PLAIN:
        return lambda value, _: hint(value)
    if hint == Amounts:
        return lambda amounts, classes: [
            classes.Amount(name=name, value=float(amount)) for name, amount in amounts.items()
        ]
    if hint == Quantities:
        return lambda levels, classes: [
            classes.Quantity(term=to_message(term, classes.Fact, classes), value=float(level))
            for term, level in levels.items()
        ]
    if get_origin(hint) is tuple:
        write = _writer(get_args(hint)[0])
        return lambda items, classes: [write(item, classes) for item in items]
    if issubclass(hint, Enum):
        return lambda entry, _: entry.value
    return lambda record, classes: to_message(record, getattr(classes, hint.__name__), classes)


def to_seconds(time: Any) -> float:
    """Convert a ROS Time or Duration to seconds."""
    return float(time.sec + time.nanosec / NANOSECONDS)


def _to_fact(message: Any) -> Fact:
    """Convert a Fact directly. This is a fast path, because most of a scene is facts."""
    return Fact(message.name, tuple(message.arguments))


@cache
def _reader(hint: Any) -> _Reader:
    """Return a function that converts a message's field to a value of this type."""
    if hint is Fact:
        return _to_fact
    if hint == Amounts:
        return lambda entries: {entry.name: entry.value for entry in entries}
    if hint == Quantities:
        return lambda entries: {_to_fact(entry.term): entry.value for entry in entries}
    if get_origin(hint) is tuple:
        read = _reader(get_args(hint)[0])
        return lambda items: tuple(map(read, items))
    if hint in _PLAIN or issubclass(hint, Enum):
        return hint  # type: ignore[no-any-return]
    hints = field_types(hint).items()
    readers = [(name, to_seconds if name == _STAMP else _reader(inner)) for name, inner in hints]

    def read_record(message: Any) -> Any:
        values = {}
        for name, read_field in readers:
            value = getattr(message, name, None)
            if value is not None:
                values[name] = read_field(value)
        return hint(**values)

    return read_record
