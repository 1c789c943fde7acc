"""The monitor's loop. A turn does the most pressing thing, and anything more pressing ends it."""

import asyncio
import contextlib

from ros_value_planner.errors import InputError
from ros_value_planner.execution.background import Background
from ros_value_planner.execution.deciding import decide, idle
from ros_value_planner.execution.escalation import Escalation
from ros_value_planner.execution.hazards import Hazards
from ros_value_planner.execution.loops import Loops
from ros_value_planner.execution.patrol import Patrol
from ros_value_planner.execution.progress import Progress
from ros_value_planner.execution.pursuit import Pursuit
from ros_value_planner.execution.requests.requested_work import RequestedWork
from ros_value_planner.execution.run_state import RunState
from ros_value_planner.execution.safety import Errand
from ros_value_planner.execution.salvage import Salvage
from ros_value_planner.messages.records import EventKind, Outcome, Subgoal
from ros_value_planner.messages.requests import RequestGoal
from ros_value_planner.reasoning.subgoals import LOOP, subgoal_for
from ros_value_planner.world.plans import states_along

_TASK = "task"
# A battery's reading sags under load, so one that is low only briefly does not interrupt.
_SAG_SECONDS = 10.0
_PLACES_TRIED = 3
# Work of its own ends this long before a request needs the robot.
_RETURN_SECONDS = 45.0


