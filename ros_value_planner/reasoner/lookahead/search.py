"""Finding a good order: simulated annealing, with a fixed seed and a fixed number of tries."""

import itertools
import math
import random
from collections.abc import Sequence

from ros_value_planner.reasoner.lookahead.tasks import Task
from ros_value_planner.reasoner.lookahead.walk import Walker

# As shares of what a marginal leg scores.
_FIRST_TEMPERATURE, _LAST_TEMPERATURE = 0.15, 0.006
# Tasks kept beyond the horizon, which move up when an earlier change saves time.
_SPARE_TASKS = 2
_LONGEST_RUN = 5
# What a spare second is worth, as a share of what a marginal one scores.
_SLACK = 0.5


def filled(walker: Walker, tasks: Sequence[Task], start: Sequence[Task] = ()) -> list[Task]:
    """`start`, and after it whichever task scores the most per second, for as long as one does."""
    order = walker.performed(start)
    while best := best_next(walker, tasks, order):
        order.append(best)
    return order


def best_next(walker: Walker, tasks: Sequence[Task], order: Sequence[Task]) -> Task | None:
    points = walker.walk(order)
    end, best, best_rate = points[-1], None, 0.0
    for task in tasks:
        if task not in order:
            after = walker.walk([*order, task], points[-2:-1])[-1]
            if after.place > len(order) and after.time > end.time:
                rate = (after.score - end.score) / (after.time - end.time)
                best, best_rate = (task, rate) if rate > best_rate else (best, best_rate)
    return best


def inserted(walker: Walker, order: Sequence[Task], task: Task) -> list[Task] | None:
    """The best order that has `task` done somewhere in it; None if it fits nowhere."""
    rest = [other for other in order if other is not task]
    trials = (walker.performed([*rest[:i], task, *rest[i:]]) for i in range(len(rest) + 1))
    fitting = (trial for trial in trials if task in trial)
    return max(fitting, key=lambda trial: walker.walk(trial)[-1].score, default=None)


def improved(
    walker: Walker, tasks: Sequence[Task], start: Sequence[Task], tries: int
) -> list[Task]:
    """Never worse than `start`."""
    best = order = filled(walker, tasks, start)
    points = walker.walk(order)
    best_score = points[-1].score
    if not tasks:
        return best
    rng = random.Random(len(tasks))
    # What is at stake in a change is a task at the margin, not the fire that is put out first.
    legs = [(b.score - a.score, b.time - a.time) for a, b in itertools.pairwise(points)]
    lesser = sorted(legs, key=lambda leg: leg[0] / max(leg[1], 1e-6))[: len(legs) // 3 + 1]
    marginal = max(sum(abs(score) for score, _ in lesser), 1e-6)
    typical = marginal / max(len(lesser), 1)
    # Time saved is worth something before a task has been found to use it.
    is_short_of_time = walker.terms.horizon - points[-1].time < 60 and len(order) < len(tasks)
    saving = _SLACK * marginal / max(sum(time for _, time in lesser), 1.0) * is_short_of_time
    tries = min(tries, 40 * len(tasks) ** 2)
    unused = [task for task in tasks if task not in order]
    for attempt in range(tries):
        trial, first_change = _changed(order, unused, rng)
        # The leg before a change may leave something open for it, or take it as an errand.
        kept = [point for point in points if point.place < first_change] or points[:1]
        walked = walker.walk(trial, kept)
        new, old = walked[-1], points[-1]
        gain = new.score - old.score - saving * (new.time - old.time)
        cooling = (_LAST_TEMPERATURE / _FIRST_TEMPERATURE) ** (attempt / tries)
        if new.score > best_score + 1e-9:
            # A task that is passed over can still change the leg before it, so check without.
            done = walker.performed(trial)
            if (score := walker.walk(done)[-1].score) > best_score:
                best, best_score = done, score
        if gain >= 0 or rng.random() < math.exp(gain / (typical * _FIRST_TEMPERATURE * cooling)):
            order, points = trial[: new.place + _SPARE_TASKS], walked
            unused = [task for task in tasks if task not in order]
    return filled(walker, tasks, best)


def _changed(order: list[Task], unused: list[Task], rng: random.Random) -> tuple[list[Task], int]:
    """A nearby order, and the first place at which it differs."""
    size, kind = len(order), rng.random()
    here = int(rng.random() * size)
    if unused and (kind < 0.3 or not order):
        place = int(rng.random() * (size + 1))
        taken = rng.sample(unused, 2 if kind < 0.04 and len(unused) > 1 else 1)
        return [*order[:place], *taken, *order[place + (kind > 0.18) :]], place
    if kind < 0.42 or size < 2:
        return [*order[:here], *order[here + 1 + (kind > 0.39) :]], here
    if kind < 0.85:
        end = here + (1 if kind < 0.65 else 2 + int(rng.random() * (_LONGEST_RUN - 1)))
        rest = [*order[:here], *order[end:]]
        place = int(rng.random() * (len(rest) + 1))
        return [*rest[:place], *order[here:end], *rest[place:]], min(here, place)
    here, there = sorted((here, int(rng.random() * size)))
    trial = list(order)
    if kind < 0.94:
        trial[here], trial[there] = trial[there], trial[here]
    else:
        trial[here : there + 1] = reversed(order[here : there + 1])
    return trial, here
