"""A bag with only the sensor topics of the guide's robot, which enters the kitchen at 10 s."""

import math

import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

STORE = get_typestore(Stores.ROS2_JAZZY)
START, SECONDS = 1_700_000_000, 20


def made(name, *values, **fields):
    return STORE.types[name.replace("/", "/msg/")](*values, **fields)


def _messages(seconds, time):
    stamp = made("builtin_interfaces/Time", int(time), round(time % 1 * 1e9))
    header = made("std_msgs/Header", stamp, "map")
    position = made("geometry_msgs/Vector3", 2.0 if seconds < 10 else 6.0, 2.0, 0.0)
    pose = made("geometry_msgs/Transform", position, made("geometry_msgs/Quaternion", 0, 0, 0, 1))
    moved = made("geometry_msgs/TransformStamped", header, "base_link", pose)
    yield "/tf", made("tf2_msgs/TFMessage", [moved])
    cells = np.array([], np.float32)
    state = *[math.nan] * 6, 0.75, 2, 0, 0, True, cells, cells, "", ""
    yield "/battery_state", made("sensor_msgs/BatteryState", header, *state)


def write_sensor_bag(folder, simulated=False):
    """Write the bag. A simulator's bag is stamped by /clock, but recorded by the wall clock."""
    with Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP) as writer:
        connections = {}
        for seconds in np.arange(1, SECONDS, 0.25):
            messages = list(_messages(seconds, seconds if simulated else START + seconds))
            if simulated:
                now = messages[1][1].header.stamp
                messages.insert(0, ("/clock", made("rosgraph_msgs/Clock", now)))
            for topic, message in messages:
                kind = message.__msgtype__
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, kind, typestore=STORE)
                time = round((START + seconds) * 1e9)
                writer.write(connections[topic], time, STORE.serialize_cdr(message, kind))
    return folder
