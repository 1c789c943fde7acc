"""The graph attention network, and its input."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch_geometric.nn import TransformerConv, global_max_pool
from torch_geometric.nn.aggr import AttentionalAggregation

from ros_value_planner.language.sentences import SentenceEncoder
from ros_value_planner.scene_graph.embedding.shapes import Shape

EMBEDDING_SIZE = 64
_WIDTH, _EDGE_WIDTH, _LAYERS, _HEADS = 48, 16, 3, 4
# A sentence embedding has length 1, so each of its numbers is small.
_TEXT_SCALE = 8.0


class Graph(NamedTuple):
    """One shape, or many as one graph. Words are numbers in a `Lexicon`."""

    # Of each node, the shape that it is from.
    owners: Tensor
    # Rows of a node and a word, and how much of each.
    words: Tensor
    amounts: Tensor
    # Rows of two nodes and a word.
    edges: Tensor
    # Rows of a shape and a word, and the persona's weight of each.
    values: Tensor
    weights: Tensor

    def to(self, device: torch.device) -> "Graph":
        return Graph(*(part.to(device) for part in self))


class Lexicon:
    def __init__(self, sentences: SentenceEncoder) -> None:
        self._sentences = sentences
        self._numbers: dict[str, int] = {}

    def vectors(self) -> Tensor:
        return self._sentences.encode([word.replace("_", " ") for word in self._numbers])

    def graph(self, shape: Shape) -> Graph:
        def number(word: str) -> int:
            return self._numbers.setdefault(word, len(self._numbers))

        def rows(entries: Sequence[tuple[int, ...]], width: int) -> Tensor:
            return torch.tensor(entries, dtype=torch.long).reshape(-1, width)

        return Graph(
            torch.zeros(shape.size, dtype=torch.long),
            rows([(node, number(word)) for node, word, _ in shape.words], 2),
            torch.tensor([amount for _, _, amount in shape.words], dtype=torch.float),
            rows([(a, b, number(word)) for a, b, word in shape.edges], 3),
            rows([(0, number(word)) for word in shape.weights], 2),
            torch.tensor(list(shape.weights.values()), dtype=torch.float),
        )


def joined(graphs: Sequence[Graph]) -> Graph:
    shifted, first = [], 0
    for index, graph in enumerate(graphs):
        shifted.append(
            graph._replace(
                owners=graph.owners + index,
                words=graph.words + torch.tensor([first, 0]),
                edges=graph.edges + torch.tensor([first, first, 0]),
                values=graph.values + torch.tensor([index, 0]),
            )
        )
        first += len(graph.owners)
    return Graph(*map(torch.cat, zip(*shifted, strict=True)))


def _sums(rows: Tensor, amounts: Tensor, vectors: Tensor, count: int) -> Tensor:
    terms = vectors.index_select(0, rows[:, 1]) * amounts[:, None]
    return terms.new_zeros(count, vectors.shape[1]).index_add(0, rows[:, 0], terms)


class SceneNetwork(nn.Module):
    """Its attention puts an edge's type into the message too, which GAT's does not."""

    def __init__(self, text_size: int) -> None:
        super().__init__()
        self.word = nn.Linear(text_size, _WIDTH, bias=False)
        self.value = nn.Linear(text_size, _WIDTH, bias=False)
        self.relation = nn.Linear(text_size, 2 * _EDGE_WIDTH, bias=False)
        self.node = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH))
        self.layers = nn.ModuleList(
            TransformerConv(_WIDTH, _WIDTH // _HEADS, _HEADS, edge_dim=_EDGE_WIDTH)
            for _ in range(_LAYERS)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in range(_LAYERS))
        # In a mean, the few things that matter would be lost among the rest.
        self.pool = AttentionalAggregation(nn.Linear(_WIDTH, _WIDTH))
        self.out = nn.Sequential(
            nn.Linear(2 * _WIDTH, EMBEDDING_SIZE), nn.BatchNorm1d(EMBEDDING_SIZE)
        )

    def forward(self, graph: Graph, vectors: Tensor) -> Tensor:
        text, owners = vectors * _TEXT_SCALE, graph.owners
        personas = _sums(graph.values, graph.weights, self.value(text), int(owners[-1]) + 1)
        nodes = _sums(graph.words, graph.amounts, self.word(text), len(owners))
        nodes = nodes + self.node(nodes + 2 * personas.index_select(0, owners))
        ends = graph.edges[:, :2].T
        links = torch.cat([ends, ends.flip(0)], dim=1)
        kinds = torch.cat(self.relation(text).index_select(0, graph.edges[:, 2]).chunk(2, dim=1))
        for layer, norm in zip(self.layers, self.norms, strict=True):
            nodes = nodes + layer(norm(nodes), links, kinds).relu()
        pooled = torch.cat([self.pool(nodes, owners), global_max_pool(nodes, owners)], dim=1)
        return nn.functional.normalize(self.out(pooled))
