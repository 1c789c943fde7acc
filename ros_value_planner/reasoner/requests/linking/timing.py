"""Deciding which tasks or prohibitions each time is for, and what it means for them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ros_value_planner.reasoner.requests.linking.checks import WAITS
from ros_value_planner.reasoner.requests.linking.draft import Draft, Part, Task
from ros_value_planner.reasoner.requests.reading.english import either
from ros_value_planner.reasoner.requests.reading.meaning import TIMES, Act, Clause, Role, Span
from ros_value_planner.reasoner.requests.reading.times import (
    Now,
    Period,
    find_times,
    named_day,
    read_time,
)
from ros_value_planner.world.clock import DAY, clock_text
from ros_value_planner.world.requests.model import Constraint, ConstraintKind

# A prohibition with a start and no end lasts until the next _MORNING, if it is all that is asked,
# or if it is quiet that starts after _EVENING.
_EVENING = 20 * 3600
_MORNING = 7 * 3600
_SMALL_HOURS = 6 * 3600
# A meal that must be ready "at six" may start this much earlier.
_READY_SECONDS = 540.0
# "By this evening" means its start, unless that is sooner than this.
_SOON = 3600.0
_REFERS_BACK = re.compile(
    r"\b(?:then|that|this|those|beforehand|meanwhile|meantime|the time|i|we|he|she|they|it)\b"
)
# If these words refer to a task, and not to a remark, they give an order.
_ORDERS = {"after that": Role.THEN, "afterwards": Role.THEN, "before that": Role.FIRST}
_NO_TIME = re.compile(
    either("(?:right |for )?now; asap; soon; some ?time; this time; straight away")
)
_IS_DEADLINE = re.compile(r"(?:by|before|within|in the next|in under|no later)\b")
_ALL_TASKS = re.compile(r"\b(?:everything|all|whole|lot|both|any of)\b")
_ANY_OF_IT = re.compile(r"\b(?:any|none) of (?:it|this|that)\b")
_THE_REST = re.compile(r"\b(?:rest|else|others?)\b")


class _Time(NamedTuple):
    role: Role
    period: Period
    text: str


def apply_times(draft: Draft, now: Now) -> None:
    """Give every time to its tasks or prohibitions, or else report it as not understood."""
    _Timing(draft, now).apply()


def _with_loose_times_marked(clause: Clause) -> Clause:
    """Give a role to each time that the reader left without one, if its own words show the role."""
    spans = []
    for span in clause.spans:
        position = 0
        for start, end, role in () if span.role else find_times(span.text):
            if clause.act in (Act.REMARK, Act.LIMIT) or role is not Role.WHEN:
                time = Span(Role.ASIDE if clause.act is Act.REMARK else role, span.text[start:end])
                spans += [Span(None, span.text[position:start]), time]
                position = end
        spans.append(span._replace(text=span.text[position:]) if position else span)
    return replace(clause, spans=tuple(spans))


@dataclass
class _Timing:
    draft: Draft
    now: Now
    _times: dict[Part, list[_Time]] = field(default_factory=dict)
    # Nothing has referred to the times of these remarks yet.
    _unused_remarks: list[Part] = field(default_factory=list)

    def apply(self) -> None:
        parts = self.draft.parts
        for part in parts:
            part.clause = _with_loose_times_marked(part.clause)
            self._times[part] = []
            for span in part.clause.find(TIMES):
                if time := self._read(self._with_day(span, part)):
                    self._times[part].append(time)
            if part.clause.act is Act.REMARK and self._times[part]:
                self._unused_remarks.append(part)
            elif part.clause.act is Act.REMARK:
                # A time that limits nothing by itself may still be what "before then" means.
                asides = (
                    self._read(s._replace(role=Role.WHEN)) for s in part.clause.find([Role.ASIDE])
                )
                self._times[part] = [time for time in asides if time]
        for part in parts:
            if part.clause.act is not Act.REMARK and part.is_timed:
                self._read_references(part)
        for part in parts:
            if part.tasks:
                self._time_tasks(part)
        for part in parts:
            if part.clause.act is Act.LIMIT and not part.tasks:
                self._time_others(part)
        for part in parts:
            if part.prohibitions:
                times = self._times[part] or self._times_from_neighbours(part)
                self.draft.constraints += [self._timed(each, times) for each in part.prohibitions]
        self._use_remarks()

    def _with_day(self, span: Span, part: Part) -> Span:
        """In "on Friday, before lunch", the second time is on the day of the first."""
        before, after = self.draft.neighbours(part)
        is_limit = part.clause.act is Act.LIMIT
        near = [p for p in (*before[-1:], *after[:1]) if is_limit or p.clause.act is Act.LIMIT]
        days = [named_day(s.text) for other in (part, *near) for s in other.clause.find(TIMES)]
        alone = self._read(span)
        if named_day(span.text) or not any(days) or not alone or alone.period.is_duration:
            return span
        return span._replace(text=f"{span.text} {next(filter(None, days))}")

    def _read(self, span: Span) -> _Time | None:
        assert span.role is not None
        role = Role.BY if span.role is Role.WHEN and _IS_DEADLINE.match(span.text) else span.role
        says_start = find_times(span.text) == [(0, len(span.text), Role.FROM)]
        role = Role.FROM if says_start and role in (Role.UNTIL, Role.BETWEEN) else role
        now = self.now
        # In "at seven ..., and at quarter past", the hour is the one that was named before.
        if span.text.endswith((" past", " to")):
            earlier = [time.period.end for times in self._times.values() for time in times]
            now = now._replace(clock=max([now.clock, *(time - 1800 for time in earlier[-1:])]))
        period = read_time(span.text, role, now)
        return _Time(role, period, span.text) if period else None

    def _read_references(self, part: Part) -> None:
        """Give a time such as "before then" its value. Report any other that was not read."""
        spans = part.clause.find(TIMES)
        # With no task before it, "then" can only mean a time that a remark has named.
        is_first = bool(part.tasks) and part.tasks[0] is self.draft.tasks[0]
        if (
            is_first
            and not spans
            and self._unused_remarks
            and part.clause.text.rstrip(".!,").endswith(" then")
        ):
            spans = [Span(Role.WHEN, "then")]
        for span in spans:
            assert span.role is not None
            if self._read(span) or _NO_TIME.fullmatch(span.text):
                continue
            source = self._source_of(span, part)
            if source and source.tasks and part.tasks and (order := _ORDERS.get(span.text)):
                spans_now = (Span(order, s.text) if s is span else s for s in part.clause.spans)
                part.clause = replace(part.clause, spans=tuple(spans_now))
                continue
            if self._only_explains(span, part):
                continue
            if source is None:
                self.draft.not_understood.append(span.text)
                continue
            source_role, period, _ = self._use(source)[-1]
            role = span.role
            if role in (Role.WHEN, Role.BETWEEN) or re.match("for|during|then$", span.text):
                role = source_role
            else:
                is_over = source_role is not Role.BETWEEN or role is Role.FROM
                moment = period.end if is_over and not period.is_vague else period.start
                period = Period(moment, moment)
            self._times[part].append(_Time(role, period, span.text))
        loose = part.clause.loose_text
        self.draft.not_understood += [loose[start:end] for start, end, _ in find_times(loose)]

    def _only_explains(self, span: Span, part: Part) -> bool:
        """Return whether the span is the reason for a deadline: "by six, before they come"."""
        has_deadline = any(time.role is Role.BY for time in self._times[part])
        return has_deadline and span.role is Role.BY and not re.search(r"\d", span.text)

    def _source_of(self, span: Span, part: Part) -> Part | None:
        """Return the clause whose time the span refers to: a remark, if there is one."""
        parts = self.draft.parts
        index = parts.index(part)
        timed = [other for other in (*parts[:index][::-1], *parts[index:]) if self._times[other]]
        timed.sort(key=lambda other: other.clause.act is not Act.REMARK)
        content = set(re.findall(r"\w{3,}", span.text)) - {"before", "after", "until", "the", "for"}
        for other in timed:
            names_it = not content.isdisjoint(re.findall(r"\w+", other.clause.text))
            if other is not part and (names_it or _REFERS_BACK.search(span.text)):
                return None if re.search(r"\d", span.text) else other
        return None

    def _use(self, part: Part) -> list[_Time]:
        if part in self._unused_remarks:
            self._unused_remarks.remove(part)
        return self._times[part]

    def _time_tasks(self, part: Part) -> None:
        """Give a task's times to it, and to the tasks of its sentence that share them."""
        before, after = self.draft.neighbours(part)
        for time in self._times[part]:
            tasks = list(self.draft.tasks if _ANY_OF_IT.search(part.clause.text) else part.tasks)
            if not before and part.clause.find(Role)[0].text == time.text:
                tasks += [task for other in after if not self._times[other] for task in other.tasks]
            joined = part
            for other in reversed(before) if time.role in (Role.BY, Role.BETWEEN) else ():
                is_joined = joined.clause.text.startswith("and") and other.clause.text[-1] != ","
                if not (is_joined and other.tasks) or self._times[other]:
                    break
                tasks += other.tasks
                joined = other
            self._set(time, tasks, part)

    def _time_others(self, part: Part) -> None:
        """Apply the times of a clause that has no task of its own, such as "all by six"."""
        before, after = self.draft.neighbours(part)
        earlier = [task for other in before for task in other.tasks]
        if before and before[-1].clause.has(Role.THEN) and not before[-1].tasks:
            earlier = []
        later = [task for other in after if not self._times[other] for task in other.tasks]
        text = part.clause.loose_text + " ".join(span.text for span in part.clause.spans)
        for time in self._times[part]:
            beside = [other for other in (*before[-1:], *after[:1]) if other.prohibitions]
            opens_it = not earlier and not (after and after[0].clause.text.startswith("and "))
            beside = [other for other in beside if other in before or opens_it]
            is_untimed = bool(beside) and not self._times[beside[0]]
            # In "don't water it now, do it at six", the time is for a task that was not read.
            if is_untimed and re.search(r"\bdo (?:it|them|that)\b", text):
                self.draft.not_understood.append(part.clause.quoted)
            if is_untimed and (time.role is not Role.BY or not self.draft.tasks):
                self._times[beside[0]] = list(self._times[part])
                return
            tasks = self.draft.tasks
            if not _ALL_TASKS.search(text) or _THE_REST.search(text):
                tasks = tasks if _THE_REST.search(text) else earlier or later or tasks
                is_start = time.role is Role.FROM
                free = [task for task in tasks if not (task.start if is_start else task.end)]
                # A deadline is not for a task that is to start after it.
                free = [task for task in free if is_start or task.start < time.period.end]
                tasks = free or tasks[-1:]
            # In "give it ten minutes, then ...", the tasks wait for that time.
            if not earlier and later and time.period.is_duration and after[0].clause.has(Role.THEN):
                time = time._replace(role=Role.FROM)
            if time.role is Role.UNTIL and not WAITS.search(text):
                time = time._replace(role=Role.BY)
            self._set(time, tasks, part)

    def _set(self, time: _Time, tasks: Sequence[Task], part: Part) -> None:
        """Set the start or the end of the tasks. Report a time that a task cannot have."""
        role, period, _ = time
        if role is Role.UNTIL and WAITS.search(part.clause.loose_text):
            role = Role.FROM
        # "Run it for ten minutes" would need a second task.
        if role is Role.UNTIL or not tasks:
            self.draft.not_understood.append(time.text)
            return
        self._note_assumption(time)
        says_start = re.search(r"\b(?:start|begin|put)", part.clause.loose_text)
        for task in tasks:
            start = end = 0.0
            if role is Role.BY:
                end = self._moment(time)
            elif role is Role.FROM:
                start = self._moment(time)
            elif period.start < period.end:
                start, end = period.start, period.end
            elif task.chore.entry.fresh and not (says_start or period.is_duration):
                start, end = period.end - _READY_SECONDS, period.end
            else:
                start = period.start
            task.start = max(task.start, start if start > self.now.clock else 0.0)
            task.end = min(task.end or end, end or task.end)

    def _moment(self, time: _Time) -> float:
        """Return the one moment that a deadline, a start or an end means."""
        start, end, _, is_vague = time.period
        is_soon = time.role is not Role.FROM and start < self.now.clock + _SOON
        return (
            end
            if not is_vague or is_soon or "after " in time.text.replace("day after", "")
            else start
        )

    def _note_assumption(self, time: _Time) -> None:
        start, end, _, is_vague = time.period
        if is_vague and end - start < DAY:
            hours = f"{clock_text(start)} to {clock_text(end)}"
            self.draft.notes.append(f"'{time.text}' is taken to speak of {hours}")

    def _times_from_neighbours(self, part: Part) -> list[_Time]:
        """Return the times of the remark that explains a prohibition, or of the next in a list."""
        before, after = self.draft.neighbours(part)
        parts = self.draft.parts
        index = parts.index(part)
        for other in (*before[::-1], *after, *parts[:index][-1:], *parts[index + 1 :][:1]):
            times = self._times[other]
            is_period = any(time.role in (Role.UNTIL, Role.BETWEEN, Role.FROM) for time in times)
            if other.clause.act is Act.REMARK and is_period:
                return self._use(other)
        return []

    def _timed(self, constraint: Constraint, times: list[_Time]) -> Constraint:
        start = end = 0.0
        for time in times:
            role, period, _ = time
            self._note_assumption(time)
            if role in (Role.WHEN, Role.BETWEEN) and period.start < period.end:
                start, end = period.start, period.end
            elif role in (Role.FROM, Role.WHEN):
                start = self._moment(time)
            else:
                # In "from three, for an hour", the hour counts from three, and not from now.
                shift = start - self.now.clock if period.is_duration and start else 0.0
                end = self._moment(time) + shift
        is_quiet_night = constraint.kind == ConstraintKind.QUIET and start % DAY >= _EVENING
        if start and not end and (is_quiet_night or not self.draft.tasks):
            end = start - start % DAY + DAY + _MORNING
            end -= DAY if start % DAY < _SMALL_HOURS else 0
            self.draft.notes.append(
                f"this is taken to last until {clock_text(end)}, and is for this once; "
                "for a standing order, say 'every day from ... to ...'"
            )
        return replace(constraint, start=start if start > self.now.clock else 0.0, end=end)

    def _use_remarks(self) -> None:
        """Make a coming event that nothing refers to the deadline of the tasks that have none."""
        for part in self._unused_remarks:
            role, period, _ = self._times[part][-1]
            tasks = [t for t in self.draft.tasks if not t.end and t.start < period.start]
            if tasks and role in (Role.WHEN, Role.BY) and not period.is_vague:
                self.draft.notes.append(f"taken as a deadline: {part.clause.quoted}")
                for task in tasks:
                    task.end = period.start
