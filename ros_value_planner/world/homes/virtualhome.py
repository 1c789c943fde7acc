"""Reading a VirtualHome scene graph as a home."""

import difflib
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, model_validator

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import (
    MAX_NAME_LENGTH,
    MAX_OBJECTS,
    TOO_MANY_OBJECTS,
    Document,
    Name,
    VersionedFile,
    fold_case,
    read_json,
    read_yaml,
    sanitize_name,
)
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.homes.builder import Home, HomeBuilder
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.knowledge import Kind, Knowledge

_RELATIONS = ("inside", "on", "between", "close", "facing", "holds_rh", "holds_lh", "sitting")
_MAX_HOLDERS = 200

Lower = Annotated[str, AfterValidator(fold_case)]
ClassName = Annotated[str, AfterValidator(lambda text: re.sub(r"[_-]+", "_", sanitize_name(text)))]


class Translation(VersionedFile):
    """The format of virtualhome.yaml, which maps VirtualHome's names to the domain's."""

    room_category: Name
    portable_property: Name
    travel_seconds: float = Field(gt=0)
    left_out: tuple[Name, ...]
    one_per_room: tuple[Name, ...]
    fixed_type: Name
    properties: dict[Name, Name]
    states: dict[Name, Name]
    prefixes: tuple[Name, ...]
    kinds: dict[Name, Name]


class Record(BaseModel):
    """The base class of a graph's parts. Unused keys are allowed, but misspelt ones are not."""

    @model_validator(mode="before")
    @classmethod
    def _no_misspelt_keys(cls, data: Any) -> Any:
        if isinstance(data, dict) and (absent := cls.model_fields.keys() - data.keys()):
            for key in sorted(data.keys() - cls.model_fields.keys()):
                if difflib.get_close_matches(key, absent, cutoff=0.8):
                    raise ValueError(unknown("key", key, absent))
        return data


class Node(Record):
    """A room or an object in the graph."""

    id: int = Field(ge=0)
    class_name: ClassName = Field(min_length=1, max_length=MAX_NAME_LENGTH)
    category: Lower | None = None
    properties: list[Lower] = []
    states: list[Lower] = []

    @property
    def name(self) -> str:
        return f"{self.class_name}_{self.id}"


class Edge(Record):
    """A relation between two nodes, such as `inside`."""

    from_id: int
    relation_type: Lower
    to_id: int


class Graph(Record):
    """A whole VirtualHome scene graph."""

    nodes: list[Node]
    edges: list[Edge]


def read_translation(document: Document, knowledge: Knowledge) -> Translation:
    """Read virtualhome.yaml, and check it against the domain and the kinds."""
    translation = document.parse(Translation)
    predicates = knowledge.domain.predicates
    for key, what, known in (
        ("kinds", "kind", knowledge.kinds),
        ("properties", "predicate", predicates),
        ("states", "predicate", predicates),
    ):
        for entry, name in getattr(translation, key).items():
            if name not in known:
                raise InputError(document.place(key, entry), unknown(what, name, known))
    if translation.fixed_type not in knowledge.domain.supertypes:
        cause = unknown("type", translation.fixed_type, knowledge.domain.supertypes)
        raise InputError(document.place("fixed_type"), cause)
    return translation


def read_virtualhome(path: Path, knowledge: Knowledge) -> Home:
    """Convert a graph in JSON to a home. Its notes say what was left out or changed."""
    document = read_json(path, any_case=True)
    data = document.data if isinstance(document.data, dict) else {}
    if "nodes" not in data and "init_graph" in data:
        raise InputError(
            Place(str(path)), "this is a task; save its 'init_graph' as a file of its own"
        )
    if isinstance(data.get("nodes"), list) and len(data["nodes"]) > MAX_OBJECTS:
        raise InputError(Place(str(path)), TOO_MANY_OBJECTS)
    graph = document.parse(Graph)
    translation = read_translation(read_yaml(knowledge.path("virtualhome.yaml")), knowledge)
    return _GraphReader(graph, translation, knowledge, Place(str(path))).read()


