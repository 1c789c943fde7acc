"""Deciding which tasks or prohibitions each time is for, and what it means for them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ros_value_planner.reasoner.requests.words.clause_types import TIME_WORDS, WAITING
from ros_value_planner.reasoner.requests.words.clauses import AFTER, BEFOREHAND, SUBORDINATE, Clause
from ros_value_planner.reasoner.requests.words.draft import Draft, Task
from ros_value_planner.reasoner.requests.words.english import either
from ros_value_planner.reasoner.requests.words.nouns import Noun
from ros_value_planner.reasoner.requests.words.order_constraints import OrderReader
from ros_value_planner.reasoner.requests.words.times import Time, TimeRole
from ros_value_planner.world.clock import DAY, clock_text
from ros_value_planner.world.requests.model import Constraint, ConstraintKind

# Quiet that starts after _EVENING and has no end lasts until _MORNING.
_EVENING = 20 * 3600
_MORNING = 7 * 3600
# A task that must be ready "at six" may start this much earlier.
_READY_SECONDS = 540.0

_THAT_TIME = "(?:then|that time)"
_TIME_REFERENCE = either(f"(?:by|before|until|after|from) {_THAT_TIME}; by the time; in time")
_EVENT_SUBJECT = "^(?:i|we|he|she|they|it|(?:my|the|our) (?!N))"
_SLEEPING = r"asleep|sleep\w*|nap\w*|resting|dozing"
_ALL_TASKS = "everything|all|rest|else|others|whole|lot"


class _TimedRemark(NamedTuple):
    """A remark that names a time, such as "my mother comes at 11", and the room that it names."""

    clause: Clause
    room: Noun | None


@dataclass
class TimeReader:
    """Gives the times in a request to the tasks and prohibitions of the draft."""

    draft: Draft
    order: OrderReader
    clock: float
    # This time was named last. The word "then" refers to it.
    _last_time: Time | None = None
    # Nothing has referred to the times of these remarks yet.
    _unused_remarks: list[_TimedRemark] = field(default_factory=list)
    _times_for_all: list[Time] = field(default_factory=list)
    # The remaining fields are about the current sentence. These times open it.
    _opening_times: list[Time] = field(default_factory=list)
    # This is the index in `draft.constraints` of its last prohibition, while that has no time.
    _untimed_index: int | None = None
    # These are its last task, and the tasks that are joined to that by "and" alone.
    _joined_tasks: list[Task] = field(default_factory=list)

    def end_sentence(self) -> None:
        if not self.order.sentence.tasks:
            self._times_for_all += self._opening_times
        self._opening_times = []
        self._untimed_index = None
        self._joined_tasks = []

    def read_task_times(self, task: Task, clause: Clause) -> None:
        """Give the clause's times to its task, and to the tasks that are joined to it."""
        times = clause.times or self._referred_times(clause)
        self._untimed_index = None
        opens_with_reference = (
            times and not clause.times and not clause.matches(f"(?:{_TIME_REFERENCE})$")
        )
        if clause.opens_with_a_time or opens_with_reference:
            self._opening_times = list(times)
        sentence = self.order.sentence
        if clause.links != ["and"] or sentence.link:
            self._joined_tasks = []
        self._joined_tasks.append(task)

        tasks = [task]
        if times:
            self._last_time = times[-1]
            related = list(sentence.verb_group)
            if all(time.role in (TimeRole.BY, TimeRole.BETWEEN) for time in times):
                related += self._joined_tasks
            untimed = [other for other in related if not (other.start or other.end)]
            tasks = list(dict.fromkeys([task, *untimed]))
        for time in times or self._opening_times:
            self._apply(time, tasks, clause)

    def read_time_clause(
        self, clause: Clause, named_tasks: Sequence[Task] = (), *, is_negated: bool = False
    ) -> None:
        """Read a clause that only gives a time, such as "but not before six"."""
        says_wait = is_negated or clause.matches(f"{WAITING}|not")
        is_delay = says_wait and not clause.matches("later|longer|more|take|past")
        for time in clause.times:
            if time.role is TimeRole.AT and clause.matches("done|finished"):
                time = time._replace(role=TimeRole.BY)
            self._last_time = time
            is_deadline = (
                time.role is TimeRole.BY and "before" not in clause.text and not time.is_duration
            )
            is_for_tasks = is_deadline or clause.matches(f"done|finish\\w*|both|{_ALL_TASKS}")
            if self._untimed_index is not None and not is_for_tasks:
                self._set_prohibition_times(self._untimed_index, [time])
            elif is_delay and time.role in (TimeRole.BY, TimeRole.UNTIL):
                self._apply_to_meant_tasks(Time(TimeRole.FROM, time.time), clause, named_tasks)
            elif is_negated and time.role is TimeRole.FROM:
                self._apply_to_meant_tasks(Time(TimeRole.BY, time.time), clause, named_tasks)
            else:
                self._apply_to_meant_tasks(time, clause, named_tasks)

    def apply_negated_times(self, tasks: list[Task], clause: Clause) -> None:
        """Apply the opposite of each time, as in "do not start the laundry before three"."""
        for time in clause.times:
            role = TimeRole.BY if time.role is TimeRole.FROM else TimeRole.FROM
            self._apply(Time(role, time.time), tasks, clause)

    def resolve_until_then(self, clause: Clause) -> Clause:
        """Return the clause with the time that its "until then" or "before then" refers to."""
        if clause.times or not (self._last_time and _says_until_then(clause)):
            return clause
        return replace(clause, times=self._use_last_time(TimeRole.UNTIL))

    def add_prohibition(self, constraint: Constraint, clause: Clause) -> None:
        """Add a constraint that forbids something, for the times that the clause gives it."""
        constraints = self.draft.constraints
        times = clause.times
        same = [i for i, c in enumerate(constraints) if replace(c, start=0, end=0) == constraint]
        if not same or (times and constraints[same[-1]] != constraint):
            index = len(constraints)
            constraints.append(constraint)
        else:
            index = same[-1]
        if not (times or self.order.sentence.tasks or "and" in clause.links):
            times = self._opening_times
            self._opening_times = []
        says_then = clause.matches(f"{_THAT_TIME}|meanwhile")
        if not times and (says_then or self._is_explained_by_remark(constraint, clause)):
            times = self._use_last_time(TimeRole.UNTIL if _says_until_then(clause) else None)
        is_listed = clause.links == ["and"] and clause.matches("^(?:the )?N$")
        if self._untimed_index is not None and is_listed:
            self._set_prohibition_times(self._untimed_index, times)
        self._untimed_index = None if times else index
        self._set_prohibition_times(index, times)

    def read_remark_times(self, clause: Clause, room: Noun | None) -> None:
        """Use the times of a remark now, or keep them for a later clause to refer to."""
        time = clause.times[-1]
        is_end = clause.is_linked_by("until", "before")
        if self._untimed_index is not None and (is_end or time.role is not TimeRole.AT):
            times = [time._replace(role=TimeRole.UNTIL)] if is_end else clause.times
            self._set_prohibition_times(self._untimed_index, times)
            self._untimed_index = None
        elif time.role is TimeRole.AT and clause.is_linked_by(*set(AFTER) - {"when"}):
            start = time._replace(role=TimeRole.FROM)
            self.read_time_clause(Clause(clause.sentence, times=[start]))
        else:
            self._last_time = time
            self._unused_remarks.append(_TimedRemark(clause, room))

    def read_time_reference(self, clause: Clause) -> bool:
        """Read a clause that only refers to an earlier time, as "all by then" does.

        Return False if it is not such a clause.
        """
        if clause.times or self._last_time is None:
            return False
        is_event = clause.is_linked_by(*SUBORDINATE) and clause.matches(_EVENT_SUBJECT)
        if not ((is_event and self._unused_remarks) or clause.matches(_TIME_REFERENCE)):
            return False
        if clause.is_linked_by("until"):
            times = self._use_last_time(TimeRole.UNTIL)
        elif clause.is_linked_by(*AFTER) or clause.matches("(?:after|from) then"):
            times = self._use_last_time(TimeRole.FROM)
        else:
            times = self._use_last_time(TimeRole.BY)
        if self._untimed_index is not None:
            self._set_prohibition_times(self._untimed_index, times)
        else:
            self.read_time_clause(replace(clause, times=times))
        return True

    def finish(self) -> None:
        """Apply the times that are for all tasks, and those of remarks that nothing has used."""
        draft = self.draft
        self.end_sentence()
        self._read_unused_remarks()
        if not (draft.tasks or draft.constraints or draft.not_understood):
            for time in self._times_for_all:
                draft.add_unread_limit(clock_text(time.time))
        for time in self._times_for_all:
            tasks = [task for task in draft.tasks if _accepts(task, time, keep_deadline=False)]
            self._apply(time, tasks, Clause(0, text=clock_text(time.time)))

    def _read_unused_remarks(self) -> None:
        """Take a remark about sleep as a request for quiet, and a coming event as a deadline."""
        draft = self.draft
        used = {time for task in draft.tasks for time in (task.start, task.end)}
        used |= {time for entry in draft.constraints for time in (entry.start, entry.end)}
        for clause, room in self._unused_remarks:
            time = clause.times[-1]
            is_past = clause.matches("was|were|ago|since")
            is_coming = time.role in (TimeRole.AT, TimeRole.BY) and not is_past
            if room and clause.matches(_SLEEPING):
                draft.constraints.append(Constraint(ConstraintKind.QUIET, things=room.things))
                self._set_prohibition_times(len(draft.constraints) - 1, clause.times)
            elif is_coming and time.time not in used and not all(task.end for task in draft.tasks):
                self._times_for_all.append(Time(TimeRole.BY, time.time))
                draft.notes.append(f"taken as a deadline: {clause.text}")

    def _use_last_time(self, role: TimeRole | None) -> list[Time]:
        """Mark the last named time as used. Return it in this role, or unchanged with None."""
        time = self._last_time
        if time is None:
            return []
        self._unused_remarks = [r for r in self._unused_remarks if time not in r.clause.times]
        if role is None:
            return [time]
        moment = time.time if role is TimeRole.FROM else time.start or time.time
        return [Time(role, moment)]

    def _referred_times(self, clause: Clause) -> list[Time]:
        """Return the time that a task's clause refers to with words such as "by then"."""
        links = {*clause.links, *clause.trailing_links}
        # With no earlier task, "after that" and "before that" can only refer to a time.
        is_first_task = len(self.draft.tasks) <= 1
        if ("after that" in links and is_first_task) or clause.matches("(?:after|from) then"):
            return self._use_last_time(TimeRole.FROM)
        if clause.matches(WAITING) and clause.matches(f"until {_THAT_TIME}"):
            return self._use_last_time(TimeRole.FROM)
        if clause.matches(f"at {_THAT_TIME}"):
            return self._use_last_time(None)
        says_before = "before" in clause.trailing_links or links.intersection(BEFOREHAND)
        if (says_before and (self._unused_remarks or is_first_task)) or clause.matches(
            _TIME_REFERENCE
        ):
            return self._use_last_time(TimeRole.BY)
        return []

    def _is_explained_by_remark(self, constraint: Constraint, clause: Clause) -> bool:
        """Return whether the remark that named the last time is the reason for this prohibition."""
        if not self._unused_remarks or self._last_time is None:
            return False
        remark = self._unused_remarks[-1]
        if self._last_time not in remark.clause.times:
            return False
        if remark.clause.sentence == clause.sentence:
            return True
        if remark.room:
            return remark.room.things == constraint.things
        is_period = self._last_time.role in (TimeRole.BETWEEN, TimeRole.UNTIL)
        return is_period and constraint.kind == ConstraintKind.QUIET

    def _apply_to_meant_tasks(self, time: Time, clause: Clause, named: Sequence[Task]) -> None:
        """Work out which tasks a clause without a task of its own means, and give them the time."""
        tasks = self.draft.tasks
        in_sentence = self.order.sentence.tasks
        untimed = [task for task in tasks if _accepts(task, time, keep_deadline=True)]
        says_finish = clause.matches(r"done|finish\w*|both") and not clause.matches("it")
        if clause.matches(_ALL_TASKS):
            self._times_for_all.append(time)
        elif named:
            self._apply(time, named, clause)
        elif clause.matches("(?:have|get|want|need) that|that one") and tasks:
            self._apply(time, tasks[-1:], clause)
        elif not in_sentence:
            self._opening_times.append(time)
        elif says_finish and clause.links != [","]:
            self._apply(time, untimed or in_sentence[-1:], clause)
        else:
            untimed_here = [task for task in in_sentence if task in untimed]
            self._apply(time, untimed_here or in_sentence[-1:], clause)

    def _apply(self, time: Time, tasks: Sequence[Task], clause: Clause) -> None:
        results = [_set_task_time(task, time, clause, self.clock) for task in tasks]
        if not all(results):
            self.draft.add_unread_limit(clause.text)

    def _set_prohibition_times(self, index: int, times: list[Time]) -> None:
        """Set the start and the end of the constraint at `index` in the draft."""
        entry = self.draft.constraints[index]
        for time in times:
            self._last_time = time
            if time.role in (TimeRole.FROM, TimeRole.AT):
                entry = replace(entry, start=time.time)
            else:
                # In "from three, for an hour", the hour counts from three, and not from now.
                shift = entry.start - self.clock if time.is_duration and entry.start else 0.0
                entry = replace(entry, start=time.start or entry.start, end=time.time + shift)
        if entry.kind == ConstraintKind.QUIET and entry.start % DAY >= _EVENING and not entry.end:
            entry = replace(entry, end=entry.start - entry.start % DAY + DAY + _MORNING)
            self.draft.notes.append(f"the quiet is taken to last until {clock_text(entry.end)}")
        self.draft.constraints[index] = entry


