"""ROS messages of any type, to and from dictionaries and lists."""

import array
import importlib
import math
import os.path
import re
import sys
from collections.abc import Mapping
from typing import Any

from ros_value_planner.errors import ValuePlannerError, unknown
from ros_value_planner.messages.fields import write_time

_LIST = re.compile(r"sequence<(.+?)(?:, (\d+))?>|(.+)\[(\d+)\]")
_TEXT = re.compile(r"w?string(?:<(\d+)>)?")
_INTEGER = re.compile(r"(u?)int(\d+)")
_TIMES = "builtin_interfaces/Time", "builtin_interfaces/Duration"
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MAX_FLOAT32 = 3.4e38

# The pip build keeps tf2_msgs there. One that is installed comes first.
sys.path.append(os.path.normpath(f"{__file__}/../../_native"))

Path = tuple[str | int, ...]


class Pending(str):
    """Stands for a value that is not known yet, where a message is only checked or shown."""


class MessageError(ValuePlannerError):
    def __init__(self, cause: str, path: Path = ()) -> None:
        super().__init__(f"{'.'.join(map(str, path))}: {cause}" if path else cause)
        self.path = path


def type_named(name: str) -> Any:
    """`name` is as in std_msgs/msg/Bool."""
    package, folder, kind = name.split("/")
    try:
        module = importlib.import_module(f"{package}.{folder}")
    except ImportError:
        raise MessageError(f"{package}/{folder} is not installed, or not sourced") from None
    if not isinstance(found := getattr(module, kind, None), type):
        raise MessageError(unknown(f"type in {package}", kind, filter(str.isalnum, vars(module))))
    return found


def is_installed(type_name: str) -> bool:
    try:
        importlib.import_module(".".join(type_name.split("/")[:2]))
    except ImportError:
        return False
    return True


def plain(value: Any) -> Any:
    if hasattr(value, "get_fields_and_field_types"):
        return {name: plain(getattr(value, name)) for name in value.get_fields_and_field_types()}
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, bytes):  # the type `byte`, as in a diagnostic's level
        return int.from_bytes(value)
    return [plain(item) for item in value] if isinstance(value, list) else value


def filled(message_type: Any, fields: Any, path: Path = ()) -> Any:
    """Checks every value, as a wrong one would abort the process when it is sent."""
    message, types = message_type(), message_type.get_fields_and_field_types()
    if not isinstance(fields, Mapping):
        raise MessageError(f"expected the fields of a {message_type.__name__}", path)
    for name, value in fields.items():
        if name not in types:
            cause = unknown(f"field of {message_type.__name__}", str(name), types)
            raise MessageError(cause, (*path, name))
        if not isinstance(value, Pending | None):
            setattr(message, name, _converted(value, types[name], message_type, (*path, name)))
    return message


def _converted(value: Any, kind: str, owner: Any, path: Path) -> Any:
    if match := _LIST.fullmatch(kind):
        if isinstance(value, array.array) and value.typecode == "b" and match[1] == "int8":
            return value  # an occupancy grid, which is too long to go through
        if not isinstance(value, list | tuple):
            raise MessageError("expected a list, such as [a, b]", path)
        if len(value) > int(match[2] or len(value)) or len(value) != int(match[4] or len(value)):
            raise MessageError(f"{len(value)} values do not fit {kind}", path)
        inner = match[1] or match[3]
        return [_converted(item, inner, owner, (*path, i)) for i, item in enumerate(value)]
    if isinstance(value, Pending):
        value = {} if "/" in kind else 0
    if "/" in kind:
        message_type = type_named(kind.replace("/", "/msg/"))
        if kind not in _TIMES or isinstance(value, Mapping):
            return filled(message_type, value, path)
        if abs(seconds := _converted(value, "double", owner, path)) >= 2**31:
            raise MessageError(f"{seconds:g} s is too long", path)
        write_time(seconds, time := message_type())
        return time
    try:
        return _scalar(value, kind, owner)
    except (ValueError, TypeError, OverflowError):
        raise MessageError(f"expected {kind}; found '{str(value)[:60]}'", path) from None


def _scalar(value: Any, kind: str, owner: Any) -> Any:
    if match := _TEXT.fullmatch(kind):
        if not isinstance(value, str | int | float) or len(str(value)) > float(match[1] or "inf"):
            raise ValueError
        return str(value)
    if isinstance(value, str) and value.isupper() and hasattr(owner, value):
        value = plain(getattr(owner, value))  # a constant of the message
    if kind == "boolean":
        if (truth := _TRUTHS.get(str(value).lower(), value)) not in (0, 1):
            raise ValueError
        return bool(truth)
    if kind == "octet":
        return bytes([_scalar(value, "uint8", owner)])
    if match := _INTEGER.fullmatch(kind):
        lowest = 0 if match[1] else -(2 ** (int(match[2]) - 1))
        if int(value) != float(value) or not lowest <= int(value) < lowest + 2 ** int(match[2]):
            raise ValueError
        return int(value)
    if not math.isfinite(float(value)) or (kind == "float" and abs(float(value)) > _MAX_FLOAT32):
        raise ValueError
    return float(value)
