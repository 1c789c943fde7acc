"""Finding a good order of tasks, greedily or by simulated annealing.

The annealing has a fixed seed and a fixed number of tries, so a decision can be repeated exactly.
"""

import itertools
import math
import random
from collections.abc import Sequence

from ros_value_planner.reasoner.lookahead.projector import Point, Projector
from ros_value_planner.reasoner.lookahead.tasks import Task

# The temperatures are shares of what a marginal leg scores.
_FIRST_TEMPERATURE = 0.15
_LAST_TEMPERATURE = 0.006
# This many tasks are kept beyond the horizon. They move up when an earlier change saves time.
_SPARE_TASKS = 2
# What a saved second is worth, as a share of what a second of a marginal leg scores.
_SAVED_TIME_SHARE = 0.5
_LONGEST_BLOCK = 5
# Doing two tasks together is expected to save at most this share of their time.
_MOST_TIME_SAVED = 0.5

# One random number from 0 to 1 picks the kind of change. Each kind ends at its threshold.
_INSERT_TWO = 0.04
_INSERT = 0.18
_REPLACE = 0.3
_REMOVE = 0.39
_REMOVE_TWO = 0.42
_MOVE = 0.65
_MOVE_BLOCK = 0.85
_SWAP = 0.94


def fill_greedily(
    projector: Projector, tasks: Sequence[Task], start: Sequence[Task] = ()
) -> list[Task]:
    """Extend `start` with the task that scores the most per second, for as long as one scores."""
    order = projector.performed(start)
    while best := best_next(projector, tasks, order):
        order.append(best)
    return order


def best_next(projector: Projector, tasks: Sequence[Task], order: Sequence[Task]) -> Task | None:
    """Return the task that adds the most score per second after `order`, if any adds to it."""
    points = projector.project(order)
    end = points[-1]
    # The last leg is projected again, because it may take the new task as an errand.
    before_last_leg = points[-2:-1]
    best = None
    best_rate = 0.0
    for task in tasks:
        if task in order:
            continue
        after = projector.project([*order, task], before_last_leg)[-1]
        if after.next_index > len(order) and after.time > end.time:
            rate = (after.score - end.score) / (after.time - end.time)
            if rate > best_rate:
                best, best_rate = task, rate
    return best


def insert(projector: Projector, order: Sequence[Task], task: Task) -> list[Task] | None:
    """Return the best order that has `task` inserted somewhere, or None if it fits nowhere."""
    rest = [other for other in order if other is not task]
    trials = (projector.performed([*rest[:i], task, *rest[i:]]) for i in range(len(rest) + 1))
    fitting = (trial for trial in trials if task in trial)
    return max(fitting, key=projector.score, default=None)


def anneal(
    projector: Projector, tasks: Sequence[Task], start: Sequence[Task], tries: int
) -> list[Task]:
    """Search for a better order by simulated annealing. The result is never worse than `start`."""
    best = order = fill_greedily(projector, tasks, start)
    # An idle robot decides again and again, so it should find out quickly that it may stay idle.
    if not order and not _has_worthwhile_pair(projector, tasks):
        return best
    points = projector.project(order)
    best_score = points[-1].score
    rng = random.Random(len(tasks))
    marginal_score, saved_second_score = _marginal_scores(points)
    # Saved time is worth something even before a task has been found that uses it.
    is_short_of_time = projector.scoring.horizon - points[-1].time < 60 and len(order) < len(tasks)
    if not is_short_of_time:
        saved_second_score = 0.0
    tries = min(tries, 40 * len(tasks) ** 2)
    unused = [task for task in tasks if task not in order]
    for attempt in range(tries):
        trial, first_change = _neighbour(order, unused, rng)
        # The leg before a change may leave something open for it, or take it as an errand.
        unchanged = [point for point in points if point.next_index < first_change] or points[:1]
        trial_points = projector.project(trial, unchanged)
        new, old = trial_points[-1], points[-1]
        if new.score > best_score + 1e-9:
            # A skipped task can still change the leg before it, so score the order without it.
            performed = projector.performed(trial)
            score = projector.score(performed)
            if score > best_score:
                best, best_score = performed, score
        gain = new.score - old.score - saved_second_score * (new.time - old.time)
        cooling = (_LAST_TEMPERATURE / _FIRST_TEMPERATURE) ** (attempt / tries)
        temperature = marginal_score * _FIRST_TEMPERATURE * cooling
        if gain >= 0 or rng.random() < math.exp(gain / temperature):
            order = trial[: new.next_index + _SPARE_TASKS]
            points = trial_points
            unused = [task for task in tasks if task not in order]
    return fill_greedily(projector, tasks, best)


def _has_worthwhile_pair(projector: Projector, tasks: Sequence[Task]) -> bool:
    """Whether two tasks are worth doing together, although none is by itself."""
    alone = {task: projector.project([task])[-1] for task in tasks}
    saving = _MOST_TIME_SAVED * projector.scoring.cost_per_second
    for first, second in itertools.permutations(tasks, 2):
        one, other = alone[first], alone[second]
        is_hopeless = one.score + other.score + saving * (one.time + other.time) <= 0
        # A task that takes no time by itself is not open yet. The first may open it.
        if one.time and not (is_hopeless and other.time) and projector.score([first, second]) > 0:
            return True
    return False


def _marginal_scores(points: Sequence[Point]) -> tuple[float, float]:
    """Return what a marginal leg scores, and what a saved second is worth.

    The marginal legs are the third that scores the least per second. A change to an order risks
    one of those, and not the fire that is put out first.
    """
    legs = [(b.score - a.score, b.time - a.time) for a, b in itertools.pairwise(points)]
    legs.sort(key=lambda leg: leg[0] / max(leg[1], 1e-6))
    marginal = legs[: len(legs) // 3 + 1]
    total_score = max(sum(abs(score) for score, _ in marginal), 1e-6)
    total_seconds = max(sum(seconds for _, seconds in marginal), 1.0)
    return total_score / max(len(marginal), 1), _SAVED_TIME_SHARE * total_score / total_seconds


def _neighbour(order: list[Task], unused: list[Task], rng: random.Random) -> tuple[list[Task], int]:
    """Return a slightly different order, and the first index at which it differs."""
    size = len(order)
    kind = rng.random()
    here = int(rng.random() * size)
    if unused and (kind < _REPLACE or not order):
        index = int(rng.random() * (size + 1))
        new = rng.sample(unused, 2 if kind < _INSERT_TWO and len(unused) > 1 else 1)
        replaced = 1 if kind > _INSERT else 0
        return [*order[:index], *new, *order[index + replaced :]], index
    if kind < _REMOVE_TWO or size < 2:
        removed = 2 if kind > _REMOVE else 1
        return [*order[:here], *order[here + removed :]], here
    if kind < _MOVE_BLOCK:
        length = 1 if kind < _MOVE else 2 + int(rng.random() * (_LONGEST_BLOCK - 1))
        block = order[here : here + length]
        rest = [*order[:here], *order[here + length :]]
        index = int(rng.random() * (len(rest) + 1))
        return [*rest[:index], *block, *rest[index:]], min(here, index)
    here, there = sorted((here, int(rng.random() * size)))
    trial = list(order)
    if kind < _SWAP:
        trial[here], trial[there] = trial[there], trial[here]
    else:
        trial[here : there + 1] = reversed(order[here : there + 1])
    return trial, here
