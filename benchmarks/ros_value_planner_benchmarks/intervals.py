"""Figures with 95% confidence intervals, by resampling whole groups such as homes."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from math import sqrt
from typing import NamedTuple

import numpy as np

_RESAMPLES = 10_000
_Z_95 = 1.96


class Estimate(NamedTuple):
    """A figure's value and its 95% confidence interval."""

    # None if there are no samples, or if a ratio's denominator is not positive. That can happen
    # with a net gain.
    value: float | None
    # None if there is only one group, or if the interval is unbounded.
    interval: tuple[float, float] | None


def ratio_of_sums(samples: Iterable[tuple[Hashable, float, float]]) -> Estimate:
    """Return the sum of the numerators divided by the sum of the denominators.

    Each sample is a group, a numerator and a denominator. The interval is a bootstrap over groups.
    """
    groups: dict[Hashable, list[tuple[float, float]]] = defaultdict(list)
    for group, numerator, denominator in samples:
        groups[group].append((numerator, denominator))
    sums = np.array([np.sum(pairs, axis=0) for pairs in groups.values()])
    if sums[:, 1].sum() <= 0:
        return Estimate(None, None)
    value = round(float(sums[:, 0].sum() / sums[:, 1].sum()), 4)
    if len(sums) < 2:
        return Estimate(value, None)
    draws = np.random.default_rng(0).integers(len(sums), size=(_RESAMPLES, len(sums)))
    drawn = sums[draws].sum(1)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = drawn[:, 0] / np.maximum(drawn[:, 1], 0)
        low, high = np.quantile(ratios, [0.025, 0.975], method="nearest")
    is_bounded = np.isfinite([low, high]).all()
    return Estimate(value, (round(float(low), 4), round(float(high), 4)) if is_bounded else None)


def mean(samples: Iterable[tuple[Hashable, float]]) -> Estimate:
    """Return the mean of the values. Each sample is a group and a value."""
    return ratio_of_sums((group, value, 1.0) for group, value in samples)


def percentile(samples: Iterable[tuple[Hashable, float]], percent: float) -> Estimate:
    """Return a percentile of the values, rounded up to one of them.

    Each sample is a group and a value.
    """
    groups: dict[Hashable, list[float]] = defaultdict(list)
    for group, value in samples:
        groups[group].append(value)
    if not groups:
        return Estimate(None, None)
    values = [np.array(group) for group in groups.values()]

    def percentile_of(chosen: Iterable[int]) -> float:
        pooled = np.concatenate([values[index] for index in chosen])
        return round(float(np.percentile(pooled, percent, method="higher")), 4)

    if len(values) < 2:
        return Estimate(percentile_of([0]), None)
    draws = np.random.default_rng(0).integers(len(values), size=(_RESAMPLES // 10, len(values)))
    low, high = np.quantile(
        [percentile_of(draw) for draw in draws], [0.025, 0.975], method="nearest"
    )
    return Estimate(percentile_of(range(len(values))), (float(low), float(high)))


def share(outcomes: Iterable[object]) -> Estimate:
    """Return the share of the outcomes that are true.

    It uses Wilson's interval, because a bootstrap interval has zero width if all are equal.
    """
    results = list(map(bool, outcomes))
    if not results:
        return Estimate(None, None)
    count = len(results)
    hits = sum(results)
    spread = _Z_95 * sqrt(hits * (count - hits) / count + _Z_95**2 / 4)
    centre = hits + _Z_95**2 / 2
    low = (centre - spread) / (count + _Z_95**2)
    high = (centre + spread) / (count + _Z_95**2)
    return Estimate(round(hits / count, 4), (round(max(0.0, low), 4), round(high, 4)))


def report_of(estimates: dict[str, Estimate]) -> dict[str, object]:
    """Return the `figures`, `undefined` and `intervals` parts of a report."""
    return {
        "figures": {name: e.value for name, e in estimates.items() if e.value is not None},
        "undefined": [name for name, e in estimates.items() if e.value is None],
        "intervals": {name: e.interval for name, e in estimates.items() if e.interval},
    }
