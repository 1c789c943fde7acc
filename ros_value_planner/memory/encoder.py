"""One vector for a whole scene, from a graph attention network."""

import itertools

import torch
from torch_geometric.data import Data
from torch_geometric.nn import GATv2Conv, global_mean_pool

from ros_value_planner.language.sentences import SentenceEncoder
from ros_value_planner.world.state import State

EMBEDDING_SIZE = 128
_LAYERS = 3
_HEADS = 4
_WEIGHTS_SEED = 0


def scene_graph(state: State, sentences: SentenceEncoder) -> Data:
    """Objects are nodes, described by kind and state but not by name; relations are edges.

    One more node stands for the robot, and holds the facts that have no argument.
    """
    position = {name: index for index, name in enumerate(state.universe.objects)}
    words = [[entry.kind] for entry in state.universe.objects.values()] + [["robot"]]
    ends: list[tuple[int, int]] = []
    relations: list[str] = []
    for fact in sorted(state.facts):
        nodes = [position[name] for name in fact.arguments]
        if len(nodes) <= 1:
            words[nodes[0] if nodes else -1].append(fact.name)
        for source, target in itertools.combinations(nodes, 2):
            ends += [(source, target), (target, source)]
            relations += [fact.name, f"inverse of {fact.name}"]
    return Data(
        x=sentences.encode([", ".join(parts).replace("_", " ") for parts in words]),
        edge_index=torch.tensor(ends, dtype=torch.long).reshape(-1, 2).T,
        edge_attr=sentences.encode([relation.replace("_", " ") for relation in relations]),
    )


class SceneNetwork(torch.nn.Module):
    def __init__(self, text_size: int) -> None:
        super().__init__()
        self.layers = torch.nn.ModuleList(
            GATv2Conv(size, EMBEDDING_SIZE // _HEADS, _HEADS, edge_dim=text_size, residual=True)
            for size in (text_size, *[EMBEDDING_SIZE] * (_LAYERS - 1))
        )
        self.norm = torch.nn.BatchNorm1d(EMBEDDING_SIZE)

    def forward(self, graph: Data) -> torch.Tensor:
        nodes = graph.x
        for layer in self.layers:
            nodes = torch.nn.functional.elu(layer(nodes, graph.edge_index, graph.edge_attr))
        return torch.nn.functional.normalize(self.norm(global_mean_pool(nodes, graph.batch)))


class SceneEncoder:
    """The network is untrained. Its weights come from a fixed seed, so that embeddings repeat."""

    def __init__(self, sentences: SentenceEncoder) -> None:
        self._sentences = sentences
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(_WEIGHTS_SEED)
            self._network = SceneNetwork(sentences.size).eval()

    @torch.no_grad()
    def embed(self, state: State) -> tuple[float, ...]:
        return tuple(self._network(scene_graph(state, self._sentences))[0].tolist())
