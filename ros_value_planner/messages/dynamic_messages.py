"""Converting ROS messages of any type to and from dictionaries and lists."""

import array
import importlib
import math
import re
from collections.abc import Mapping
from typing import Any

from ros_value_planner.errors import ValuePlannerError, unknown
from ros_value_planner.messages.fields import write_time

_LIST = re.compile(
    r"sequence<(?P<sequence_of>.+?)(?:, (?P<bound>\d+))?>|(?P<array_of>.+)\[(?P<size>\d+)\]"
)
_TEXT = re.compile(r"w?string(?:<(\d+)>)?")
_INTEGER = re.compile(r"(u?)int(\d+)")
_TIMES = "builtin_interfaces/Time", "builtin_interfaces/Duration"
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MAX_FLOAT32 = 3.4e38

FieldPath = tuple[str | int, ...]


class Pending(str):
    """A placeholder for an unknown value, in a message that is only checked or shown."""


class MessageError(ValuePlannerError):
    """A type name or a field's value is wrong. `path` leads to the field."""

    def __init__(self, cause: str, path: FieldPath = ()) -> None:
        super().__init__(f"{'.'.join(map(str, path))}: {cause}" if path else cause)
        self.path = path


def import_message_type(name: str) -> Any:
    """Import a ROS type, such as std_msgs/msg/Bool. Raise MessageError if there is none."""
    package, folder, kind = name.split("/")
    try:
        module = importlib.import_module(f"{package}.{folder}")
    except ImportError:
        raise MessageError(f"{package}/{folder} is not installed, or not sourced") from None
    found = getattr(module, kind, None)
    if not isinstance(found, type):
        raise MessageError(unknown(f"type in {package}", kind, filter(str.isalnum, vars(module))))
    return found


def is_installed(type_name: str) -> bool:
    """Return whether the package of this ROS type can be imported."""
    try:
        importlib.import_module(".".join(type_name.split("/")[:2]))
    except ImportError:
        return False
    return True


def is_importable(type_name: str) -> bool:
    """Return whether this very type can be imported. An older package may lack it."""
    try:
        import_message_type(type_name)
    except MessageError:
        return False
    return True


def message_to_dict(value: Any) -> Any:
    """Convert a ROS message, or one of its fields, to dictionaries and lists."""
    if hasattr(value, "get_fields_and_field_types"):
        return {
            name: message_to_dict(getattr(value, name))
            for name in value.get_fields_and_field_types()
        }
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, bytes):  # This is the type `byte`, as in a diagnostic's level.
        return int.from_bytes(value)
    return [message_to_dict(item) for item in value] if isinstance(value, list) else value


def message_from_dict(message_type: Any, fields: Any, path: FieldPath = ()) -> Any:
    """Build a ROS message from a dictionary. Raise MessageError if a field is wrong.

    Every value is checked, because a wrong one would abort the process when the message is sent.
    """
    message = message_type()
    types = message_type.get_fields_and_field_types()
    if not isinstance(fields, Mapping):
        raise MessageError(f"expected the fields of a {message_type.__name__}", path)
    for name, value in fields.items():
        if name not in types:
            cause = unknown(f"field of {message_type.__name__}", str(name), types)
            raise MessageError(cause, (*path, name))
        if not isinstance(value, Pending | None):
            setattr(message, name, _convert(value, types[name], message_type, (*path, name)))
    return message


def _convert(value: Any, kind: str, owner: Any, path: FieldPath) -> Any:
    """Convert a value to the ROS field type `kind`. `owner` is the class that has the field."""
    if match := _LIST.fullmatch(kind):
        return _convert_list(value, match, owner, path)
    is_message = "/" in kind
    if isinstance(value, Pending):
        value = {} if is_message else 0
    if is_message:
        return _convert_message(value, kind, owner, path)
    try:
        return _convert_scalar(value, kind, owner)
    except (ValueError, TypeError, OverflowError):
        raise MessageError(f"expected {kind}; found '{str(value)[:60]}'", path) from None


def _convert_list(value: Any, kind: re.Match[str], owner: Any, path: FieldPath) -> Any:
    if isinstance(value, array.array) and value.typecode == "b" and kind["sequence_of"] == "int8":
        return value  # This is an occupancy grid, which is too long to check item by item.
    if not isinstance(value, list | tuple):
        raise MessageError("expected a list, such as [a, b]", path)
    is_too_long = kind["bound"] and len(value) > int(kind["bound"])
    has_wrong_size = kind["size"] and len(value) != int(kind["size"])
    if is_too_long or has_wrong_size:
        raise MessageError(f"{len(value)} values do not fit {kind.string}", path)
    item_kind = kind["sequence_of"] or kind["array_of"]
    return [_convert(item, item_kind, owner, (*path, i)) for i, item in enumerate(value)]


def _convert_message(value: Any, kind: str, owner: Any, path: FieldPath) -> Any:
    """Build a nested message. A Time or a Duration may also be given as seconds."""
    message_type = import_message_type(kind.replace("/", "/msg/"))
    if kind not in _TIMES or isinstance(value, Mapping):
        return message_from_dict(message_type, value, path)
    seconds = _convert(value, "double", owner, path)
    if abs(seconds) >= 2**31:
        raise MessageError(f"{seconds:g} s is too long", path)
    time = message_type()
    write_time(seconds, time)
    return time


def _convert_scalar(value: Any, kind: str, owner: Any) -> Any:
    if match := _TEXT.fullmatch(kind):
        if not isinstance(value, str | int | float) or len(str(value)) > float(match[1] or "inf"):
            raise ValueError
        return str(value)
    if isinstance(value, str) and value.isupper() and hasattr(owner, value):
        value = message_to_dict(getattr(owner, value))  # The value names a constant of the message.
    if kind == "boolean":
        truth = _BOOLEANS.get(str(value).lower(), value)
        if truth not in (0, 1):
            raise ValueError
        return bool(truth)
    if kind == "octet":
        return bytes([_convert_scalar(value, "uint8", owner)])
    if match := _INTEGER.fullmatch(kind):
        is_unsigned = bool(match[1])
        bits = int(match[2])
        lowest = 0 if is_unsigned else -(2 ** (bits - 1))
        if int(value) != float(value) or not lowest <= int(value) < lowest + 2**bits:
            raise ValueError
        return int(value)
    if not math.isfinite(float(value)) or (kind == "float" and abs(float(value)) > _MAX_FLOAT32):
        raise ValueError
    return float(value)
