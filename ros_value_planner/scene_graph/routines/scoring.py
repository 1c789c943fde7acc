"""Scoring predictions on scenes that were not learnt from, and choosing their thresholds."""

from typing import NamedTuple

import numpy as np

from ros_value_planner.scene_graph.routines.home_graph import OTHER
from ros_value_planner.scene_graph.routines.timeline import UNKNOWN, Array

# A thing is brought only on predictions of which at least this share came true.
NEED_PRECISION = 0.75
# That share must come from at least this many predictions.
_MIN_NEEDS = 8
# No chance reaches this threshold.
NEVER = 2.0


class MoveScore(NamedTuple):
    """How well moves were predicted, and the chances from which a prediction is acted on."""

    f1: float
    move_threshold: float
    need_threshold: float


def likeliest_moves(chances: Array, places: Array) -> tuple[Array, Array]:
    """Return each thing's most likely next place, other than its present one, and its chance."""
    moves = np.where(np.arange(OTHER) == places[..., None], 0.0, chances[..., :OTHER])
    return moves.argmax(axis=-1), moves.max(axis=-1)


def score_moves(chances: Array, places: Array, answers: Array, usual_places: Array) -> MoveScore:
    """Find the best F1 of moves. A need is a move of a thing away from its usual place."""
    destinations, confidence = likeliest_moves(chances, places)
    is_known = answers != UNKNOWN
    is_right = destinations == answers
    thresholds, predicted, right = _by_threshold(confidence[is_known], is_right[is_known])
    f1 = 2 * right / (predicted + np.sum(is_known & (answers <= OTHER)))
    if not f1.any():
        return MoveScore(0.0, NEVER, NEVER)
    best = f1.argmax()
    is_need = is_known & (places == usual_places)
    need_threshold = _precise_threshold(confidence[is_need], is_right[is_need])
    return MoveScore(float(f1[best]), float(thresholds[best]), need_threshold)


def share_found_first(chances: Array, answers: Array) -> float:
    """Return the share of things that were at their most likely place."""
    return float(np.mean(chances.argmax(axis=-1) == answers)) if answers.size else 0.0


def _precise_threshold(confidence: Array, is_right: Array) -> float:
    thresholds, predicted, right = _by_threshold(confidence, is_right)
    is_precise = (right >= NEED_PRECISION * predicted) & (predicted >= _MIN_NEEDS)
    if not is_precise.any():
        return NEVER
    # A few held-out days may be lucky, so the prediction itself must also be that sure.
    return max(float(thresholds[is_precise].min()), NEED_PRECISION)


def _by_threshold(confidence: Array, is_right: Array) -> tuple[Array, Array, Array]:
    """Return each threshold, and how many predictions, and how many right ones, reach it."""
    negated, groups, sizes = np.unique(-confidence, return_inverse=True, return_counts=True)
    return -negated, sizes.cumsum(), np.bincount(groups, is_right, len(sizes)).cumsum()
