"""The routine network: a graph network that predicts where things are, and where they go next."""

import contextlib
from collections.abc import Iterator

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from ros_value_planner.scene_graph.routines.home_graph import (
    OTHER,
    STAYS,
    Edges,
    HomeGraph,
    WeightsError,
)
from ros_value_planner.scene_graph.routines.timeline import Array, Frames, is_weekend
from ros_value_planner.world.clock import DAY

_WIDTH = 32
_LAYERS = 2
# Each learnt edge has this many weights, and each weight carries a part of the message.
_HEADS = 4
_DROPOUT = 0.2
_PLACES = OTHER + 1
# A duration is given as its closeness to each of these, on a logarithmic scale.
_AGE_MINUTES = 1, 4, 10, 20, 40, 80, 160, 400, 1440
_LAG_MINUTES = 0, 10, 40, 120, 480
_CHANGE_COUNTS = 6
# The time of day is given as waves with these numbers of cycles in a day.
_CYCLES = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 48])
_CLOCK_SIZE = 2 * len(_CYCLES) + 1
_TRACK_SIZE = 2 * _PLACES + len(_AGE_MINUTES) + len(_LAG_MINUTES) + _CHANGE_COUNTS


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """Leave the other cores to the robot. The network is too small to gain from them."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class RoutineNetwork(nn.Module):
    """Passes messages between the nodes of one home. Tensors are laid out as (node, scene, number).

    It draws from its own random generator, so other threads do not change its results.
    """

    def __init__(self, graph: HomeGraph, edges: Edges, seed: int) -> None:
        super().__init__()
        self._edges = edges
        self._random = torch.Generator().manual_seed(seed)
        self._thing_count = graph.thing_count
        self._owners = torch.tensor([graph.node_numbers[node] for node, _ in graph.tracks])
        nodes = len(graph.nodes)
        self.shared_input = self._weights(0.2, _TRACK_SIZE, _WIDTH)
        self.track_input = self._weights(0.02, len(graph.tracks), _TRACK_SIZE, _WIDTH)
        self.clock_input = self._weights(0.05, nodes, _CLOCK_SIZE, _WIDTH)
        self.identity = self._weights(0.2, nodes, 1, _WIDTH)
        self.learnt_edges = self._weights(0.02, _LAYERS, _HEADS, nodes, nodes)
        # Each layer makes three messages: for the parent, for the children, and for learnt edges.
        self.messages = self._weights(_WIDTH**-0.5, _LAYERS, 3, _WIDTH, _WIDTH)
        self.updates = self._weights(_WIDTH**-0.5, _LAYERS, 2, _WIDTH, _WIDTH)
        outputs = _PLACES + STAYS + 1
        self.output = self._weights(0.02, graph.thing_count, _WIDTH, outputs)
        self.output_by_place = self._weights(0.0, graph.thing_count, _PLACES, outputs)
        # An untrained network expects each thing to be where it was seen, and to stay there.
        self._inertia = torch.zeros(_PLACES, outputs)
        self._inertia[:, :_PLACES] = 4 * torch.eye(_PLACES)
        self._inertia[:, _PLACES + STAYS] = 5

    def forward(self, frames: Frames) -> tuple[Tensor, Tensor]:
        """Return the logits of the present place and of the next, as (scene, thing, place)."""
        tracks = _track_features(frames)
        inputs = torch.bmm(tracks, self.track_input + self.shared_input)
        nodes = self.identity + _clock_features(frames.times) @ self.clock_input
        nodes = nodes.index_add(0, self._owners, inputs)
        # The position of each node's parent among the nodes of all scenes.
        scenes = len(frames.times)
        parents = torch.from_numpy((frames.parents.T * scenes + np.arange(scenes)).ravel())
        for layer in range(_LAYERS):
            own = self._dropout(nn.functional.layer_norm(nodes, (_WIDTH,)))
            total = own @ self.updates[layer, 0]
            if self._edges is not Edges.NONE:
                total = total + self._along_scene_edges(own, parents, layer)
            if self._edges is Edges.ALL:
                total = total + self._along_learnt_edges(own, layer)
            nodes = nodes + total.relu() @ self.updates[layer, 1]
        things = self._dropout(nodes[: self._thing_count].relu())
        seen_at = tracks[: self._thing_count, :, :_PLACES]
        logits = things @ self.output + seen_at @ (self.output_by_place + self._inertia)
        logits = logits.transpose(0, 1)
        return logits[..., :_PLACES], logits[..., _PLACES:]

    def places(self, frames: Frames) -> Array:
        """Return the chance of each present place, for each time and thing."""
        return self._chances(frames)[0]

    def next_places(self, frames: Frames) -> Array:
        """Return the chance of each next place, and of STAYS, for each time and thing."""
        return self._chances(frames)[1]

    def to_bytes(self) -> bytes:
        """Return the weights, in half precision."""
        return safetensors.torch.save({name: w.half() for name, w in self.state_dict().items()})

    def load_bytes(self, data: bytes) -> None:
        """Load what `to_bytes` has returned. Raise WeightsError if it is not of this network."""
        try:
            self.load_state_dict(safetensors.torch.load(data))
        except (safetensors.SafetensorError, RuntimeError):
            raise WeightsError("the stored weights do not fit the network") from None

    def _chances(self, frames: Frames) -> list[Array]:
        self.eval()
        with torch.no_grad(), one_thread():
            return [logits.softmax(dim=-1).numpy() for logits in self(frames)]

    def _along_scene_edges(self, nodes: Tensor, parents: Tensor, layer: int) -> Tensor:
        """Each node hears from what it is on or in, and from all that is on it or in it."""
        flat = nodes.flatten(end_dim=1)
        # One more node, which is empty, is the parent of the nodes that have none.
        padded = nn.functional.pad(flat, (0, 0, 0, nodes.shape[1]))
        from_parent = padded.index_select(0, parents) @ self.messages[layer, 0]
        sums = torch.zeros_like(padded).scatter_add(0, parents[:, None].expand_as(flat), flat)
        from_children = sums[: len(flat)] @ self.messages[layer, 1]
        return 0.3 * (from_parent + from_children).view_as(nodes)

    def _along_learnt_edges(self, nodes: Tensor, layer: int) -> Tensor:
        """Each node hears from every node, as strongly as training has found useful."""
        sent: Tensor = (nodes @ self.messages[layer, 2]).relu().unflatten(2, (_HEADS, -1))
        by_head = sent.permute(2, 0, 1, 3)
        received = self.learnt_edges[layer] @ by_head.flatten(start_dim=2)
        return received.view(by_head.shape).permute(1, 2, 0, 3).flatten(start_dim=2)

    def _dropout(self, values: Tensor) -> Tensor:
        """Drop the same numbers in every scene of a batch, which takes far fewer random draws."""
        if not self.training:
            return values
        draws = torch.rand(len(values), 1, _WIDTH, generator=self._random)
        return values * ((draws > _DROPOUT) / (1 - _DROPOUT))

    def _weights(self, spread: float, *shape: int) -> nn.Parameter:
        return nn.Parameter(spread * torch.randn(shape, generator=self._random))


def _track_features(frames: Frames) -> Tensor:
    """Describe each track in each scene. The first numbers give its value."""
    features = np.zeros((*frames.values.T.shape, _TRACK_SIZE), np.float32)
    cells = features.reshape(-1)
    first = np.arange(0, cells.size, _TRACK_SIZE)
    counts = np.minimum(frames.changes_today, _CHANGE_COUNTS - 1)
    categories = (
        (frames.values, _PLACES),
        (frames.earlier_values, _PLACES),
        (counts, _CHANGE_COUNTS),
    )
    for numbers, size in categories:
        cells[first + numbers.T.ravel()] = 1
        first += size
    for seconds, minutes in (frames.ages, _AGE_MINUTES), (frames.lags, _LAG_MINUTES):
        steps = np.interp(np.log1p(seconds.T.ravel() / 60), np.log1p(minutes), range(len(minutes)))
        lower = np.minimum(steps.astype(int), len(minutes) - 2)
        cells[first + lower] = 1 - (steps - lower)
        cells[first + lower + 1] = steps - lower
        first += len(minutes)
    return torch.from_numpy(features)


def _clock_features(times: Array) -> Tensor:
    angles = 2 * np.pi * (times % DAY / DAY)[:, None] * _CYCLES
    columns = np.column_stack([np.sin(angles), np.cos(angles), is_weekend(times)])
    return torch.from_numpy(columns).float()
