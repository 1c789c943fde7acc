"""Figures with 95% confidence intervals, by resampling whole groups such as homes."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from math import sqrt
from typing import NamedTuple

import numpy as np

_RESAMPLES = 10_000
_Z_95 = 1.96


class Estimate(NamedTuple):
    # None for a ratio to something that is not above zero, as a net gain may not be.
    value: float | None
    # None with a single group, or with no upper end.
    interval: tuple[float, float] | None


def ratio_of_sums(samples: Iterable[tuple[Hashable, float, float]]) -> Estimate:
    """Each sample is a group, a numerator and a denominator."""
    groups: dict[Hashable, list[tuple[float, float]]] = defaultdict(list)
    for group, above, below in samples:
        groups[group].append((above, below))
    sums = np.array([np.sum(pairs, axis=0) for pairs in groups.values()])
    if sums[:, 1].sum() <= 0:
        return Estimate(None, None)
    value = round(float(sums[:, 0].sum() / sums[:, 1].sum()), 4)
    if len(sums) < 2:
        return Estimate(value, None)
    drawn = sums[np.random.default_rng(0).integers(len(sums), size=(_RESAMPLES, len(sums)))].sum(1)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = drawn[:, 0] / np.maximum(drawn[:, 1], 0)
        low, high = np.quantile(ratios, [0.025, 0.975], method="nearest")
    is_bounded = np.isfinite([low, high]).all()
    return Estimate(value, (round(float(low), 4), round(float(high), 4)) if is_bounded else None)


def mean(samples: Iterable[tuple[Hashable, float]]) -> Estimate:
    return ratio_of_sums((group, value, 1.0) for group, value in samples)


def percentile(samples: Iterable[tuple[Hashable, float]], percent: float) -> Estimate:
    """Each sample is a group and a value. The result is one of the values, never a lower one."""
    groups: dict[Hashable, list[float]] = defaultdict(list)
    for group, value in samples:
        groups[group].append(value)
    if not groups:
        return Estimate(None, None)
    values = [np.array(group) for group in groups.values()]

    def of(chosen: Iterable[int]) -> float:
        pooled = np.concatenate([values[index] for index in chosen])
        return round(float(np.percentile(pooled, percent, method="higher")), 4)

    if len(values) < 2:
        return Estimate(of([0]), None)
    draws = np.random.default_rng(0).integers(len(values), size=(_RESAMPLES // 10, len(values)))
    low, high = np.quantile([of(draw) for draw in draws], [0.025, 0.975], method="nearest")
    return Estimate(of(range(len(values))), (float(low), float(high)))


def share(outcomes: Iterable[object]) -> Estimate:
    """With Wilson's interval, since resampling gives one of no width when all are alike."""
    if not (truths := list(map(bool, outcomes))):
        return Estimate(None, None)
    count, hits = len(truths), sum(truths)
    spread = _Z_95 * sqrt(hits * (count - hits) / count + _Z_95**2 / 4)
    low, high = ((hits + _Z_95**2 / 2 + side) / (count + _Z_95**2) for side in (-spread, spread))
    return Estimate(round(hits / count, 4), (round(max(0.0, low), 4), round(high, 4)))


def reported(estimates: dict[str, Estimate]) -> dict[str, object]:
    return {
        "figures": {name: e.value for name, e in estimates.items() if e.value is not None},
        "undefined": [name for name, e in estimates.items() if e.value is None],
        "intervals": {name: e.interval for name, e in estimates.items() if e.interval},
    }