def _says_until_then(clause: Clause) -> bool:
    return clause.matches(f"(?:until|before) {_THAT_TIME}")


def _set_task_time(task: Task, time: Time, clause: Clause, clock: float) -> bool:
    """Set the start or the end of a task.

    Return False if a task cannot have such a time, as in "run it for ten minutes".
    """
    starts_later = (
        time.is_duration and clause.matches("^(?:start|begin)") and "within" not in clause.text
    )
    is_waiting = time.role is TimeRole.UNTIL and clause.matches(WAITING)
    asks_for_result = task.chore.entry.fresh or clause.matches(
        "done|finished|ready|have|want|need|like"
    )
    if time.role is TimeRole.BETWEEN:
        task.start = time.start
        task.end = time.time
    elif time.role is TimeRole.AT and asks_for_result:
        earliest_start = time.time - _READY_SECONDS
        if earliest_start > clock and not _may_finish_early(task, clause):
            task.start = max(task.start, earliest_start)
        task.end = time.time
    elif time.role in (TimeRole.FROM, TimeRole.AT) or is_waiting or starts_later:
        task.start = time.time
    elif time.role is TimeRole.BY or clause.has_only(TIME_WORDS):
        task.end = min(task.end or time.time, time.time)
    else:
        return False
    return True


def _may_finish_early(task: Task, clause: Clause) -> bool:
    """Return whether a task that is wanted "at" a time may be done long before that time."""
    if clause.matches("done|finished"):
        return True
    if task.chore.entry.fresh:
        return False
    if clause.has_only(TIME_WORDS) and clause.matches("need"):
        return True
    # A thing that only has to be clean stays clean, and cleaning may take far longer than a meal.
    return clause.matches(r"\w+ed|clean") and not task.chore.entry.last


def _accepts(task: Task, time: Time, *, keep_deadline: bool) -> bool:
    """Return whether the time agrees with the times that the task has already.

    With `keep_deadline`, a task that has a deadline accepts no other.
    """
    if time.role is TimeRole.FROM:
        return not (task.start or 0 < task.end <= time.time)
    return task.start < time.time and not (keep_deadline and task.end)