class Work:
    def __init__(self, run: RunState, started_at: float) -> None:
        self._run, self._controls, self._safety = run, run.controls, run.charter.safety
        self._started_at = started_at
        # The one in hand is last; each of the others was interrupted by the one after it.
        self._pursuits: list[Pursuit] = []
        self._hazards = Hazards(run, self._pursuits, self._on_hazard)
        self._escalation = Escalation(run)
        self._background, self._patrol = Background(run, {}), Patrol(run)
        self._loops = Loops(run.limits.loop_laps)
        run.left_running = self._background.told
        run.scenes.listen(lambda _: self._loops.watch(run.belief, run.bus.now()))
        self._salvage: Salvage | None = None
        # What the loop has noticed already, and need not be interrupted for.
        self._is_alarmed = self._was_low = self._told_of_pause = False
        self._must_put_down = self._is_over = False
        self._failed_put_downs = 0
        # What has failed and is still to be escalated, by the number of pursuits beneath it.
        self._given_up: dict[int, tuple[Pursuit, str]] = {}
        self._untended: set[str] = set()
        self._requests = RequestedWork(run, self._pursuits, self._hazards)
        if task := run.charter.task:
            self._push(Pursuit(run, task, _TASK))

    def progress(self) -> Progress:
        run, pursuits = self._run, tuple(pursuit.progress() for pursuit in self._pursuits)
        known = tuple(sorted(self._hazards.known))
        left = tuple((p.progress(), absence) for p, absence in self._background.left.items())
        start = run.bus.now(), self._started_at, run.charter.task
        return Progress(*start, run.account(), pursuits, known, left, run.docket)

    def go_on_from(self, progress: Progress) -> None:
        run = self._run
        run.take_over(progress.account)
        self._hazards.known = set(progress.known_hazards)
        self._pursuits.clear()
        types = run.belief().universe.types
        for saved in progress.pursuits:
            faults = (run.domain.fault_in(step.action, types, "action") for step in saved.steps)
            with contextlib.suppress(InputError):  # the domain or the home may have been changed
                if not any(faults):
                    self._pursuits.append(Pursuit.restored(run, saved))
        for saved, absence in progress.left_running:
            with contextlib.suppress(InputError):
                self._background.left[Pursuit.restored(run, saved)] = absence
        self._show()

    async def run(self, request: RequestGoal | None = None, ends_with_it: bool = False) -> None:
        """Returns only when a task is over, or a request that the run ends with."""
        watching = asyncio.create_task(self._watch_battery())
        try:
            await self._requests.start_with(request, ends_with_it)
            while not self._is_over:
                await self._controls.interruptibly(self._turn())
        finally:
            watching.cancel()

    def abandon(self) -> None:
        self._requests.end()
        self._pursuits[:0], self._background.left = self._background.left, {}
        while self._pursuits:
            self._pop(Outcome.CANCELLED)

    async def _turn(self) -> None:
        run = self._run
        if self._controls.is_paused and not self._told_of_pause:
            self._told_of_pause = True
            run.emit(EventKind.PAUSED, detail=run.board.pause)
        for pursuit in self._pursuits:
            await pursuit.itinerary.settle()
        if self._controls.wants_cancel:
            self._cancel()
        elif self._told_of_pause:
            await self._sit_out_pause()
        elif await self._see_to_safety():
            pass
        elif self._escalation.has_to_tell and not self._pursuits:
            await self._escalation.tell_of_recurrence()
        elif len(self._pursuits) in self._given_up:
            await self._escalate()
        elif self._pursuits and (cause := self._requests.objection_to(self._pursuits[-1])):
            self._pop(Outcome.CANCELLED, cause)
            self._must_put_down = not self._pursuits
        elif self._pursuits:
            await self._carry_on(self._pursuits[-1])
        elif run.charter.task:
            self._finish_task()
        elif requested := await self._requests.next_pursuit():
            self._push(requested)
        elif self._requests.is_over:
            self._is_over = True
        else:
            await self._use_free_time(self._requests.seconds_free())

    async def _use_free_time(self, seconds: float) -> None:
        run, spare = self._run, seconds - _RETURN_SECONDS
        if spare < _RETURN_SECONDS / 2:
            await idle(run, run.scenes.message, at_most=seconds)
        elif due := self._background.take_up():
            self._push(due)
        elif stop := self._patrol.next_stop(min(spare, self._background.seconds_free())):
            self._push(Pursuit(run, stop))
        else:
            await self._decide(spare)

    def _cancel(self) -> None:
        self._controls.wants_cancel = False
        if self._background.left and not self._pursuits:
            self._pursuits.append(first := next(iter(self._background.left)))
            del self._background.left[first]
        if self._pursuits:
            self._given_up.pop(len(self._pursuits), None)
            cancelled = self._pop(Outcome.CANCELLED, "cancelled on request")
            self._run.set_aside(cancelled.subgoal)
            self._must_put_down = not self._pursuits and cancelled.subgoal.rule != Errand.PUT_DOWN
            self._salvage = None

    async def _sit_out_pause(self) -> None:
        self._interrupt("paused")
        await self._controls.until_resumed()
        await self._run.peers.look()
        self._told_of_pause = False
        self._run.emit(EventKind.RESUMED)
        await self._requests.after_a_pause()

    async def _see_to_safety(self) -> bool:
        """Whether it has taken the turn. The battery comes first, and then a hazard."""
        run = self._run
        self._was_low = self._is_low()
        if self._was_low and not any(p.subgoal.rule == Errand.RECHARGE for p in self._pursuits):
            cause = "the battery is down to its reserve"
            recharge = self._safety.subgoal(Errand.RECHARGE, run.belief(), cause)
            if recharge and not run.is_set_aside(recharge):
                self._break_off(cause, recharge)
            elif run.charter.task:
                self._is_over = True
                while self._pursuits:
                    self._pop(Outcome.FAILED, f"{cause}, and cannot be recharged")
            else:
                self._interrupt(cause)
                untended = {subgoal_for(want).purpose for want in self._hazards.open()}
                for hazard_text in sorted(untended - self._untended):
                    run.bus.report_fallback(f"{hazard_text}, but {cause}")
                self._untended = untended
                await idle(run, run.scenes.message, f"{cause}, and cannot be recharged")
            return True
        hazard, self._is_alarmed = await self._hazards.worst_new(), False
        if hazard:
            self._hazards.known.add(hazard.goal)
            self._is_loop(errand := subgoal_for(hazard))  # for a hazard, it only tells a person
            self._break_off(errand.purpose, errand)
            return True
        if self._must_put_down:
            self._must_put_down = False
            return self._run_errand(Errand.PUT_DOWN, "the work that it was for has ended")
        return False

    def _break_off(self, cause: str, errand: Subgoal) -> None:
        self._interrupt(cause)
        unattended = self._hazards.unattended()
        self._hazards.known.update(want.goal for want in unattended)
        for subgoal in (errand, *map(subgoal_for, unattended)):
            self._push(Pursuit(self._run, subgoal))

    async def _carry_on(self, pursuit: Pursuit) -> None:
        run, is_new = self._run, not pursuit.itinerary.graph.steps
        reason = await pursuit.prepare()
        need = f"the hand is needed to {pursuit.subgoal.description}"
        if is_new and self._would_let_go(pursuit) and self._run_errand(Errand.PUT_DOWN, need):
            pursuit.itinerary.follow(())  # it is planned again with the hand free
            return
        reason = reason or await pursuit.pursue()
        rule = pursuit.subgoal.rule
        if pursuit.wait:
            self._background.leave(self._pursuits.pop(), pursuit.wait)
            pursuit.leave()
            self._show()
            return
        if reason is None:
            if rule in run.charter.values.rules or pursuit.decision_id:
                states = pursuit.start, run.belief()
                self._loops.reached(pursuit.subgoal, *states, pursuit.changes, run.bus.now())
            self._pop(Outcome.SUCCEEDED)
            self._escalation.failures_in_a_row = self._failed_put_downs = 0
            if rule == Errand.RECHARGE and self._is_low():
                run.set_aside(pursuit.subgoal)
            return
        self._pop(Outcome.CANCELLED if pursuit.was_refused else Outcome.FAILED, reason)
        run.set_aside(pursuit.subgoal)
        if rule == Errand.PUT_DOWN:
            self._failed_put_downs += _PLACES_TRIED if pursuit.was_refused else 1
            self._must_put_down = True
        if rule in (Errand.PUT_DOWN, Errand.DOCK, Errand.PATROL):
            return
        self._must_put_down = not self._pursuits
        if pursuit.subgoal == run.charter.task and pursuit.trouble and not pursuit.was_refused:
            self._salvage = Salvage(run, pursuit.subgoal, pursuit.itinerary.goal)
        self._failed_put_downs = 0
        if not pursuit.was_refused:
            self._given_up[len(self._pursuits)] = pursuit, reason
            await self._escalate()

    async def _escalate(self) -> None:
        """If a pause or a hazard cuts a question short, it is asked again."""
        failed, reason = self._given_up[len(self._pursuits)]
        next_ = await self._escalation.next_after(failed, reason)
        del self._given_up[len(self._pursuits)]
        if next_:
            self._must_put_down &= next_.subgoal != failed.subgoal
            self._push(next_)

    def _would_let_go(self, pursuit: Pursuit) -> bool:
        """A planner that needs the hand would leave what it holds just anywhere."""
        belief = self._run.belief()
        if pursuit.decision_id or pursuit.subgoal.rule == Errand.PUT_DOWN:
            return False
        if self._errand(Errand.PUT_DOWN) is None:
            return False
        states = states_along(pursuit.itinerary.graph.steps, belief)
        return not all(self._safety.subgoal(Errand.PUT_DOWN, state) for _, _, state in states)

    async def _decide(self, seconds: float) -> None:
        run, considered = self._run, self._run.scenes.message
        decision = await decide(run, seconds)
        if decision and decision.agenda:
            if not self._is_loop(decision.agenda[0], decision.id):
                self._push(Pursuit(run, decision.agenda[0], decision.id))
        # What has just been set aside may have stood in the way of something else.
        elif not (decision and any(o.unreachable for o in decision.options)) and not self._dock():
            free = min(self._requests.seconds_free(), self._background.seconds_free())
            await idle(run, considered, at_most=free)

    def _is_loop(self, subgoal: Subgoal, decision_id: str = "") -> bool:
        """If so, it is set aside. A hazard is seen to all the same, and a person is told."""
        run = self._run
        if (loop := self._loops.objection(subgoal, run.belief(), run.bus.now())) is None:
            return False
        hazards = (subgoal_for(w) for w in self._hazards.open() if set(w.goal) & set(loop.goal))
        if hazard := next(hazards, None):
            self._escalation.note_recurrence(hazard, loop.cause)
            return False
        run.emit(EventKind.LOOPED, decision_id=decision_id, subgoal=subgoal, detail=loop.cause)
        run.set_aside(Subgoal(LOOP, loop.goal, subgoal.description, loop.cause))
        run.note_outcome(subgoal, Outcome.CANCELLED)
        return True

    def _finish_task(self) -> None:
        if self._salvage and (rest := self._salvage.next_subgoal()):
            self._push(Pursuit(self._run, rest, _TASK))
        else:
            self._is_over = not self._dock()

    def _dock(self) -> bool:
        is_called_for, self._escalation.is_unhelped = self._escalation.is_unhelped, False
        return is_called_for and self._run_errand(Errand.DOCK, "nobody has come to help")

    def _errand(self, errand: Errand, purpose: str = "") -> Subgoal | None:
        if errand is Errand.PUT_DOWN and self._failed_put_downs >= _PLACES_TRIED:
            return None
        ways = self._safety.subgoals(errand, self._run.belief(), purpose)
        return next((way for way in ways if not self._run.is_set_aside(way)), None)

    def _run_errand(self, errand: Errand, purpose: str) -> bool:
        belief, subgoal = self._run.belief(), self._errand(errand, purpose)
        if subgoal is None or all(map(belief.holds, subgoal.goal)):
            return False
        self._push(Pursuit(self._run, subgoal))
        return True

    def _on_hazard(self) -> None:
        if not (self._is_alarmed or self._controls.is_paused):
            self._is_alarmed = True
            self._controls.interrupt()

    def _is_low(self) -> bool:
        reserve = self._run.limits.battery_reserve
        return reserve > 0 and self._run.battery() <= reserve

    async def _watch_battery(self) -> None:
        run = self._run
        while True:
            await run.scenes.until(lambda _: self._is_low())
            await run.bus.sleep(_SAG_SECONDS)
            if self._is_low() and not (self._was_low or self._controls.is_paused):
                self._controls.interrupt()
            await run.scenes.until(lambda _: not self._is_low())
            self._was_low = False

    def _interrupt(self, cause: str) -> None:
        if self._pursuits:
            self._pursuits[-1].interrupt(cause)

    def _push(self, pursuit: Pursuit) -> None:
        self._pursuits.append(pursuit)
        self._show()

    def _pop(self, outcome: Outcome, detail: str = "") -> Pursuit:
        self._pursuits[-1].end(outcome, detail)
        pursuit = self._pursuits.pop()
        self._run.note_outcome(pursuit.subgoal, outcome, pursuit.was_left)
        self._show()
        return pursuit

    def _show(self) -> None:
        pursuits = *reversed(self._pursuits), *self._background.left
        self._run.board.update(subgoals=tuple(pursuit.subgoal for pursuit in pursuits))
        self._run.save()
