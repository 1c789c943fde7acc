"""Trains the scene encoder with a triplet loss and a uniformity loss."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ros_value_planner.language.sentence_encoder import SentenceEncoder
from ros_value_planner.scene_graph.embedding.encoder import untrained_network
from ros_value_planner.scene_graph.embedding.network import Lexicon, SceneNetwork, batch_graphs
from ros_value_planner.scene_graph.embedding.shapes import Likeness, Trace

_MARGIN = 1.0
_UNIFORMITY_WEIGHT = 0.1
_BATCH_SIZE = 64
_LEARNING_RATE = 4e-3
_WEIGHT_DECAY = 0.05


@dataclass(frozen=True)
class TrainingResult:
    """A trained network, and the loss at each training step."""

    network: SceneNetwork
    losses: list[float]


def triplet_loss(distances: Tensor, is_positive: Tensor, is_negative: Tensor) -> Tensor:
    """Return the mean loss over the anchors, each averaged over all its triplets in the batch."""
    gaps = (distances[:, :, None] - distances[:, None, :] + _MARGIN).relu()
    counted = is_positive[:, :, None] & is_negative[:, None, :]
    by_anchor = (gaps * counted).sum((1, 2)) / counted.sum((1, 2)).clamp(min=1)
    return by_anchor.sum() / counted.flatten(1).any(1).sum().clamp(min=1)


def uniformity_loss(distances: Tensor) -> Tensor:
    """Return a loss that is lowest when the vectors cover the sphere (Wang and Isola, 2020)."""
    others = ~torch.eye(len(distances), dtype=torch.bool, device=distances.device)
    return (-2 * distances[others] ** 2).exp().mean().log()


def train(
    traces: Sequence[Trace],
    sentences: SentenceEncoder,
    likeness: Likeness,
    steps: int,
    seed: int,
    device: torch.device,
    progress: Callable[[range], Iterable[int]] = iter,
) -> TrainingResult:
    """Train a new network on the traces. `progress` wraps the steps, to show a progress bar."""
    lexicon = Lexicon(sentences)
    rng = random.Random(seed)
    graphs = [lexicon.graph(example.shape) for trace in traces for example in trace]
    rules = sorted({example.subgoal.rule for trace in traces for example in trace})
    labels = torch.tensor([rules.index(e.subgoal.rule) for trace in traces for e in trace])
    owners = torch.tensor([number for number, trace in enumerate(traces) for _ in trace])
    network = untrained_network(sentences, seed).to(device)
    vectors = lexicon.vectors().to(device)
    optimiser = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, total_steps=steps)
    losses = []
    for _ in progress(range(steps)):
        picks = rng.sample(range(len(graphs)), min(_BATCH_SIZE, len(graphs)))
        if likeness is Likeness.TRACE:
            # Pair each example with the next one, so that the batch has positives.
            picks = [n for p in picks[: _BATCH_SIZE // 2] for n in (p, min(p + 1, len(graphs) - 1))]
        batch = torch.tensor(picks)
        same_trace = owners[batch, None] == owners[batch]
        same_rule = labels[batch, None] == labels[batch]
        is_positive = same_rule & ~same_trace
        is_negative = ~same_rule
        if likeness is Likeness.TRACE:
            is_positive = same_trace & ((batch[:, None] - batch).abs() == 1)
            is_negative = ~same_trace
        embeddings = network(batch_graphs([graphs[pick] for pick in picks]).to(device), vectors)
        distances = (2 - 2 * embeddings @ embeddings.T).clamp(min=1e-6).sqrt()
        loss = triplet_loss(distances, is_positive.to(device), is_negative.to(device))
        loss = loss + _UNIFORMITY_WEIGHT * uniformity_loss(distances)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
    return TrainingResult(network, losses)
