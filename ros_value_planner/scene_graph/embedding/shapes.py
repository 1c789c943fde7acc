"""A scene as a graph without names: all that the encoder sees, and that a memory keeps."""

import itertools
import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, Self

from ros_value_planner.world.state import State

# A scene of the most objects allowed takes about a tenth of this.
_MAX_BYTES = 64 * 2**20


class Shape(NamedTuple):
    """Objects are nodes, and so is the robot, which has the facts with no argument."""

    size: int
    # A node, a word that describes it, and how much.
    words: Sequence[tuple[int, str, float]]
    # Two nodes, and the predicate that relates them.
    edges: Sequence[tuple[int, int, str]]
    # The persona that looks at it.
    weights: Mapping[str, float]

    @classmethod
    def of(cls, state: State, weights: Mapping[str, float]) -> Self:
        objects = state.universe.objects
        nodes, robot = {name: index for index, name in enumerate(objects)}, len(objects)
        words = [(nodes[name], entry.kind, 1.0) for name, entry in objects.items()]
        words.append((robot, "robot", 1.0))
        edges = []
        # Levels such as a need. A distance or a count has no scale that words could share.
        levels = {term: level for term, level in state.quantities.items() if 0 <= level <= 1}
        # Safety traits say nothing that the kind does not, and stored scenes may lack them.
        facts = (fact for fact in state.facts if fact.name not in state.domain.safety_traits)
        for fact, level in sorted((dict.fromkeys(facts, 1.0) | levels).items()):
            ends = [nodes[name] for name in fact.arguments]
            if len(ends) <= 1:
                words.append((ends[0] if ends else robot, fact.name, round(level, 3)))
            edges += [(a, b, fact.name) for a, b in itertools.combinations(ends, 2)]
        return cls(robot + 1, words, edges, dict(weights))

    def packed(self) -> bytes:
        return zlib.compress(json.dumps(self, separators=(",", ":")).encode())

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        """One past the limit is cut short, and so is no JSON."""
        return cls(*json.loads(zlib.decompressobj().decompress(data, _MAX_BYTES)))


class Embedder(Protocol):
    # Vectors can be compared only if this is the same.
    fingerprint: str
    # Why it is less than it should be; empty if it is not.
    shortcoming: str

    def embed(self, shapes: Sequence[Shape]) -> Any:
        """A row of unit length for each, as 32-bit floats."""
