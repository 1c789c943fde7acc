"""A bag's messages, written again by rosbags: in another storage, or among sensor data."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.rosbag2 import Reader, StoragePlugin, Writer

from ros_value_planner.messages.cdr import known_types

_IMAGE, _RANGE = "sensor_msgs/msg/Image", "sensor_msgs/msg/Range"
_WIDTH, _HEIGHT, _RANGES_PER_IMAGE = 640, 480, 200


def copy_bag(source: Path, target: Path, storage: StoragePlugin, images: int = 0) -> None:
    """Each camera image is of 0.9 MB, and comes with 200 small messages."""
    with Reader(source) as reader, Writer(target, version=8, storage_plugin=storage) as writer:
        listed = {c.topic: c.msgtype for c in reader.connections}
        listed |= {"/camera/image": _IMAGE, "/sonar": _RANGE} if images else {}
        connections = {
            topic: writer.add_connection(topic, kind, typestore=known_types())
            for topic, kind in listed.items()
        }
        sensed, written = _sensor_data(), 0
        for index, (connection, time, data) in enumerate(reader.messages(), 1):
            writer.write(connections[connection.topic], time, data)
            while written < images * (1 + _RANGES_PER_IMAGE) * index // reader.message_count:
                topic, reading = next(sensed)
                writer.write(connections[topic], time, reading)
                written += 1


def _sensor_data() -> Iterator[tuple[str, Any]]:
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
