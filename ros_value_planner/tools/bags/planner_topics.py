"""Reads the planner's own messages from a bag, whichever program recorded it."""

from collections.abc import Collection, Iterator
from typing import Any

from ros_value_planner.errors import InputError, Place, UnsupportedError, unknown
from ros_value_planner.files import FORMAT_VERSION
from ros_value_planner.messages import cdr, ports
from ros_value_planner.messages.common import Configuration
from ros_value_planner.messages.fields import from_message
from ros_value_planner.messages.latest_scene import SceneJoiner
from ros_value_planner.messages.scenes import Scene, SceneChange
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.storage import Channel

_BY_TYPE: dict[str, list[ports.Topic[Any]]] = {}
for _topic in ports.RECORDED:
    _BY_TYPE.setdefault(cdr.type_name(_topic.record), []).append(_topic)


def port_of(topic: str, type_name: str) -> tuple[ports.Topic[Any], str | None] | None:
    """Return the planner's topic and the namespace that a recorded topic belongs to.

    The namespace is None if the topic was remapped. The result is None for any other type.
    """
    candidates = _BY_TYPE.get(type_name, [])
    for port in candidates:
        if f"/{topic}".endswith(f"/{port.name}"):
            return port, "/" + topic.removesuffix(port.name).strip("/")
    return (candidates[0], None) if candidates else None


class PlannerTopics:
    """The planner's topics for one robot: the one in `namespace`, or else the first in the bag."""

    def __init__(self, bag: Bag, namespace: str | None = None) -> None:
        self.bag = bag
        self.namespace = namespace and "/" + namespace.strip("/")

    def records(self, topics: Collection[ports.Topic[Any]]) -> Iterator[Any]:
        """Yield the records of these topics. A scene change is yielded as the resulting scene."""
        joiner = SceneJoiner()
        changes = [ports.SCENE_CHANGE] if ports.SCENE in topics else []
        for record in self._decode_records([*topics, *changes]):
            if not (changes and isinstance(record, Scene | SceneChange)):
                yield record
            elif scene := joiner.joined(record):
                yield scene

    def _decode_records(self, topics: Collection[ports.Topic[Any]]) -> Iterator[Any]:
        """Yield the records, without the copies of earlier messages that each split starts with."""
        latest: dict[str, bytes] = {}

        def is_wanted(channel: Channel) -> bool:
            found = port_of(channel.topic, channel.type)
            if found is None:
                return False
            port, namespace = found
            self.namespace = self.namespace or namespace
            return port in topics and namespace in (None, self.namespace)

        for channel, _, data in self.bag.messages(is_wanted):
            port = _BY_TYPE[channel.type][0]
            is_repeat = latest.get(channel.topic) == data
            latest[channel.topic] = data
            if is_repeat and port in ports.STATE_TOPICS:
                continue
            if (message := self.bag.decode(channel, data)) is None:
                continue
            try:
                record = from_message(message, port.record)
            except (TypeError, ValueError, AttributeError):
                self.bag.note_bad_message(channel)
                continue
            if isinstance(record, Configuration) and record.version > FORMAT_VERSION:
                cause = f"this release reads format version {FORMAT_VERSION}, not {record.version}"
                raise UnsupportedError(Place(str(self.bag.path)), cause)
            yield record
        if self.namespace and self.namespace not in (found := self.namespaces()):
            raise InputError(Place("--namespace"), unknown("namespace", self.namespace, found))

    def namespaces(self) -> list[str]:
        """Return the namespace of each robot in the bag. The bag must have been read first."""
        found = (port_of(name, topic.type) for name, topic in self.bag.topics.items())
        return sorted({entry[1] for entry in found if entry and entry[1]})
