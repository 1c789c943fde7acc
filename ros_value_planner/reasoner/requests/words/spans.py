"""What a time does to the start and the end of one task."""

from ros_value_planner.reasoner.requests.words.clauses import Clause
from ros_value_planner.reasoner.requests.words.cues import TIMING, WAITING
from ros_value_planner.reasoner.requests.words.tasks import Task
from ros_value_planner.reasoner.requests.words.times import Role, Time

# What is wanted "at six" may be begun this much earlier, if it is to be ready by then.
_READY_SECONDS = 540.0


def give_time(task: Task, time: Time, clause: Clause, clock: float) -> bool:
    """False if a task cannot have such a time, as in "run it for ten minutes"."""
    is_begun = time.is_a_length and clause.says("^(?:start|begin)") and "within" not in clause.text
    is_waiting = time.role is Role.UNTIL and clause.says(WAITING)
    is_finished = clause.says("done|finished")
    is_ready = task.chore.entry.fresh or clause.says("ready|have|want|need|like")
    if time.role is Role.BETWEEN:
        task.start, task.end = time.start, time.time
    elif time.role is Role.AT and (is_ready or is_finished):
        early = time.time - _READY_SECONDS
        is_needed = clause.has_only(TIMING) and clause.says("need") and not task.chore.entry.fresh
        # What is only to be clean by then keeps, and may take far longer than a meal.
        keeps = clause.says(r"\w+ed|clean") and not (
            task.chore.entry.fresh or task.chore.entry.last
        )
        is_held = early > clock and not (is_finished or is_needed or keeps)
        task.start, task.end = max(task.start, early * is_held), time.time
    elif time.role in (Role.FROM, Role.AT) or is_waiting or is_begun:
        task.start = time.time
    elif time.role is Role.BY or clause.has_only(TIMING):
        task.end = min(task.end or time.time, time.time)
    else:
        return False
    return True


def can_take(task: Task, time: Time, *, has_own: bool) -> bool:
    """Not against a time that it has; and with `has_own`, not if it has a deadline already."""
    if time.role is Role.FROM:
        return not (task.start or 0 < task.end <= time.time)
    return task.start < time.time and not (has_own and task.end)