class _GraphReader:
    def __init__(
        self, graph: Graph, translation: Translation, knowledge: Knowledge, place: Place
    ) -> None:
        self._translation = translation
        self._kinds = knowledge.kinds
        self._words = knowledge.vocabulary
        self._place = place
        self._newcomers = NewObjectDefaults.of(knowledge)
        self._builder = HomeBuilder(knowledge, self._newcomers)
        self._remarks: dict[str, Counter[str]] = defaultdict(Counter)
        self._nodes: dict[int, Node] = {}
        for index, node in enumerate(graph.nodes):
            if self._nodes.setdefault(node.id, node) is not node:
                raise InputError(place, f"nodes.{index}: the id {node.id} is used twice")
        self._targets: dict[tuple[int, str], list[Node]] = defaultdict(list)
        for edge in graph.edges:
            if edge.relation_type not in _RELATIONS:
                self._remarks["left out, as edges of no known relation"][edge.relation_type] += 1
            elif edge.from_id in self._nodes and edge.to_id in self._nodes:
                self._targets[edge.from_id, edge.relation_type].append(self._nodes[edge.to_id])
            else:
                self._remarks["left out, as edges to no node"][edge.relation_type] += 1
        # For the id of each node that is kept or merged: the node that represents it.
        self._kept: dict[int, Node] = {}

    def read(self) -> Home:
        rooms = [node for node in self._nodes.values() if self._is_room(node)]
        if not rooms:
            raise InputError(self._place, "no node has the category 'Rooms'")
        for room in rooms:
            self._builder.add_room(room.name, room.class_name, self._place)
        things = self._select()
        supports = {node.id: self._support(node) for node in things if self._is_portable(node)}
        for node in things:
            if not supports.get(node.id):
                self._add_fixed(node)
        for node in things:
            if support := supports.get(node.id):
                holder, inside = support
                self._add_item(node, holder, inside)
        self._connect_rooms()
        residents = [self._room_of(node) for node in things if self._kind(node)[1].needs]
        start = next(filter(None, residents), rooms[0])
        self._builder.start_robot(start.name, 1.0, self._place)
        notes = []
        for remark, classes in self._remarks.items():
            counts = ", ".join(f"{count} {name}" for name, count in classes.most_common())
            notes.append(f"{remark}: {counts}")
        notes += self._builder.unreachable_room_notes(start.name)
        return Home(self._builder.state(), tuple(notes), new_object_defaults=self._newcomers)

    def _select(self) -> list[Node]:
        """Return the objects to keep, and note those that are left out or merged."""
        selected = []
        representatives: dict[tuple[str, int], Node] = {}
        for node in self._nodes.values():
            if self._is_room(node):
                continue
            room = self._room_of(node)
            if node.class_name in self._translation.left_out:
                self._remarks["left out"][node.class_name] += 1
            elif room is None:
                self._remarks["left out, being in no room"][node.class_name] += 1
            else:
                kept = node
                if node.class_name in self._translation.one_per_room:
                    kept = representatives.setdefault((node.class_name, room.id), node)
                self._kept[node.id] = kept
                if kept is node:
                    selected.append(node)
                else:
                    kept.states += node.states
                    self._remarks["merged into one per room"][node.class_name] += 1
        return selected

    def _is_room(self, node: Node) -> bool:
        return node.category == self._translation.room_category

    def _room_of(self, node: Node) -> Node | None:
        """Find a node's room. A graph may give only the room of what the node is in or on."""
        queue = [node]
        for current in queue:
            if self._is_room(current):
                return current
            outer = self._targets[current.id, "inside"] + self._targets[current.id, "on"]
            for target in outer:
                self._enqueue(queue, target)
        return None

    def _enqueue(self, queue: list[Node], node: Node) -> None:
        """Add a node to the queue of a breadth-first search, unless it is already there."""
        if all(node is not known for known in queue):
            queue.append(node)
        if len(queue) > _MAX_HOLDERS:
            cause = f"{queue[0].name} is in or on more than {_MAX_HOLDERS} things"
            raise InputError(self._place, cause)

    def _kind(self, node: Node) -> tuple[str, Kind]:
        translation = self._translation
        name = node.class_name
        bare = (name.removeprefix(prefix) for prefix in translation.prefixes)
        for candidate in (translation.kinds.get(name, name), *bare):
            if candidate in self._kinds:
                return candidate, self._kinds[candidate]
        return name, Kind(type=self._words.item_type)

    def _is_portable(self, node: Node) -> bool:
        graspable = self._translation.portable_property in node.properties
        return graspable and self._kind(node)[1].type == self._words.item_type

    def _support(self, node: Node) -> tuple[Node, bool] | None:
        """Find the fixture under or around an item, and whether the item is inside it.

        The search passes through other items, such as the plate under an apple.
        """
        queue = [node]
        for current in queue:
            for relation in ("inside", "on"):
                for target in self._targets[current.id, relation]:
                    kept = self._kept.get(target.id)
                    if kept is None:
                        continue
                    if self._is_portable(kept):
                        self._enqueue(queue, kept)
                    elif self._fixed_type(kept) == self._translation.fixed_type:
                        return kept, relation == "inside"
        return None

    def _fixed_type(self, node: Node) -> str:
        type_ = self._kind(node)[1].type
        return self._translation.fixed_type if type_ == self._words.item_type else type_

    def _add(self, node: Node, type_: str) -> None:
        translation = self._translation
        kind_name, kind = self._kind(node)
        if kind_name not in self._kinds:
            self._remarks["kept, but of no known kind"][node.class_name] += 1
        traits = [trait for trait in kind.traits if trait not in translation.properties.values()]
        traits += [name for key, name in translation.properties.items() if key in node.properties]
        traits += [name for key, name in translation.states.items() if key in node.states]
        valid_traits = tuple(
            trait
            for trait in traits
            if not self._builder.domain.find_error(Fact(trait, (node.name,)), {node.name: type_})
        )
        kind = kind.model_copy(update={"type": type_, "traits": valid_traits})
        self._builder.add(node.name, kind_name, kind, self._place)

    def _add_fixed(self, node: Node) -> None:
        if self._is_portable(node):
            self._remarks["fixed in place, as they rest on nothing"][node.class_name] += 1
        self._add(node, self._fixed_type(node))
        room = self._room_of(node)
        if room and self._fixed_type(node) != self._words.door_type:
            self._builder.place_fixture(node.name, room.name, self._place)

    def _add_item(self, node: Node, holder: Node, inside: bool) -> None:
        self._add(node, self._words.item_type)
        # A graph also says "inside" when bounding boxes overlap, as for a cushion on a sofa.
        is_container = "containers" in holder.properties
        has_inside = is_container or self._builder.has(holder.name, self._words.has_inside)
        self._builder.place_item(node.name, holder.name, inside and has_inside, self._place)

    def _connect_rooms(self) -> None:
        doors: dict[tuple[str, str], str | None] = {}
        for node in self._nodes.values():
            rooms = sorted({n.name for n in self._targets[node.id, "between"] if self._is_room(n)})
            if len(rooms) == 2:
                is_door = self._builder.types.get(node.name) == self._words.door_type
                pair = rooms[0], rooms[1]
                doors[pair] = node.name if is_door else doors.get(pair)
        for pair, door in doors.items():
            self._builder.connect(pair, door, self._translation.travel_seconds, self._place)
