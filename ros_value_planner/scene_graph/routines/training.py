"""Training the routine network, a few batches at a time."""

import math

import numpy as np
import torch
from torch import Tensor, nn

from ros_value_planner.scene_graph.routines.network import RoutineNetwork, one_thread
from ros_value_planner.scene_graph.routines.timeline import UNKNOWN, Array, Timeline, random_lags

_BATCH_SIZE = 48
_LEARNING_RATE = 0.01
_WEIGHT_DECAY = 0.02
_WARM_UP_STEPS = 30
# In this share of the scenes, some things are out of sight. These teach where things are now.
_HIDDEN_SHARE = 0.25


class Trainer:
    """Fits a network to the scenes at `times`, in a fixed number of steps."""

    def __init__(
        self, network: RoutineNetwork, timeline: Timeline, times: Array, steps: int, seed: int
    ) -> None:
        self._network = network
        self._timeline = timeline
        self._times = times
        self._steps = steps
        self._seed = seed
        self._optimizer = torch.optim.AdamW(
            network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True
        )

    def train(self, steps: range) -> None:
        """Take these steps. A step's number decides its batch and its learning rate."""
        self._network.train()
        with one_thread():
            for step in steps:
                decay = (1 + math.cos(math.pi * step / self._steps)) / 2
                warmth = min(1.0, (step + 1) / _WARM_UP_STEPS)
                self._optimizer.param_groups[0]["lr"] = _LEARNING_RATE * decay * warmth
                self._optimizer.zero_grad()
                self._loss(np.random.default_rng([self._seed, step])).backward()
                self._optimizer.step()

    def _loss(self, random: np.random.Generator) -> Tensor:
        timeline = self._timeline
        times = random.choice(self._times, _BATCH_SIZE)
        lags = random_lags(random, len(times), timeline.graph.thing_count)
        lags[int(_HIDDEN_SHARE * _BATCH_SIZE) :] = 0
        places, next_places = self._network(timeline.frames(times, lags))
        is_hidden = lags > 0
        place_loss = _cross_entropy(places, np.where(is_hidden, timeline.places(times), UNKNOWN))
        move_loss = _cross_entropy(next_places, timeline.next_places(times))
        return (place_loss + move_loss) / lags.size


def _cross_entropy(logits: Tensor, answers: Array) -> Tensor:
    targets = torch.from_numpy(answers)
    return nn.functional.cross_entropy(
        logits.transpose(1, 2), targets, ignore_index=UNKNOWN, reduction="sum"
    )
