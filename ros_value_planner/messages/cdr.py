"""Serialising messages in CDR, the wire format of ROS 2, without importing ROS."""

import re
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_idl, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from ros_value_planner.files import config_folder
from ros_value_planner.messages.dynamic_messages import MessageError
from ros_value_planner.messages.fields import to_message

PACKAGE = "ros_value_planner"
MSG = "ros2msg"
IDL = "ros2idl"
_TIME = "builtin_interfaces/msg/Time"
# This limits the generated decoder, which has code for each member of a non-numeric array.
_MAX_MEMBERS = 10_000


def type_name(record: type) -> str:
    """Return the ROS type name of one of our record classes."""
    return f"{PACKAGE}/msg/{record.__name__}"


@cache
def known_types() -> Typestore:
    """Return a type store with the common ROS types and this package's messages."""
    store = get_typestore(Stores.ROS2_KILTED)
    types: dict[str, Any] = {}
    for path in sorted((config_folder().parent / "msg").glob("*.msg")):
        types |= get_types_from_msg(path.read_text(encoding="utf-8"), f"{PACKAGE}/msg/{path.stem}")
    store.register(types)
    return store


def decoder_of(name: str) -> Callable[[bytes], Any]:
    """Return a function that decodes a common ROS type to dictionaries, or raises MessageError."""
    store = get_typestore(Stores.ROS2_KILTED)

    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return [plain(item) for item in value]
        if hasattr(value, "__msgtype__"):
            return {field: plain(item) for field, item in vars(value).items()}
        return value

    def decode(data: bytes) -> Any:
        try:
            return plain(store.deserialize_cdr(data, name))
        except Exception as error:  # The generated decoder can raise anything on damaged bytes.
            raise MessageError(f"it is not a {name}: {error}") from None

    return decode


@cache
def types_defined_by(name: str, encoding: str, text: str) -> Typestore:
    """Return a type store for a message definition from a bag.

    Raise ValueError if the name is invalid or the type is too large. The parser's errors pass
    through.
    """
    if not re.fullmatch(r"\w+(/\w+){1,2}", name, re.ASCII):
        raise ValueError("it is not a type's name")
    types: dict[str, Any] = {}
    if encoding == IDL:
        for part in re.split(r"^=+\nIDL: .*$", text, flags=re.MULTILINE)[1:]:
            types |= get_types_from_idl(part)
    else:
        types = get_types_from_msg(text, name)
    members = 0
    for _, fields in types.values():
        for _, (form, shape) in fields:
            is_unrolled = form == Nodetype.ARRAY and not _is_number(shape[0])
            members += shape[1] if is_unrolled else 1
    if members > _MAX_MEMBERS:
        raise ValueError(f"it has more than {_MAX_MEMBERS:,} fields and members of arrays")
    store = get_typestore(Stores.EMPTY)
    store.register(types)
    return store


def serialized(record: Any) -> bytes:
    """Return a record as CDR bytes."""
    classes = _classes()
    kind = type(record)
    message = to_message(record, getattr(classes, kind.__name__), classes)
    return bytes(known_types().serialize_cdr(message, type_name(kind)))


def as_fields(value: Any) -> Any:
    """Convert a decoded message of any type to dictionaries and lists."""
    if hasattr(value, "__msgtype__"):
        fields = vars(value).items()
        return {n.removesuffix("_"): as_fields(v) for n, v in fields if not _is_constant(n)}
    if isinstance(value, np.ndarray):
        return value.tolist()
    return [as_fields(item) for item in value] if isinstance(value, list) else value


def _is_constant(name: str) -> bool:
    return name.isupper() or name.startswith("__")


def _is_number(member: Any) -> bool:
    return bool(member[0] == Nodetype.BASE and member[1][0] != "string")


@cache
def _classes() -> SimpleNamespace:
    """Return a constructor for each of our message types and for Time, under its short name."""
    names = [name for name in known_types().types if name.startswith(PACKAGE) or name == _TIME]
    return SimpleNamespace(**{name.split("/")[-1]: _constructor(name) for name in names})


def _constructor(name: str) -> Any:
    """Return a constructor that turns lists of numbers into the arrays that rosbags needs."""
    store = known_types()
    message_class = store.types[name]
    fields: Any = store.fielddefs[name][1]
    dtypes = {
        field: shape[0][1][0]
        for field, (form, shape) in fields
        if form == Nodetype.SEQUENCE and _is_number(shape[0])
    }

    def with_arrays(**values: Any) -> Any:
        for field, dtype in dtypes.items():
            values[field] = np.array(values[field], dtype)
        return message_class(**values)

    return with_arrays if dtypes else message_class
