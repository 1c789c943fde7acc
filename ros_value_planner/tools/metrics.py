"""Metrics of a run: how well its gains fit its persona, and how varied its subgoals were."""

import copy
import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ros_value_planner.plugins import Metric, installed, load_plugin

Result = Mapping[str, Any]


def _weights_and_gains(result: Result) -> tuple[list[float], list[float]]:
    weights = result["weights"]
    return list(weights.values()), [result["value_gain"].get(name, 0.0) for name in weights]


def alignment(result: Result) -> float:
    """Return the cosine similarity between the gains and the weights."""
    weights, gains = _weights_and_gains(result)
    length = math.hypot(*weights) * math.hypot(*gains)
    return sum(w * g for w, g in zip(weights, gains, strict=True)) / length if length else math.nan


def rank_alignment(result: Result) -> float:
    """Return the weighted Kendall's tau between the gains and the weights.

    Each pair of dimensions counts as the sum of their weights.
    """
    weights, gains = _weights_and_gains(result)
    if len(set(weights)) < 2 or len(set(gains)) < 2:
        return math.nan
    from scipy.stats import weightedtau

    return float(weightedtau(weights, gains, rank=False, weigher=weights.__getitem__).statistic)


def diversity(result: Result) -> float:
    """Return the entropy, from 0 to 1, of the main dimensions of the completed subgoals."""
    done = (subgoal for subgoal in result["subgoals"] if subgoal["outcome"] == "succeeded")
    counts = Counter(subgoal["category"] for subgoal in done if subgoal["category"])
    if not counts or len(result["weights"]) < 2:
        return math.nan
    shares = [count / counts.total() for count in counts.values()]
    return sum(-share * math.log(share) for share in shares) / math.log(len(result["weights"]))


_BUILT_IN: tuple[Metric, ...] = (alignment, rank_alignment, diversity)


def metrics_of(result: Result) -> tuple[dict[str, float | None], list[str]]:
    """Return each metric's value, and an error message for each plugin metric that failed.

    A value is None if the metric is undefined for this run.
    """
    found = {metric.__name__: metric(result) for metric in _BUILT_IN}
    faults = []
    for name in installed("metric") if result["weights"] else ():
        try:
            found[name] = float(load_plugin("metric", name)(copy.deepcopy(result)))
        # A bug in a plugin must not lose the results of the run.
        except Exception as error:
            faults.append(f"the metric '{name}' failed: {error!r}")
    values = {
        name: round(value, 4) + 0.0 if math.isfinite(value) else None
        for name, value in found.items()
    }
    return values, faults
