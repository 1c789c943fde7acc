"""Which tasks or prohibitions a time is for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ros_value_planner.reasoner.requests.words import cues
from ros_value_planner.reasoner.requests.words.clauses import AFTER, SUBORDINATE, Clause
from ros_value_planner.reasoner.requests.words.draft import Draft, NotUnderstood
from ros_value_planner.reasoner.requests.words.english import either
from ros_value_planner.reasoner.requests.words.nouns import Noun
from ros_value_planner.reasoner.requests.words.ordering import Ordering
from ros_value_planner.reasoner.requests.words.spans import can_take, give_time
from ros_value_planner.reasoner.requests.words.tasks import Task
from ros_value_planner.reasoner.requests.words.times import Role, Time
from ros_value_planner.world.clock import DAY, clock_text
from ros_value_planner.world.requests.model import Constraint, ConstraintKind

_EVENING, _MORNING = 20 * 3600, 7 * 3600

_THAT_TIME = "(?:then|that time)"
_TO_A_TIME = either(f"(?:by|before|until|after|from) {_THAT_TIME}; by the time; in time")
_OF_AN_EVENT = "^(?:i|we|he|she|they|it|(?:my|the|our) (?!N))"
_SLEEPING = r"asleep|sleep\w*|nap\w*|resting|dozing"
_OF_ALL = "everything|all|rest|else|others|whole|lot"


@dataclass
class Timing:
    draft: Draft
    ordering: Ordering
    clock: float
    # The last time that was named, which "then" takes up.
    _mentioned: Time | None = None
    # The remarks whose times nothing has taken up, each with the room that it names.
    _loose: list[tuple[Clause, Noun | None]] = field(default_factory=list)
    _for_all: list[Time] = field(default_factory=list)
    # Of this sentence: the times that open it, and its last prohibition while that has no time.
    _opening: list[Time] = field(default_factory=list)
    _untimed: int | None = None
    # The last task, and those that nothing but "and" parts from it.
    _joined: list[Task] = field(default_factory=list)

    def end_sentence(self) -> None:
        self._for_all += self._opening * (not self.ordering.sentence.tasks)
        self._opening, self._untimed, self._joined = [], None, []

    def of_task(self, task: Task, clause: Clause) -> None:
        times, self._untimed = clause.times or self._referred(clause), None
        is_leading = times and not clause.times and not clause.says(f"(?:{_TO_A_TIME})$")
        if clause.opens_with_a_time or is_leading:
            self._opening = list(times)
        sentence = self.ordering.sentence
        self._joined = [*self._joined * (clause.links == ["and"] and not sentence.link), task]
        is_shared = all(time.role in (Role.BY, Role.BETWEEN) for time in times)
        joined = (t for t in (*sentence.run, *self._joined * is_shared) if not (t.start or t.end))
        tasks = list(dict.fromkeys([task, *joined])) if times else [task]
        for time in times or self._opening:
            self._apply(time, tasks, clause)
        self._mentioned = times[-1] if times else self._mentioned

    def alone(
        self, clause: Clause, about: Sequence[Task] = (), *, is_negated: bool = False
    ) -> None:
        """Of a clause that is only a time. `about` has the tasks that it names, if any."""
        is_waiting = is_negated or clause.says(f"{cues.WAITING}|not")
        is_waiting &= not clause.says("later|longer|more|take|past")
        for said in clause.times:
            is_end = said.role is Role.AT and clause.says("done|finished")
            self._mentioned = time = said._replace(role=Role.BY) if is_end else said
            is_deadline = time.role is Role.BY and not ("before" in clause.text or time.is_a_length)
            is_of_tasks = is_deadline or clause.says(f"done|finish\\w*|both|{_OF_ALL}")
            if self._untimed is not None and not is_of_tasks:
                self._span(self._untimed, [time])
            elif is_waiting and time.role in (Role.BY, Role.UNTIL):
                self._for_tasks(Time(Role.FROM, time.time), clause, about)
            elif is_negated and time.role is Role.FROM:
                self._for_tasks(Time(Role.BY, time.time), clause, about)
            else:
                self._for_tasks(time, clause, about)

    def put_off(self, tasks: list[Task], clause: Clause) -> None:
        """As in "do not start the laundry before three"."""
        for time in clause.times:
            role = Role.BY if time.role is Role.FROM else Role.FROM
            self._apply(Time(role, time.time), tasks, clause)

    def with_its_time(self, clause: Clause) -> Clause:
        """As if "before then" named the time."""
        if clause.times or not (self._mentioned and clause.says(f"(?:until|before) {_THAT_TIME}")):
            return clause
        return replace(clause, times=self._taken_up(Role.UNTIL))

    def prohibit(self, constraint: Constraint, clause: Clause) -> None:
        constraints, times = self.draft.constraints, clause.times
        same = (i for i, c in enumerate(constraints) if replace(c, start=0, end=0) == constraint)
        index = max(same, default=None)
        if index is None or (times and constraints[index] != constraint):
            index = len(constraints)
            constraints.append(constraint)
        if not (times or self.ordering.sentence.tasks or "and" in clause.links):
            times, self._opening = self._opening, []
        if not times and (
            clause.says(f"{_THAT_TIME}|meanwhile") or self._is_why(constraint, clause)
        ):
            times = self._taken_up(
                Role.UNTIL if clause.says(f"(?:until|before) {_THAT_TIME}") else None
            )
        is_listed = clause.links == ["and"] and clause.says("^(?:the )?N$")
        if self._untimed is not None and is_listed:
            self._span(self._untimed, times)
        self._untimed = None if times else index
        self._span(index, times)

    def of_remark(self, clause: Clause, room: Noun | None) -> None:
        time = clause.times[-1]
        is_end = clause.is_linked_by("until", "before")
        if self._untimed is not None and (is_end or time.role is not Role.AT):
            self._span(self._untimed, [time._replace(role=Role.UNTIL)] if is_end else clause.times)
            self._untimed = None
        elif time.role is Role.AT and clause.is_linked_by(*set(AFTER) - {"when"}):
            self.alone(Clause(clause.sentence, [], times=[time._replace(role=Role.FROM)]))
        else:
            self._mentioned = clause.times[-1]
            self._loose.append((clause, room))

    def is_referred_to(self, clause: Clause) -> bool:
        """Whether it only takes up a time: "before she is here", "all by then"."""
        is_event = self._loose and clause.is_linked_by(*SUBORDINATE) and clause.says(_OF_AN_EVENT)
        if clause.times or not (self._mentioned and (is_event or clause.says(_TO_A_TIME))):
            return False
        role = (
            Role.FROM
            if clause.is_linked_by(*AFTER) or clause.says("(?:after|from) then")
            else Role.BY
        )
        times = self._taken_up(Role.UNTIL if clause.is_linked_by("until") else role)
        if self._untimed is not None:
            self._span(self._untimed, times)
        else:
            self.alone(replace(clause, times=times))
        return True

    def finish(self) -> None:
        draft = self.draft
        self.end_sentence()
        used = {time for task in draft.tasks for time in (task.start, task.end)}
        used |= {time for entry in draft.constraints for time in (entry.start, entry.end)}
        for clause, room in self._loose:
            time = clause.times[-1]
            is_ahead = time.role in (Role.AT, Role.BY) and not clause.says("was|were|ago|since")
            if room and clause.says(_SLEEPING):
                draft.constraints.append(Constraint(ConstraintKind.QUIET, things=room.things))
                self._span(len(draft.constraints) - 1, clause.times)
            elif is_ahead and time.time not in used and not all(task.end for task in draft.tasks):
                self._for_all.append(Time(Role.BY, time.time))
                draft.notes.append(f"taken as a deadline: {clause.text}")
        if self._for_all and not (draft.tasks or draft.constraints or draft.not_understood):
            draft.not_understood += [
                NotUnderstood(clock_text(time.time), True) for time in self._for_all
            ]
        for time in self._for_all:
            tasks = [task for task in draft.tasks if can_take(task, time, has_own=False)]
            self._apply(time, tasks, Clause(0, [], text=clock_text(time.time)))

    def _taken_up(self, role: Role | None) -> list[Time]:
        """The last time that was named, in this role; or else as it was."""
        if (time := self._mentioned) is None:
            return []
        self._loose = [entry for entry in self._loose if time not in entry[0].times]
        moment = time.time if role is Role.FROM else time.start or time.time
        return [Time(role, moment) if role else time]

    def _referred(self, clause: Clause) -> list[Time]:
        """With no task before it, "after that" can only be about a time."""
        links = {*clause.links, *clause.closers}
        if ("after that" in links and not self.draft.tasks[1:]) or clause.says(
            "(?:after|from) then"
        ):
            return self._taken_up(Role.FROM)
        if clause.says(cues.WAITING) and clause.says(f"until {_THAT_TIME}"):
            return self._taken_up(Role.FROM)
        if clause.says(f"at {_THAT_TIME}"):
            return self._taken_up(None)
        is_before = "before" in clause.closers or not links.isdisjoint(
            ("before that", "beforehand")
        )
        return (
            self._taken_up(Role.BY)
            if (is_before and (self._loose or not self.draft.tasks[1:])) or clause.says(_TO_A_TIME)
            else []
        )

    def _is_why(self, constraint: Constraint, clause: Clause) -> bool:
        """Whether the remark that gave the last time was the reason for this."""
        is_for_a_while = constraint.kind == ConstraintKind.QUIET and bool(
            self._mentioned and self._mentioned.role in (Role.BETWEEN, Role.UNTIL)
        )
        return any(
            self._mentioned in remark.times
            and (
                remark.sentence == clause.sentence
                or (room.things == constraint.things if room else is_for_a_while)
            )
            for remark, room in self._loose[-1:]
        )

    def _for_tasks(self, time: Time, clause: Clause, about: Sequence[Task]) -> None:
        tasks, own = self.draft.tasks, self.ordering.sentence.tasks
        untimed = [task for task in tasks if can_take(task, time, has_own=True)]
        if clause.says(_OF_ALL):
            self._for_all.append(time)
        elif about:
            self._apply(time, about, clause)
        elif clause.says("(?:have|get|want|need) that|that one") and tasks:
            self._apply(time, tasks[-1:], clause)
        elif not own:
            self._opening.append(time)
        elif (
            clause.says(r"done|finish\w*|both") and clause.links != [","] and not clause.says("it")
        ):
            self._apply(time, untimed or own[-1:], clause)
        else:
            self._apply(time, [task for task in own if task in untimed] or own[-1:], clause)

    def _apply(self, time: Time, tasks: Sequence[Task], clause: Clause) -> None:
        given = [give_time(task, time, clause, self.clock) for task in tasks]
        if not all(given):
            self.draft.not_understood.append(NotUnderstood(clause.text, is_limiting=True))

    def _span(self, index: int, times: list[Time]) -> None:
        entry = self.draft.constraints[index]
        for time in times:
            self._mentioned = time
            if time.role in (Role.FROM, Role.AT):
                entry = replace(entry, start=time.time)
            else:
                # "From three, for an hour" counts from three.
                shift = entry.start - self.clock if time.is_a_length and entry.start else 0.0
                entry = replace(entry, start=time.start or entry.start, end=time.time + shift)
        if entry.kind == ConstraintKind.QUIET and entry.start % DAY >= _EVENING and not entry.end:
            entry = replace(entry, end=entry.start - entry.start % DAY + DAY + _MORNING)
            self.draft.notes.append(f"the quiet is taken to last until {clock_text(entry.end)}")
        self.draft.constraints[index] = entry
