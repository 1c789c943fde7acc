"""Tests that the records and the generated ROS interfaces match."""

import itertools
from enum import Enum
from typing import get_args, get_origin

import pytest
import yaml
from rclpy.serialization import deserialize_message, serialize_message

from ros_value_planner import msg
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.files import config_folder
from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import Activity, EventKind, GoalOrigin
from ros_value_planner.messages.fields import field_types, from_message
from ros_value_planner.messages.people import QuestionKind, Reply
from ros_value_planner.messages.plans import Verdict
from ros_value_planner.messages.recovery import ErrorType, Remedy
from ros_value_planner.messages.robot import Part
from ros_value_planner.ros.interfaces import encode, ros_type


def records_and_types():
    """Yield each port's record classes, each with its ROS message class."""
    for port in (*vars(ports).values(), ports.heartbeat_of(ports.MONITOR)):
        if isinstance(port, ports.Topic):
            yield port.record, ros_type(port)
        elif isinstance(port, ports.Service):
            yield port.request, ros_type(port).Request
            yield port.response, ros_type(port).Response
        elif isinstance(port, ports.Action):
            yield port.request, ros_type(port).Goal
            yield port.response, ros_type(port).Result
            yield port.feedback, ros_type(port).Feedback


def example(hint, serial):
    """Return a value of this type, with something different in every field."""
    number = next(serial)
    plain = {str: f"text {number} é", bool: True, int: number, float: number + 0.5}
    if hint in plain:
        return plain[hint]
    if get_origin(hint) is dict:
        key, value = get_args(hint)
        return {example(key, serial): example(value, serial)}
    if get_origin(hint) is tuple:
        return tuple(example(get_args(hint)[0], serial) for _ in range(2))
    if issubclass(hint, Enum):
        return list(hint)[-1]
    if hasattr(msg, hint.__name__):
        assert set(field_types(hint)) == set(
            getattr(msg, hint.__name__).get_fields_and_field_types()
        )
    return hint(**{name: example(inner, serial) for name, inner in field_types(hint).items()})


@pytest.mark.parametrize(
    ("record", "message_type"), list(records_and_types()), ids=lambda kind: kind.__name__
)
def test_every_record_survives_serialization(record, message_type):
    assert set(field_types(record)) == set(message_type.get_fields_and_field_types())
    original = example(record, itertools.count())
    wire = serialize_message(encode(original, message_type))
    assert from_message(deserialize_message(wire, message_type), record) == original


@pytest.mark.parametrize(
    ("enum", "message_type"),
    [
        (EventKind, msg.ExecutionEvent),
        (Outcome, msg.ExecutionEvent),
        (ErrorType, msg.Recovery),
        (Remedy, msg.Edge),
        (QuestionKind, msg.Question),
        (Reply, msg.Question),
        (Part, ros_type(ports.SKILL).Result),
        (Activity, msg.MonitorStatus),
        (Verdict, ros_type(ports.GROUND).Response),
    ],
)
def test_every_enumerated_value_is_a_constant_of_its_message(enum, message_type):
    assert all(getattr(message_type, entry.name) == entry.value for entry in enum if entry)


def test_every_origin_of_a_goal_is_a_constant_of_the_event():
    for origin in filter(None, GoalOrigin):
        assert getattr(msg.ExecutionEvent, f"ORIGIN_{origin.name}") == origin.value


def test_the_parameter_file_holds_the_defaults():
    for node, section in yaml.safe_load((config_folder() / "parameters.yaml").read_text()).items():
        defaults = NODES[node.removeprefix("/**/")].settings().model_dump()
        assert section["ros__parameters"].items() <= defaults.items()
