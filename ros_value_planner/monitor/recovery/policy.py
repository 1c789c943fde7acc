"""Choosing among the options after a failure. This is the transition policy of HECG."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, PeerError, call_with_timeout
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.recovery import Edge, JudgeRequest, JudgeResponse, Remedy
from ros_value_planner.monitor.recovery.error_matrix import ErrorMatrix
from ros_value_planner.world.facts import Amounts, Step


@dataclass(frozen=True)
class RecoveryContext:
    """What a policy knows about a failure."""

    failure: str
    # The chance that the fault is a lasting one.
    doubt: float
    # How many times in a row it has happened.
    repeats: int
    # Whether the rest of the plan would work, if the failed step did.
    is_plan_intact: bool


@dataclass(frozen=True)
class RecoveryOption:
    """One way to go on. `edge` is the part of it that is published."""

    edge: Edge
    # Whether it does without the failed step.
    avoids: bool = False
    # The new plan, if it is known already.
    steps: tuple[Step, ...] | None = None
    # The skill parameters for the failed step's next attempt.
    parameters: Amounts = field(default_factory=dict)
    # Seconds to wait first.
    wait: float = 0.0


class RecoveryPolicy(Protocol):
    """Decides which remedies may be used, and which option is taken."""

    @property
    def replans_in_part(self) -> bool:
        """Whether a new plan keeps the steps that the failure does not affect."""

    def admits(self, remedy: Remedy, avoids: bool, recovery_context: RecoveryContext) -> bool:
        """Whether this remedy may be used, with or without the failed step."""

    async def ranked(
        self, bus: Bus, options: Sequence[RecoveryOption], recovery_context: RecoveryContext
    ) -> tuple[list[RecoveryOption], tuple[ModelCall, ...]]:
        """Return the options with the one to take first, and the model calls that were made."""


@dataclass(frozen=True)
class ScoringPolicy:
    """Scores each option by the weights in recovery.yaml, and draws one by softmax."""

    matrix: ErrorMatrix
    # Seconds to wait for the model's opinion. With 0, it is not asked.
    judge_timeout: float
    replans_in_part: bool = True
    _rng: random.Random = field(default_factory=lambda: random.Random(0))

    def admits(self, remedy: Remedy, avoids: bool, recovery_context: RecoveryContext) -> bool:
        thresholds = self.matrix.thresholds
        if avoids:
            return recovery_context.doubt >= thresholds.leave_main
        gives_same_plan = remedy is Remedy.REPLAN and recovery_context.is_plan_intact
        return recovery_context.doubt < thresholds.give_up and not gives_same_plan

    async def ranked(
        self, bus: Bus, options: Sequence[RecoveryOption], recovery_context: RecoveryContext
    ) -> tuple[list[RecoveryOption], tuple[ModelCall, ...]]:
        weights = self.matrix.weights
        edges = [option.edge for option in options]
        scores = [
            weights.quality * edge.quality - weights.cost * edge.cost - weights.risk * edge.risk
            for edge in edges
        ]
        # The model is asked only if its opinion could change which option is best.
        opinion = JudgeResponse()
        descending = sorted(scores, reverse=True)
        if len(scores) > 1 and descending[0] - descending[1] < weights.model:
            opinion = await self._ask_model(bus, edges, recovery_context.failure)
        fits = opinion.fits or (0.0,) * len(edges)
        scores = [score + weights.model * fit for score, fit in zip(scores, fits, strict=True)]

        odds = [math.exp((score - max(scores)) / self.matrix.temperature) for score in scores]
        scored = []
        for option, fit, score, own_odds in zip(options, fits, scores, odds, strict=True):
            edge = replace(option.edge, model=fit, score=score, probability=own_odds / sum(odds))
            scored.append(replace(option, edge=edge))
        (taken,) = self._rng.choices(scored, odds)
        scored.sort(key=lambda option: (option is not taken, -option.edge.score))
        return scored, opinion.model_calls

    async def _ask_model(self, bus: Bus, edges: list[Edge], failure: str) -> JudgeResponse:
        if not self.judge_timeout:
            return JudgeResponse()
        request = JudgeRequest(failure, tuple(edge.description for edge in edges))
        try:
            opinion = await call_with_timeout(bus, ports.JUDGE, request, self.judge_timeout)
        except PeerError as error:
            bus.report_fallback(f"a recovery was chosen without the model: {error}")
            return JudgeResponse()
        is_usable = len(opinion.fits) == len(edges) and all(0 <= fit <= 1 for fit in opinion.fits)
        return opinion if is_usable else replace(opinion, fits=())
