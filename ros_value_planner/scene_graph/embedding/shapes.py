"""A scene as a graph without object names, for the encoder, its training data and memory."""

import itertools
import json
import zlib
from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from typing import Any, NamedTuple, Protocol, Self

from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal

# The largest allowed scene takes about a tenth of this.
_MAX_BYTES = 64 * 2**20


class Shape(NamedTuple):
    """A scene as a graph.

    Each object is a node. The robot is one more node, and has the facts with no argument.
    """

    size: int
    # Each entry has a node, a word that describes it, and how strongly the word applies.
    words: Sequence[tuple[int, str, float]]
    # Each entry has two nodes and the predicate that relates them.
    edges: Sequence[tuple[int, int, str]]
    # The weights of the persona.
    weights: Mapping[str, float]

    @classmethod
    def of(cls, state: State, weights: Mapping[str, float]) -> Self:
        objects = state.universe.objects
        nodes = {name: index for index, name in enumerate(objects)}
        robot = len(objects)
        words = [(nodes[name], entry.kind, 1.0) for name, entry in objects.items()]
        words.append((robot, "robot", 1.0))
        edges = []
        # Use only levels from 0 to 1, such as a need. Distances and counts have no common scale.
        levels = {term: level for term, level in state.quantities.items() if 0 <= level <= 1}
        # Safety traits add nothing to the kind, and stored scenes may lack them.
        facts = (fact for fact in state.facts if fact.name not in state.domain.safety_traits)
        for fact, level in sorted((dict.fromkeys(facts, 1.0) | levels).items()):
            ends = [nodes[name] for name in fact.arguments]
            if len(ends) <= 1:
                words.append((ends[0] if ends else robot, fact.name, round(level, 3)))
            edges += [(a, b, fact.name) for a, b in itertools.combinations(ends, 2)]
        return cls(robot + 1, words, edges, dict(weights))

    def packed(self) -> bytes:
        """Return the shape as compressed JSON."""
        return zlib.compress(json.dumps(self, separators=(",", ":")).encode())

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        """Read what `packed` wrote. Data over the size limit is cut, and so raises ValueError."""
        return cls(*json.loads(zlib.decompressobj().decompress(data, _MAX_BYTES)))


class Embedder(Protocol):
    """Anything that turns shapes into vectors."""

    # Two vectors can be compared only if their embedders have the same fingerprint.
    fingerprint: str
    # Why the embeddings are worse than they should be. It is empty if they are not.
    shortcoming: str

    def embed(self, shapes: Sequence[Shape]) -> Any:
        """Return an array of 32-bit floats, with one row of unit length for each shape."""


class Example(NamedTuple):
    """A scene, and the subgoal that was done next."""

    shape: Shape
    subgoal: Subgoal


Trace = list[Example]


class Likeness(StrEnum):
    """Which scenes the training should place near each other."""

    # Scenes of different traces that were followed by the same rule.
    SUBGOAL = auto()
    # Consecutive scenes of one trace, as in GiG.
    TRACE = auto()
