"""Choosing among the edges that lead on from a failure: HECG's transition policy."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, PeerError, ask
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.recovery import Edge, JudgeRequest, JudgeResponse, Remedy
from ros_value_planner.monitor.recovery.error_matrix import ErrorMatrix
from ros_value_planner.world.facts import Amounts, Step


@dataclass(frozen=True)
class RecoveryContext:
    failure: str
    doubt: float
    repeats: int
    # Whether the rest of the plan would work, if the failed step did.
    is_intact: bool


@dataclass(frozen=True)
class RecoveryOption:
    """An edge, and what taking it means."""

    edge: Edge
    # Whether it does without the failed step.
    avoids: bool = False
    steps: tuple[Step, ...] | None = None
    parameters: Amounts = field(default_factory=dict)
    wait: float = 0.0


class RecoveryPolicy(Protocol):
    @property
    def mends_in_part(self) -> bool:
        """Whether a new plan keeps the steps that the failure does not affect."""

    def admits(self, remedy: Remedy, avoids: bool, predicament: RecoveryContext) -> bool: ...

    async def ranked(
        self, bus: Bus, ways: Sequence[RecoveryOption], predicament: RecoveryContext
    ) -> tuple[list[RecoveryOption], tuple[ModelCall, ...]]:
        """The one to take comes first."""


@dataclass(frozen=True)
class ScoringPolicy:
    matrix: ErrorMatrix
    judge_timeout: float
    mends_in_part: bool = True
    _rng: random.Random = field(default_factory=lambda: random.Random(0))

    def admits(self, remedy: Remedy, avoids: bool, predicament: RecoveryContext) -> bool:
        thresholds = self.matrix.thresholds
        if avoids:
            return predicament.doubt >= thresholds.leave_main
        is_futile = remedy is Remedy.REPLAN and predicament.is_intact
        return predicament.doubt < thresholds.give_up and not is_futile

    async def ranked(
        self, bus: Bus, ways: Sequence[RecoveryOption], predicament: RecoveryContext
    ) -> tuple[list[RecoveryOption], tuple[ModelCall, ...]]:
        weights, edges = self.matrix.weights, [way.edge for way in ways]
        scores = [
            weights.quality * edge.quality - weights.cost * edge.cost - weights.risk * edge.risk
            for edge in edges
        ]
        judgement = JudgeResponse()
        best, second, *_ = [*sorted(scores, reverse=True), -math.inf]
        if best - second < weights.model:  # or no opinion could change the choice
            judgement = await self._judged(bus, edges, predicament)
        fits = judgement.fits or (0.0,) * len(edges)
        scores = [score + weights.model * fit for score, fit in zip(scores, fits, strict=True)]
        shares = [math.exp((score - max(scores)) / self.matrix.temperature) for score in scores]
        scored = [
            replace(
                way, edge=replace(way.edge, model=fit, score=score, probability=p / sum(shares))
            )
            for way, fit, score, p in zip(ways, fits, scores, shares, strict=True)
        ]
        (taken,) = self._rng.choices(scored, shares)
        scored.sort(key=lambda way: (way is not taken, -way.edge.score))
        return scored, judgement.model_calls

    async def _judged(
        self, bus: Bus, edges: list[Edge], predicament: RecoveryContext
    ) -> JudgeResponse:
        if not self.judge_timeout:
            return JudgeResponse()
        request = JudgeRequest(predicament.failure, tuple(edge.description for edge in edges))
        try:
            judgement = await ask(bus, ports.JUDGE, request, self.judge_timeout)
        except PeerError as error:
            bus.report_fallback(f"a recovery was chosen without the model: {error}")
            return JudgeResponse()
        is_usable = len(judgement.fits) == len(edges) and all(0 <= f <= 1 for f in judgement.fits)
        return judgement if is_usable else replace(judgement, fits=())
