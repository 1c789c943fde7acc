"""Reads and writes a bag's metadata.yaml. It writes version 8, which Humble and later read."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

import yaml
from pydantic import BaseModel

from ros_value_planner.files import FORMAT_VERSION, read_yaml
from ros_value_planner.files.private import write_private

METADATA = "metadata.yaml"
_ROOT = "rosbag2_bagfile_information"


@dataclass(frozen=True)
class TopicMetadata:
    """A topic. The fields have the names of its keys in metadata.yaml."""

    name: str
    type: str
    offered_qos_profiles: str
    type_description_hash: str
    serialization_format: str = "cdr"


@dataclass
class Split:
    """One data file of a bag, with its first and last stamp and its messages per topic."""

    path: Path
    first: int
    last: int
    counts: Counter[TopicMetadata] = field(default_factory=Counter)


class _Information(BaseModel):
    relative_file_paths: list[str]
    message_count: int


class _File(BaseModel):
    rosbag2_bagfile_information: _Information


def read_listing(path: Path) -> tuple[list[str], int]:
    """Return the names of the data files and the number of messages.

    Old bags list each file with its folder, which is removed.
    """
    information = read_yaml(path).parse(_File).rosbag2_bagfile_information
    names = [PureWindowsPath(name).name for name in information.relative_file_paths]
    return names, information.message_count


def offered_qos(depth: int, *, latched: bool) -> str:
    """Return a QoS profile in rmw's numbers: keep last, reliable, transient local or volatile."""
    endless = {"sec": 9223372036, "nsec": 854775807}
    profile = {"history": 1, "depth": depth, "reliability": 1, "durability": 1 if latched else 2}
    timing = {"deadline": {**endless}, "lifespan": {**endless}, "liveliness": 1}
    rest = {"liveliness_lease_duration": endless, "avoid_ros_namespace_conventions": False}
    return yaml.safe_dump([profile | timing | rest], sort_keys=False).strip()


def write_metadata(folder: Path, splits: Sequence[Split]) -> None:
    """Replace the bag's metadata file atomically."""
    counts = sum((split.counts for split in splits), Counter[TopicMetadata]())
    information = {
        "version": 8,
        "storage_identifier": "mcap",
        **_time_span(splits[0].first, splits[-1].last, counts.total()),
        "topics_with_message_count": [
            {"topic_metadata": vars(topic), "message_count": n} for topic, n in counts.items()
        ],
        "compression_format": "",
        "compression_mode": "",
        "relative_file_paths": [split.path.name for split in splits],
        "files": [
            {"path": s.path.name} | _time_span(s.first, s.last, s.counts.total()) for s in splits
        ],
        "custom_data": {"ros_value_planner_format": str(FORMAT_VERSION)},
        "ros_distro": os.environ.get("ROS_DISTRO", ""),
    }
    draft = folder / f".{METADATA}"
    try:
        write_private(draft, yaml.safe_dump({_ROOT: information}, sort_keys=False).encode())
        draft.replace(folder / METADATA)
    finally:
        draft.unlink(missing_ok=True)


def _time_span(first: int, last: int, messages: int) -> dict[str, Any]:
    return {
        "duration": {"nanoseconds": last - first},
        "starting_time": {"nanoseconds_since_epoch": first},
        "message_count": messages,
    }
