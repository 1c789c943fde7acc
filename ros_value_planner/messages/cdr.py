"""Messages to and from the bytes of the wire, without ROS."""

import re
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_idl, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from ros_value_planner.files import config_folder
from ros_value_planner.messages.fields import to_message

PACKAGE = "ros_value_planner"
MSG, IDL = "ros2msg", "ros2idl"
_TIME = "builtin_interfaces/msg/Time"
# A decoder has lines of code for each member of an array that is not of numbers.
_MAX_MEMBERS = 10_000


def type_name(record: type) -> str:
    return f"{PACKAGE}/msg/{record.__name__}"


@cache
def known_types() -> Typestore:
    """ROS's common types, and ours."""
    store = get_typestore(Stores.ROS2_KILTED)
    types: dict[str, Any] = {}
    for path in sorted((config_folder().parent / "msg").glob("*.msg")):
        types |= get_types_from_msg(path.read_text(encoding="utf-8"), f"{PACKAGE}/msg/{path.stem}")
    store.register(types)
    return store


@cache
def types_defined_by(name: str, encoding: str, text: str) -> Typestore:
    """From the definition that a bag holds. Raises what its parser does."""
    if not re.fullmatch(r"\w+(/\w+){1,2}", name, re.ASCII):
        raise ValueError("it is not a type's name")
    types: dict[str, Any] = {}
    if encoding == IDL:
        for part in re.split(r"^=+\nIDL: .*$", text, flags=re.MULTILINE)[1:]:
            types |= get_types_from_idl(part)
    else:
        types = get_types_from_msg(text, name)
    members = (
        shape[1] if form == Nodetype.ARRAY and not _is_number(shape[0]) else 1
        for _, fields in types.values()
        for _, (form, shape) in fields
    )
    if sum(members) > _MAX_MEMBERS:
        raise ValueError(f"it has more than {_MAX_MEMBERS:,} fields and members of arrays")
    store = get_typestore(Stores.EMPTY)
    store.register(types)
    return store


def serialized(record: Any) -> bytes:
    classes, kind = _classes(), type(record)
    message = to_message(record, getattr(classes, kind.__name__), classes)
    return bytes(known_types().serialize_cdr(message, type_name(kind)))


def as_fields(value: Any) -> Any:
    """A decoded message of any type, as dictionaries and lists."""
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
    store = known_types()

    def maker(name: str) -> Any:
        fields: Any = store.fielddefs[name][1]
        arrays = {
            field: shape[0][1][0]
            for field, (form, shape) in fields
            if form == Nodetype.SEQUENCE and _is_number(shape[0])
        }

        def with_arrays(**values: Any) -> Any:
            return store.types[name](
                **values | {f: np.array(values[f], t) for f, t in arrays.items()}
            )

        return with_arrays if arrays else store.types[name]

    names = (name for name in store.types if name.startswith(PACKAGE) or name == _TIME)
    return SimpleNamespace(**{name.split("/")[-1]: maker(name) for name in names})
