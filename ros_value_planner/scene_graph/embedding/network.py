"""The graph attention network, and its input."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch_geometric.nn import TransformerConv, global_max_pool
from torch_geometric.nn.aggr import AttentionalAggregation

from ros_value_planner.language.sentence_encoder import SentenceEncoder
from ros_value_planner.scene_graph.embedding.shapes import Shape

EMBEDDING_SIZE = 64
_WIDTH = 48
_EDGE_WIDTH = 16
_LAYERS = 3
_HEADS = 4
# A sentence embedding has length 1, so each of its numbers is small.
_TEXT_SCALE = 8.0


class Graph(NamedTuple):
    """One shape, or a batch of shapes, as tensors. Words are numbered by a `Lexicon`."""

    # For each node, the index of the shape that it belongs to.
    owners: Tensor
    # Rows of (node, word), and the amount of each row.
    words: Tensor
    amounts: Tensor
    # Rows of (node, node, word).
    edges: Tensor
    # Rows of (shape, value dimension as a word), and the persona's weight of each row.
    values: Tensor
    weights: Tensor

    def to(self, device: torch.device) -> "Graph":
        return Graph(*(part.to(device) for part in self))


class Lexicon:
    """Numbers the words of shapes, and provides their sentence embeddings."""

    def __init__(self, sentences: SentenceEncoder) -> None:
        self._sentences = sentences
        self._numbers: dict[str, int] = {}

    def vectors(self) -> Tensor:
        """Return the embedding of each word seen so far, in the order of their numbers."""
        return self._sentences.encode([word.replace("_", " ") for word in self._numbers])

    def graph(self, shape: Shape) -> Graph:
        """Convert the shape to tensors, and number its new words."""

        def number(word: str) -> int:
            return self._numbers.setdefault(word, len(self._numbers))

        def rows(entries: Sequence[tuple[int, ...]], width: int) -> Tensor:
            return torch.tensor(entries, dtype=torch.long).reshape(-1, width)

        return Graph(
            owners=torch.zeros(shape.size, dtype=torch.long),
            words=rows([(node, number(word)) for node, word, _ in shape.words], 2),
            amounts=torch.tensor([amount for _, _, amount in shape.words], dtype=torch.float),
            edges=rows([(a, b, number(word)) for a, b, word in shape.edges], 3),
            values=rows([(0, number(word)) for word in shape.weights], 2),
            weights=torch.tensor(list(shape.weights.values()), dtype=torch.float),
        )


def batch_graphs(graphs: Sequence[Graph]) -> Graph:
    """Combine the graphs into one, with no edges between them."""
    shifted = []
    node_offset = 0
    for index, graph in enumerate(graphs):
        shifted.append(
            graph._replace(
                owners=graph.owners + index,
                words=graph.words + torch.tensor([node_offset, 0]),
                edges=graph.edges + torch.tensor([node_offset, node_offset, 0]),
                values=graph.values + torch.tensor([index, 0]),
            )
        )
        node_offset += len(graph.owners)
    return Graph(*map(torch.cat, zip(*shifted, strict=True)))


def _weighted_sums(rows: Tensor, amounts: Tensor, vectors: Tensor, count: int) -> Tensor:
    """For each owner in rows of (owner, word), sum its words' vectors times their amounts."""
    terms = vectors.index_select(0, rows[:, 1]) * amounts[:, None]
    return terms.new_zeros(count, vectors.shape[1]).index_add(0, rows[:, 0], terms)


class SceneNetwork(nn.Module):
    """A graph attention network. Unlike GAT, it also puts an edge's type into the message."""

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
        # Pool with attention, because a mean would hide the few objects that matter.
        self.pool = AttentionalAggregation(nn.Linear(_WIDTH, _WIDTH))
        self.out = nn.Sequential(
            nn.Linear(2 * _WIDTH, EMBEDDING_SIZE), nn.BatchNorm1d(EMBEDDING_SIZE)
        )

    def forward(self, graph: Graph, vectors: Tensor) -> Tensor:
        text = vectors * _TEXT_SCALE
        owners = graph.owners
        personas = _weighted_sums(
            graph.values, graph.weights, self.value(text), int(owners[-1]) + 1
        )
        nodes = _weighted_sums(graph.words, graph.amounts, self.word(text), len(owners))
        nodes = nodes + self.node(nodes + 2 * personas.index_select(0, owners))
        ends = graph.edges[:, :2].T
        links = torch.cat([ends, ends.flip(0)], dim=1)
        kinds = torch.cat(self.relation(text).index_select(0, graph.edges[:, 2]).chunk(2, dim=1))
        for layer, norm in zip(self.layers, self.norms, strict=True):
            nodes = nodes + layer(norm(nodes), links, kinds).relu()
        pooled = torch.cat([self.pool(nodes, owners), global_max_pool(nodes, owners)], dim=1)
        return nn.functional.normalize(self.out(pooled))
