"""The monitor's loop. A turn does the most pressing thing, and anything more pressing ends it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence

from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Outcome, TriggerResponse
from ros_value_planner.messages.execution import EventKind
from ros_value_planner.messages.robot import Capabilities
from ros_value_planner.monitor.controls import NOTHING_TO_CANCEL
from ros_value_planner.monitor.decisions import decide, idle
from ros_value_planner.monitor.goals.active_goal import ActiveGoal
from ros_value_planner.monitor.goals.errands import Errands
from ros_value_planner.monitor.goals.errands_file import Errand
from ros_value_planner.monitor.goals.loops import Loops
from ros_value_planner.monitor.goals.origin import GoalOrigin
from ros_value_planner.monitor.goals.partial_task import Salvage
from ros_value_planner.monitor.goals.patrol import Patrol
from ros_value_planner.monitor.goals.waiting import Background
from ros_value_planner.monitor.recovery.escalation import Escalation
from ros_value_planner.monitor.requests.request_goals import RequestedWork
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.monitor.safety.alerts import AlertPublisher
from ros_value_planner.monitor.safety.hazards import Hazards
from ros_value_planner.monitor.safety.warning_marks import keep_withdrawing_marks
from ros_value_planner.monitor.state import Progress
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.subgoals import LOOP, Subgoal

_TASK = "task"
# A battery's reading sags under load, so one that is low only briefly does not interrupt.
_SAG_SECONDS = 10.0
# Work of its own ends this long before a request needs the robot.
_RETURN_SECONDS = 45.0
_WORK_HAS_ENDED = "the work that it was for has ended"
_AT_THE_RESERVE = "the battery is down to its reserve"

# It returns whether it has taken the turn.
_Handler = Callable[[], Awaitable[bool]]


class Executive:
    def __init__(self, run: RunState, started_at: float) -> None:
        self._run, self._controls = run, run.controls
        self._started_at = started_at
        # The one in hand is last; each of the others was interrupted by the one after it.
        self._pursuits: list[ActiveGoal] = []
        self._hazards = Hazards(run, self._pursuits, self._on_hazard)
        self._alerts = AlertPublisher(run, self._hazards)
        self._escalation, self._errands = Escalation(run, self._wake), Errands(run)
        self._background, self._patrol = Background(run, {}), Patrol(run)
        self._loops = Loops(run.parameters.loop_laps)
        self._requests = RequestedWork(run, self._pursuits, self._hazards)
        self._salvage: Salvage | None = None
        # What the loop has noticed already, and need not be interrupted for.
        self._is_alarmed = self._was_low = self._told_of_pause = False
        self.is_over = False
        self._cancelled: list[ActiveGoal] = []
        # What has failed and is still to be escalated, by the number of pursuits beneath it.
        self._given_up: dict[int, tuple[ActiveGoal, str]] = {}
        self._limits = run.capabilities().limits
        run.left_running, run.controls.on_cancel = self._background.told, self._on_cancel
        run.scenes.listen(lambda _: self._loops.watch(run.belief, run.bus.now()))
        run.bus.subscribe(ports.CAPABILITIES, self._on_capabilities)
        if task := run.config.task:
            self._push(ActiveGoal(run, task, GoalOrigin.TASK, _TASK))

    def progress(self) -> Progress:
        run = self._run
        return Progress(
            stamp=run.bus.now(),
            started_at=self._started_at,
            task=run.config.task,
            account=run.account(),
            pursuits=tuple(pursuit.progress() for pursuit in self._pursuits),
            left_running=tuple((p.progress(), away) for p, away in self._background.left.items()),
            docket=run.docket,
            turned_on=tuple(sorted(run.switches.turned_on)),
            clock=run.clock(),
        )

    def go_on_from(self, progress: Progress) -> None:
        run = self._run
        run.take_over(progress.account)
        self._pursuits.clear()
        types = run.belief().universe.types
        for saved in progress.pursuits:
            faults = (run.domain.fault_in(step.action, types, "action") for step in saved.steps)
            with contextlib.suppress(InputError):  # the domain or the home may have been changed
                if not any(faults):
                    self._pursuits.append(ActiveGoal.restored(run, saved))
        for saved, absence in progress.left_running:
            with contextlib.suppress(InputError):
                self._background.left[ActiveGoal.restored(run, saved)] = absence
        self._show()

    async def run(self, request: RequestGoal | None = None, ends_with_it: bool = False) -> None:
        """Returns only when a task is over, or a request that the run ends with."""
        handlers = (
            self._drop_cancelled,
            self._sit_out_pause,
            self._see_to_hazard,
            self._see_to_battery,
            self._escalate,
            self._take_up_helped,
            self._free_the_hand,
            self._carry_on,
            self._finish_task,
            self._see_to_request,
            self._use_free_time,
        )
        async with self._watching():
            await self._requests.start_with(request, ends_with_it)
            while not self.is_over:
                await self._controls.interruptibly(self._turn(handlers))

    async def make_safe(self) -> None:
        """Turn off what the robot has turned on, and do nothing else. A paused robot stays so."""
        self._hazards.has_run_ended = True

        async def carry_on() -> bool:
            is_hazard = bool(self._pursuits) and self._pursuits[-1].origin is GoalOrigin.HAZARD
            return is_hazard and await self._carry_on()

        async def wait() -> bool:
            await idle(self._run, self._run.scenes.message, at_most=1)
            return True

        async with self._watching():
            while self._run.switches.turned_on and not self._controls.is_paused:
                await self._controls.interruptibly(
                    self._turn((self._see_to_hazard, carry_on, wait))
                )
                self._run.switches.forget_if_off(self._run.belief())

    async def abandon(self, cause: str, *, keeps_requests: bool) -> None:
        """End all work, and tell of what is left unsafe."""
        self._requests.end(keeps_requests)
        self._pursuits[:0], self._background.left = self._background.left, {}
        while self._pursuits:
            self._pop(Outcome.CANCELLED)
        self._alerts.end(cause)
        await self._escalation.close()

    @contextlib.asynccontextmanager
    async def _watching(self) -> AsyncIterator[None]:
        async with asyncio.TaskGroup() as group:
            watchers = [
                group.create_task(self._watch_battery()),
                group.create_task(self._hazards.keep_checking(self._wake)),
                group.create_task(keep_withdrawing_marks(self._run)),
            ]
            yield
            for watcher in watchers:
                watcher.cancel()

    async def _turn(self, handlers: Sequence[_Handler]) -> None:
        """The first handler that has something to do takes the turn."""
        if self._controls.is_paused and not self._told_of_pause:
            self._told_of_pause = True
            self._run.emit(EventKind.PAUSED, detail=self._run.board.pause)
        for pursuit in self._pursuits:
            await pursuit.itinerary.settle()
        for handler in handlers:
            if await handler():
                return

    def _on_cancel(self) -> TriggerResponse:
        """A cancel never drops work on a hazard. It is meant for what that has interrupted."""
        origins = [pursuit.origin for pursuit in self._pursuits]
        urgent = next((i for i, origin in enumerate(origins) if origin.is_urgent), len(origins))
        ordinary = *reversed(self._pursuits[:urgent]), *self._background.left
        if (meant := next((p for p in ordinary if p not in self._cancelled), None)) is None:
            if urgent == len(origins):
                return TriggerResponse(False, NOTHING_TO_CANCEL)
            work = self._pursuits[urgent].subgoal
            cause = f"'{work.description}' cannot be cancelled, as {work.purpose}"
            return TriggerResponse(False, f"{cause}; pause stops the robot")
        self._cancelled.append(meant)
        if urgent == len(origins):
            self._controls.interrupt()
        return TriggerResponse(True, f"cancelled: {meant.subgoal.description}")

    async def _drop_cancelled(self) -> bool:
        if not self._cancelled:
            return False
        pursuit = self._cancelled.pop(0)
        if self._background.left.pop(pursuit, None):
            self._pursuits.append(pursuit)
        if pursuit in self._pursuits:
            self._given_up.clear()
            self._end(pursuit, Outcome.CANCELLED, "cancelled on request")
            self._run.set_aside(pursuit.subgoal)
            self._errands.must_put_down = pursuit.origin is not GoalOrigin.PUT_DOWN
            self._salvage = None
        return True

    async def _sit_out_pause(self) -> bool:
        if not self._told_of_pause:
            return False
        self._interrupt("paused")
        await self._controls.until_resumed()
        await self._run.peers.look()
        self._told_of_pause = False
        self._run.emit(EventKind.RESUMED)
        await self._requests.after_a_pause()
        return True

    async def _see_to_hazard(self) -> bool:
        self._is_alarmed = True  # this turn is the one that answers it
        try:
            pursuit = await self._hazards.next_pursuit()
        finally:
            self._is_alarmed = False
        if pursuit:
            self._is_loop(pursuit.subgoal)  # for a hazard, it only tells a person
            self._break_off(pursuit.subgoal.purpose, pursuit)
        return bool(pursuit)

    async def _see_to_battery(self) -> bool:
        run = self._run
        self._was_low = run.is_battery_low()
        if not self._was_low or any(p.origin is GoalOrigin.RESERVE for p in self._pursuits):
            return False
        if self._pursuits and self._hazards.is_quick(self._pursuits[-1]):
            return False
        recharge = run.config.errands.subgoal(Errand.RECHARGE, run.belief(), _AT_THE_RESERVE)
        if recharge and not run.is_set_aside(recharge):
            self._break_off(_AT_THE_RESERVE, ActiveGoal(run, recharge, GoalOrigin.RESERVE))
        elif len(self._pursuits) in self._given_up:
            await self._escalate()
        elif run.config.task:
            self.is_over = True
            while self._pursuits:
                self._pop(Outcome.FAILED, f"{_AT_THE_RESERVE}, and cannot be recharged")
        else:
            self._interrupt(_AT_THE_RESERVE)
            await idle(run, run.scenes.message, f"{_AT_THE_RESERVE}, and cannot be recharged")
        return True

    async def _free_the_hand(self) -> bool:
        """Work that was interrupted may still need what is held, so this waits until none is."""
        errands = self._errands
        if not errands.must_put_down or (self._pursuits and not errands.has_failed):
            return False
        errands.must_put_down = False
        return self._begin(errands.put_down(_WORK_HAS_ENDED))

    async def _escalate(self) -> bool:
        """If a pause or a hazard cuts this short, it is done again."""
        if (depth := len(self._pursuits)) not in self._given_up:
            return False
        next_ = await self._escalation.next_after(*self._given_up[depth])
        self._given_up.pop(depth, None)
        if next_:
            self._push(next_)
            if self._errands.must_put_down:
                self._errands.must_put_down = False
                self._begin(self._errands.put_down(_WORK_HAS_ENDED))
        return True

    async def _take_up_helped(self) -> bool:
        if self._pursuits or not self._escalation.helped:
            return False
        await self._run.peers.look()
        helped = self._escalation.helped.pop(0)
        if helped.origin is GoalOrigin.REQUEST:
            self._requests.try_again(helped.subgoal)
        elif helped.origin is not GoalOrigin.RESERVE:
            self._errands.must_put_down = False
            self._push(ActiveGoal(self._run, helped.subgoal, helped.origin, helped.decision_id))
        return True

    async def _carry_on(self) -> bool:
        if not self._pursuits:
            return False
        pursuit = self._pursuits[-1]
        if cause := self._objection_to(pursuit):
            self._pop(Outcome.CANCELLED, cause)
            self._errands.must_put_down |= not self._pursuits
            return True
        is_new = not pursuit.itinerary.graph.steps
        reason = await pursuit.prepare()
        if is_new and self._begin(self._errands.put_down_for(pursuit)):
            pursuit.itinerary.follow(())  # it is planned again with the hand free
            return True
        reason = reason or await pursuit.pursue()
        if pursuit.wait:
            self._background.leave(self._pursuits.pop(), pursuit.wait)
            pursuit.leave()
            self._show()
        elif reason is None:
            self._note_success(pursuit)
        else:
            self._note_failure(pursuit, reason)
        return True

    def _objection_to(self, pursuit: ActiveGoal) -> str | None:
        if pursuit.origin is GoalOrigin.HAZARD and (cause := self._hazards.objection_to(pursuit)):
            return cause
        return self._requests.objection_to(pursuit)

    def _note_success(self, pursuit: ActiveGoal) -> None:
        run = self._run
        if pursuit.decision_id or pursuit.origin in (GoalOrigin.HAZARD, GoalOrigin.NEED):
            states = pursuit.start, run.belief()
            self._loops.reached(pursuit.subgoal, *states, pursuit.changes, run.bus.now())
        self._pop(Outcome.SUCCEEDED)
        self._escalation.failures_in_a_row = 0
        self._errands.forget_failures()
        if pursuit.origin is GoalOrigin.RESERVE and run.is_battery_low():
            run.set_aside(pursuit.subgoal)

    def _note_failure(self, pursuit: ActiveGoal, reason: str) -> None:
        run, origin = self._run, pursuit.origin
        self._pop(Outcome.CANCELLED if pursuit.was_refused else Outcome.FAILED, reason)
        is_hazard = origin in (GoalOrigin.HAZARD, GoalOrigin.NEED)
        if is_hazard:
            self._hazards.note_failure(pursuit, reason)
        else:
            run.set_aside(pursuit.subgoal)
        if origin is GoalOrigin.PUT_DOWN:
            self._errands.note_failed_put_down(pursuit)
        if origin in (GoalOrigin.PUT_DOWN, GoalOrigin.DOCK, GoalOrigin.PATROL):
            return
        self._errands.forget_failures()
        self._errands.must_put_down = not self._pursuits
        if pursuit.subgoal == run.config.task and pursuit.trouble and not pursuit.was_refused:
            self._salvage = Salvage(run, pursuit.subgoal, pursuit.itinerary.goal)
        if not (pursuit.was_refused or is_hazard):
            self._given_up[len(self._pursuits)] = pursuit, reason

    async def _finish_task(self) -> bool:
        if not self._run.config.task:
            return False
        if self._salvage and (rest := self._salvage.next_subgoal()):
            self._push(ActiveGoal(self._run, rest, GoalOrigin.TASK, _TASK))
        else:
            self.is_over = not self._dock()
        return True

    async def _see_to_request(self) -> bool:
        awaiting_help = [pursuit.subgoal for pursuit in self._escalation.awaiting_help]
        if self._begin(await self._requests.next_pursuit(awaiting_help)):
            return True
        self.is_over = self._requests.is_over
        return self.is_over

    async def _use_free_time(self) -> bool:
        run, seconds = self._run, self._requests.seconds_free()
        spare = seconds - _RETURN_SECONDS
        if spare < _RETURN_SECONDS / 2:
            await idle(run, run.scenes.message, at_most=seconds)
        elif due := self._background.take_up() or self._hazards.next_need([*self._background.left]):
            self._push(due)
        elif stop := self._patrol.next_stop(min(spare, self._background.seconds_free())):
            self._push(ActiveGoal(run, stop, GoalOrigin.PATROL))
        else:
            await self._decide(spare)
        return True

    async def _decide(self, seconds: float) -> None:
        run, considered = self._run, self._run.scenes.message
        decision = await decide(run, seconds)
        if decision and decision.agenda:
            if not self._is_loop(decision.agenda[0], decision.id):
                self._push(ActiveGoal(run, decision.agenda[0], GoalOrigin.DECISION, decision.id))
        # What has just been set aside may have stood in the way of something else.
        elif not (decision and any(o.unreachable for o in decision.options)) and not self._dock():
            free = min(self._requests.seconds_free(), self._background.seconds_free())
            await idle(run, considered, at_most=free)

    def _is_loop(self, subgoal: Subgoal, decision_id: str = "") -> bool:
        """If so, it is set aside. A hazard is seen to all the same, and a person is told."""
        run = self._run
        if (loop := self._loops.objection(subgoal, run.belief(), run.bus.now())) is None:
            return False
        remedies = (remedy for hazard in self._hazards.open for remedy in hazard.remedies)
        if remedy := next((r for r in remedies if set(r.goal) & set(loop.goal)), None):
            self._escalation.note_recurrence(remedy, loop.cause)
            return False
        run.emit(EventKind.LOOPED, decision_id=decision_id, subgoal=subgoal, detail=loop.cause)
        run.set_aside(Subgoal(LOOP, loop.goal, subgoal.description, loop.cause))
        run.note_outcome(subgoal, Outcome.CANCELLED)
        return True

    def _dock(self) -> bool:
        is_called_for, self._escalation.is_unhelped = self._escalation.is_unhelped, False
        return is_called_for and self._begin(self._errands.dock("nobody has come to help"))

    def _on_hazard(self) -> None:
        if not (self._is_alarmed or self._controls.is_paused):
            self._is_alarmed = True
            self._controls.interrupt()

    def _wake(self) -> None:
        """End a rest, as there may be something to do."""
        if self._run.board.is_idle and not self._controls.is_paused:
            self._controls.interrupt()

    def _on_capabilities(self, capabilities: Capabilities) -> None:
        """What failed for lack of a server may work once that has come."""
        if not set(self._limits) <= set(capabilities.limits):
            self._run.take_up_everything()
            self._wake()
        self._limits = capabilities.limits

    async def _watch_battery(self) -> None:
        run = self._run
        while True:
            await run.scenes.until(lambda _: run.is_battery_low())
            await run.bus.sleep(_SAG_SECONDS)
            if run.is_battery_low() and not (self._was_low or self._controls.is_paused):
                self._controls.interrupt()
            await run.scenes.until(lambda _: not run.is_battery_low())
            self._was_low = False

    def _break_off(self, cause: str, urgent: ActiveGoal) -> None:
        self._interrupt(cause)
        self._push(urgent)

    def _interrupt(self, cause: str) -> None:
        if self._pursuits:
            self._pursuits[-1].interrupt(cause)

    def _begin(self, pursuit: ActiveGoal | None) -> bool:
        if pursuit:
            self._push(pursuit)
        return pursuit is not None

    def _push(self, pursuit: ActiveGoal) -> None:
        self._pursuits.append(pursuit)
        self._show()

    def _pop(self, outcome: Outcome, detail: str = "") -> None:
        self._end(self._pursuits[-1], outcome, detail)

    def _end(self, pursuit: ActiveGoal, outcome: Outcome, detail: str) -> None:
        pursuit.end(outcome, detail)
        self._pursuits.remove(pursuit)
        self._run.note_outcome(pursuit.subgoal, outcome, pursuit.was_left)
        self._show()

    def _show(self) -> None:
        pursuits = *reversed(self._pursuits), *self._background.left
        self._run.board.update(subgoals=tuple(pursuit.subgoal for pursuit in pursuits))
        self._run.save()
