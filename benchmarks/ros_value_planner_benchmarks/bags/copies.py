"""Copies a bag with the rosbags library, into another storage format or with sensor data added."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.rosbag2 import Reader, StoragePlugin, Writer

from ros_value_planner.messages.cdr import known_types

_IMAGE = "sensor_msgs/msg/Image"
_RANGE = "sensor_msgs/msg/Range"
_WIDTH = 640
_HEIGHT = 480
_RANGES_PER_IMAGE = 200


def copy_bag(source: Path, target: Path, storage: StoragePlugin, images: int = 0) -> None:
    """Copy a bag, and spread `images` camera images evenly through it.

    Each image has 0.9 MB, and is followed by 200 small range messages.
    """
    with Reader(source) as reader, Writer(target, version=8, storage_plugin=storage) as writer:
        message_types = {c.topic: c.msgtype for c in reader.connections}
        if images:
            message_types |= {"/camera/image": _IMAGE, "/sonar": _RANGE}
        connections = {
            topic: writer.add_connection(topic, kind, typestore=known_types())
            for topic, kind in message_types.items()
        }
        readings = _sensor_data()
        written = 0
        for index, (connection, time, data) in enumerate(reader.messages(), 1):
            writer.write(connections[connection.topic], time, data)
            due = images * (1 + _RANGES_PER_IMAGE) * index // reader.message_count
            while written < due:
                topic, reading = next(readings)
                writer.write(connections[topic], time, reading)
                written += 1


def _sensor_data() -> Iterator[tuple[str, Any]]:
    """Yield topics and serialised sensor messages, without end."""
    store = known_types()
    time = store.types["builtin_interfaces/msg/Time"](0, 0)
    header = store.types["std_msgs/msg/Header"](time, "base_link")
    noise = np.frombuffer(random.Random(0).randbytes(3 * _WIDTH * _HEIGHT), np.uint8)
    picture = store.types[_IMAGE](header, _HEIGHT, _WIDTH, "rgb8", 0, 3 * _WIDTH, noise)
    image = store.serialize_cdr(picture, _IMAGE)
    echo = store.serialize_cdr(store.types[_RANGE](header, 0, 0.5, 0.1, 4.0, 1.0, 0.0), _RANGE)
    while True:
        yield "/camera/image", image
        yield from [("/sonar", echo)] * _RANGES_PER_IMAGE
