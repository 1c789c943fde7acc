"""Keeping to the timetable: which stage is next, and what to do when it no longer holds."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import Activity, EventKind, ExecutionEvent
from ros_value_planner.messages.requests import (
    CAUTIOUS_PACE,
    CoordinateResponse,
    Forest,
    Phase,
    Stage,
)
from ros_value_planner.monitor.goals.active_goal import NO_TIME_LEFT
from ros_value_planner.monitor.goals.origin import GoalOrigin
from ros_value_planner.monitor.requests.audit import Audit
from ros_value_planner.monitor.requests.constraints import objects_of
from ros_value_planner.monitor.requests.server import RequestServer
from ros_value_planner.monitor.requests.store import AcceptedRequest
from ros_value_planner.monitor.requests.unseen_rooms import Scout
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.monitor.safety.hazards import Hazards
from ros_value_planner.world.requests.model import full_name
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.safety.rules import Hazard
from ros_value_planner.world.subgoals import REQUESTED, Subgoal

# Why a stage is dropped while its request goes on.
REARRANGED = "the timetable has changed"

_TRIES = 3
# A timetable whose end has moved by more than this is told again.
_NEWS_SECONDS = 120.0
_DUE_SECONDS = 1.0
# While a hazard holds the requests up, the robot begins no other work and looks again this often.
_RECHECK_SECONDS = 5.0


class ScheduleExecutor:
    def __init__(
        self, run: RunState, terms: RequestSettings, hazards: Hazards, on_change: Callable[[], None]
    ) -> None:
        self._run, self._docket, self._hazards = run, run.docket, hazards
        # The subtasks that wait for the answer to a question.
        self._held: set[str] = set()
        self._respect_seconds = 60 * terms.file.respect_minutes
        self._on_change = on_change
        self.desk = RequestServer(run, terms, self._on_news)
        self._audit = Audit(run, terms, self.desk.tell, Scout(run, terms.words))
        self._tries: Counter[tuple[str, object]] = Counter()
        # Why each subtask's last stage failed.
        self._failures: dict[str, str] = {}
        self._cause = "the monitor has started again" if run.docket.open else ""
        self._told_end = -math.inf
        run.scenes.listen(lambda _: self._audit.look())
        run.on_event = self._on_event

    def take_over(self) -> None:
        """Take up the requests that were open when the monitor last stopped."""
        self.desk.take_over()

    def hold(self, awaiting_help: Sequence[Subgoal]) -> None:
        stages = map(self._docket.stage_for, awaiting_help)
        found = {stage.subtask for stage in stages if stage}
        self._held = self._held | found if awaiting_help else set()

    async def due_stage(self) -> Subgoal | None:
        """With the timetable brought up to date."""
        if self.desk.turn.locked():
            self._run.board.become(Activity.THINKING)
        async with self.desk.turn:
            self._close_finished()
            if self._is_making_safe():
                return None
            if any(commission.pending for commission in self._docket.open):
                await self._coordinate()
                self._close_finished()
            return self._due() or self._unplanned()

    async def reconsider(self) -> None:
        """Bring the timetable up to date in the middle of a stage."""
        async with self.desk.turn:
            if any(commission.pending for commission in self._docket.open):
                await self._coordinate()

    def is_due(self, subgoal: Subgoal) -> bool:
        stage = self._docket.stage_for(subgoal)
        return bool(stage and stage.subgoal == self._due())

    def begin(self, subgoal: Subgoal) -> bool:
        """False if it has been tried too often, and its subtask is given up."""
        stage = self._docket.stage_for(subgoal)
        if not (stage and (owner := self._docket.owner(stage.subtask))):
            return True
        commission, subtask = owner
        if subtask.name not in commission.begun and not self._fits_in_the_run(stage.subtask):
            commission.give_up(subtask, NO_TIME_LEFT)
            self.desk.tell(commission, f"not begun: {commission.unmet[-1]}")
            return False
        self._tries[_attempt(stage)] += 1
        if self._tries[_attempt(stage)] > _TRIES:
            cause = self._failures.get(stage.subtask)
            commission.give_up(
                subtask, f"{_TRIES} tries did not do it" + f" ({cause})" * bool(cause)
            )
            self.desk.tell(commission, f"given up: {commission.unmet[-1]}")
            return False
        commission.wanted.setdefault(subtask.name, []).extend(subgoal.goal)
        if subtask.name not in commission.begun:
            commission.begun.append(subtask.name)
            self.desk.tell(commission, f"begun: {subtask.description}")
        return True

    def put_off(self, subgoal: Subgoal) -> None:
        """A stage that is dropped for another has not been tried."""
        for attempt in self._tries:
            if attempt[1] == (subgoal.goal or subgoal.condition) and self._tries[attempt]:
                self._tries[attempt] -= 1

    def is_withdrawn(self, subgoal: Subgoal) -> bool:
        stage = self._docket.stage_for(subgoal)
        return bool(stage and stage.subtask and not self._docket.owner(stage.subtask))

    def seconds_free(self) -> float:
        """Until the next stage, or the next time that a request names."""
        clock, stage = self._run.clock(), self._next_stage()
        times = [c.ends_at(self._respect_seconds) for c in self._docket.open]
        timing = (entry for c in self._docket.open for entry in c.request.constraints)
        times += [entry.start for entry in timing if not entry.things]
        soonest = min((time for time in times if time > clock), default=math.inf)
        if self._is_making_safe():
            return _RECHECK_SECONDS
        return min(soonest, _start_of(stage) if stage else math.inf) - clock

    def end_of_run(self, keeps_requests: bool) -> None:
        """Close the open requests, unless they are kept for the next start."""
        self._audit.look()
        self.desk.is_closed, self._run.on_event = True, lambda *_: None
        for commission in [] if keeps_requests else self._docket.open:
            for subtask in commission.pending:
                commission.give_up(subtask, "the run ended first")
            self._close(commission, "up to the end of the run")

    def _fits_in_the_run(self, name: str) -> bool:
        ends = [stage.end for stage in self._docket.forest.stages if stage.subtask == name]
        # The timetable allows for slow steps, and this is about what cannot be done at all.
        return (max(ends) - self._run.clock()) / CAUTIOUS_PACE <= self._run.seconds_left()

    def _left_unsafe_by(self, commission: AcceptedRequest) -> list[Hazard]:
        made = set(commission.changes_made)
        return [h for h in self._hazards.open if not h.is_need and not made.isdisjoint(h.causes)]

    def _is_making_safe(self) -> bool:
        """Requests wait while there is hope of ending a hazard that the robot has caused."""
        if not self._docket.open:
            return False
        unsafe = [h for commission in self._docket.open for h in self._left_unsafe_by(commission)]
        return any(not self._hazards.is_hopeless(h) for h in (*unsafe, *self._hazards.stuck))

    def _on_news(self) -> None:
        """The desk has told of the timetable that is now in force."""
        self._told_end = _end_of(self._docket.forest)
        self._on_change()

    def _due(self) -> Subgoal | None:
        stage = self._next_stage()
        if stage and _start_of(stage) <= self._run.clock() + _DUE_SECONDS:
            return stage.subgoal
        return None

    def _next_stage(self) -> Stage | None:
        stages = (stage for stage in self._docket.forest.stages if stage.steps)
        ready = (stage for stage in stages if stage.subtask not in self._held)
        return next((s for s in ready if not s.subtask or self._is_pending(s.subtask)), None)

    def _is_pending(self, name: str) -> bool:
        owner = self._docket.owner(name)
        return bool(owner and owner[1] in owner[0].pending)

    def _unplanned(self) -> Subgoal | None:
        """The forest takes what is not known to be false, so the robot has to go and see."""
        forest, clock = self._docket.forest, self._run.clock()
        for commission in self._docket.open:
            for subtask in commission.pending:
                name = full_name(commission.request, subtask.name)
                is_staged = any(stage.subtask == name and stage.steps for stage in forest.stages)
                is_free = name not in self._held and commission.is_released(subtask.name, clock)
                if is_free and not is_staged:
                    aim = self._audit.look_owed(subtask) or subtask.goal
                    subgoal = Subgoal(REQUESTED, (), subtask.description, "it was asked for", aim)
                    stage = Stage(name, "", subgoal, (), (), False, clock, clock)
                    self._docket.forest = replace(forest, stages=(*forest.stages, stage))
                    return subgoal
        return None

    async def _coordinate(self) -> None:
        bus, cause = self._run.bus, self._cause or "execution has slipped"
        self._cause = ""
        try:
            if (answer := await self.desk.arranged(cause)).forest.fault:
                bus.publish(ports.FOREST, answer.forest)
                self._give_way(answer)
                answer, self._told_end = await self.desk.arranged("it has given way"), -math.inf
        except PeerError as error:
            bus.report_fallback(f"the timetable was not checked again: {error}")
            return
        forest = answer.forest
        chosen = {(tree.subtask, tree.chosen) for tree in self._docket.forest.trees}
        is_revised = any((tree.subtask, tree.chosen) not in chosen for tree in forest.trees)
        if is_revised or forest.feedback or _end_of(forest) > self._told_end + _NEWS_SECONDS:
            self._told_end = _end_of(forest)
            bus.publish(ports.FOREST, forest)
        self._docket.forest = forest

    def _give_way(self, answer: CoordinateResponse) -> None:
        """Late is better than never. Nothing else is relaxed without a word from the resident."""
        forest, relaxed = answer.forest, {request.id: request for request in answer.relaxed}
        conflict = "; ".join(forest.conflict)
        how = forest.concessions[0].says if relaxed else "give up what is left"
        self._run.bus.report_fallback(f"a request cannot be met as it is ({conflict}), so: {how}")
        for commission in self._docket.open:
            before, planned = commission.planned, relaxed.get(commission.request.id)
            for subtask in commission.pending:
                if planned is None or subtask not in planned.subtasks:
                    commission.give_up(subtask, f"it could not be done with: {conflict}")
            commission.planned = planned or commission.planned
            if commission.planned != before:
                self.desk.tell(commission, f"these cannot all be met: {conflict}; so: {how}")

    def _close_finished(self) -> None:
        self._audit.look()
        clock, docket = self._run.clock(), self._docket
        for commission in docket.open:
            is_done = not commission.pending and clock >= commission.ends_at(self._respect_seconds)
            if is_done and all(map(self._hazards.is_hopeless, self._left_unsafe_by(commission))):
                self._close(commission, "")

        def is_respected(commission: AcceptedRequest) -> bool:
            ends = (entry.end for entry, _ in commission.prohibitions(self._respect_seconds))
            return clock < max([(commission.closed_at or clock) + self._respect_seconds, *ends])

        kept = [c for c in docket.commissions if c.closed_at is None or is_respected(c)]
        if len(kept) < len(docket.commissions):
            docket.commissions[:] = kept
            self._hazards.review()  # a heater that was asked for may now be a hazard
        if not docket.open:
            docket.forest = Forest()
            self._tries.clear()
            self._failures.clear()

    def _close(self, commission: AcceptedRequest, when: str) -> None:
        self._hazards.review()
        for hazard in self._left_unsafe_by(commission):
            commission.fall_short(f"it has left something unsafe: {hazard.says}")
        if commission.unmet:
            self.desk.close(commission, Phase.NOT_MET, "; ".join(commission.unmet))
        else:
            self.desk.close(commission, Phase.MET, f"everything was done and kept {when}".strip())

    def _on_event(self, event: ExecutionEvent, origin: GoalOrigin | None) -> None:
        if event.kind is EventKind.STEP_ENDED and event.outcome is Outcome.SUCCEEDED:
            excused = objects_of(event.subgoal) if origin is GoalOrigin.HAZARD else ()
            self._audit.count(event.action, event.duration, excused)
        elif event.kind is EventKind.INTERRUPTED and self._docket.open:
            self._cause = f"the work was interrupted: {event.detail}"
        elif event.kind is EventKind.SUBGOAL_ENDED and event.detail != REARRANGED:
            self._on_stage_end(event)

    def _on_stage_end(self, event: ExecutionEvent) -> None:
        if (stage := self._docket.stage_for(event.subgoal)) is None:
            return
        forest, owner = self._docket.forest, self._docket.owner(stage.subtask)
        if event.outcome is Outcome.FAILED:
            self._cause = f"a stage failed: {event.detail}"
            self._failures[stage.subtask] = event.detail
        elif owner and not stage.subplan:
            self._cause = "it has been to look"
        if event.outcome is Outcome.CANCELLED and owner:
            self.desk.close(owner[0], Phase.CANCELLED, event.detail)
        if event.outcome is Outcome.SUCCEEDED or not stage.subplan:
            stages = tuple(other for other in forest.stages if other is not stage)
            self._docket.forest = replace(forest, stages=stages)


def _attempt(stage: Stage) -> tuple[str, object]:
    return stage.subtask, stage.subgoal.goal or stage.subgoal.condition


def _start_of(stage: Stage) -> float:
    """The robot is needed for a wait only if it is still going on when it should have ended."""
    return stage.end if stage.is_wait else stage.start


def _end_of(forest: Forest) -> float:
    return max((stage.end for stage in forest.stages), default=forest.clock)
