"""Training the scene encoder, with a triplet loss and a uniformity loss."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ros_value_planner.language.sentences import SentenceEncoder
from ros_value_planner.scene_graph.embedding.encoder import untrained
from ros_value_planner.scene_graph.embedding.examples import Likeness, Trace
from ros_value_planner.scene_graph.embedding.network import Lexicon, SceneNetwork, joined

_MARGIN, _UNIFORMITY = 1.0, 0.1
_BATCH, _RATE, _DECAY = 64, 4e-3, 0.05


@dataclass(frozen=True)
class Trained:
    network: SceneNetwork
    # Of each step.
    losses: list[float]


def triplet_loss(distances: Tensor, is_like: Tensor, is_unlike: Tensor) -> Tensor:
    """Over every triplet of the batch."""
    gaps = (distances[:, :, None] - distances[:, None, :] + _MARGIN).relu()
    counted = is_like[:, :, None] & is_unlike[:, None, :]
    by_anchor = (gaps * counted).sum((1, 2)) / counted.sum((1, 2)).clamp(min=1)
    return by_anchor.sum() / counted.flatten(1).any(1).sum().clamp(min=1)


def uniformity_loss(distances: Tensor) -> Tensor:
    """After Wang and Isola, 2020: it is least when the vectors are spread over the sphere."""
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
) -> Trained:
    lexicon, rng = Lexicon(sentences), random.Random(seed)
    graphs = [lexicon.graph(example.shape) for trace in traces for example in trace]
    rules = sorted({example.subgoal.rule for trace in traces for example in trace})
    labels = torch.tensor([rules.index(e.subgoal.rule) for trace in traces for e in trace])
    owners = torch.tensor([number for number, trace in enumerate(traces) for _ in trace])
    network, vectors = untrained(sentences, seed).to(device), lexicon.vectors().to(device)
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=steps)
    losses = []
    for _ in progress(range(steps)):
        picks = rng.sample(range(len(graphs)), min(_BATCH, len(graphs)))
        if likeness is Likeness.TRACE:
            picks = [n for p in picks[: _BATCH // 2] for n in (p, min(p + 1, len(graphs) - 1))]
        batch = torch.tensor(picks)
        same_trace = owners[batch, None] == owners[batch]
        same_rule = labels[batch, None] == labels[batch]
        is_like, is_unlike = same_rule & ~same_trace, ~same_rule
        if likeness is Likeness.TRACE:
            is_like, is_unlike = same_trace & ((batch[:, None] - batch).abs() == 1), ~same_trace
        embeddings = network(joined([graphs[pick] for pick in picks]).to(device), vectors)
        distances = (2 - 2 * embeddings @ embeddings.T).clamp(min=1e-6).sqrt()
        loss = triplet_loss(distances, is_like.to(device), is_unlike.to(device))
        loss = loss + _UNIFORMITY * uniformity_loss(distances)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
    return Trained(network, losses)
