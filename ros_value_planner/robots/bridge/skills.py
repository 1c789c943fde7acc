"""Serves skill goals on a real robot: it accepts a step, runs it, and cleans up after it."""

import asyncio
from typing import Any

from ros_value_planner.messages.bus import Bus, run_interruptible, run_shielded
from ros_value_planner.messages.dynamic_messages import Pending
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.messages.robot import SkillGoal, SkillResult
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.planning.robot_limits import step_limit_violation
from ros_value_planner.plugins import SkillError
from ros_value_planner.robots.bridge.caller import Caller
from ros_value_planner.robots.bridge.capabilities import WAIVER_SECONDS, limits_of
from ros_value_planner.robots.bridge.endpoints import Endpoints
from ros_value_planner.robots.bridge.journal import OutstandingWork, UnfinishedStep
from ros_value_planner.robots.bridge.keepout import Keepout
from ros_value_planner.robots.bridge.robot import Binding, Robot
from ros_value_planner.robots.bridge.senses import Senses
from ros_value_planner.robots.bridge.step_run import BELIEF_SECONDS, StepEffects, StepRun
from ros_value_planner.world.facts import Fact

# How long a failed or cancelled step waits for its goals to stop. This is longer than the monitor
# waits for a cancelled skill, so the monitor pauses if they do not stop.
_STOP_SECONDS = 60.0
# How long a new step waits for the goals of earlier steps to stop.
_EARLIER_GOALS_SECONDS = 15.0


class SkillExecutor:
    """Carries out steps. With no `endpoints`, this is a dry run, and every effect is assumed."""

    def __init__(
        self, bus: Bus, robot: Robot, senses: Senses, keepout: Keepout, endpoints: Endpoints | None
    ) -> None:
        self._bus = bus
        self._robot = robot
        self._senses = senses
        self._keepout = keepout
        self._endpoints = endpoints
        self._outstanding = endpoints.outstanding if endpoints else None
        self._results: dict[str, Any] = {
            call.entry.result: Pending() for call in robot.calls() if call.entry.result
        }
        self._running_count = 0
        # The ids of stopped steps whose correction of the belief was not seen to arrive.
        self._uncorrected: list[str] = []
        # These steps have ended, but their `before_next` calls have not been made yet.
        self._deferred = self._outstanding.deferred_before_restart if self._outstanding else ()
        self._deferred_lock = asyncio.Lock()
        self._has_deferred_call_failed = False
        # The skill and the position of each `before_next` call that was made for its `due_if`.
        self._made_when_due: set[tuple[str, int]] = set()

    async def perform(self, goal: SkillGoal) -> SkillResult:
        """Carry out a step, or refuse it. A failure is returned as a result, and not raised."""
        if reason := self._reason_to_refuse(goal.step.action):
            return SkillResult(False, reason, self._observe_and_stamp(), refused=True)
        self._running_count += 1
        try:
            if refusal := await self._wait_for_earlier_goals():
                return refusal
            if failure := await self._make_deferred_calls(goal.id):
                return failure
            if self._outstanding is None:
                return await self._dry_run(goal)
            return await self._run(goal, self._outstanding)
        finally:
            self._running_count -= 1

    async def clean_up_after_restart(self) -> None:
        """Stop the steps that were running when the last process ended."""
        if self._outstanding:
            for skill_id, unfinished in self._outstanding.steps_before_restart.items():
                await self._clean_up(skill_id, unfinished, self._outstanding)

    def _reason_to_refuse(self, step: Fact) -> str | None:
        belief = self._senses.belief()
        if self._running_count and not belief.domain.is_temporal:
            return "busy with another skill"
        if fault := belief.domain.find_error(step, belief.universe.types, "action", typed=False):
            return fault
        limits = limits_of(self._robot, belief, self._senses.sighted())
        return step_limit_violation(step, belief.domain, limits)

    async def _wait_for_earlier_goals(self) -> SkillResult | None:
        """Wait for cancelled goals to stop. Return a refusal if one does not."""
        if self._outstanding is None:
            return None
        servers = await self._outstanding.wait_for_cancelled_goals(_EARLIER_GOALS_SECONDS)
        if not servers:
            return None
        cause = f"an earlier goal on {_quoted(servers)} has not been seen to stop"
        return SkillResult(False, cause, self._bus.now(), refused=True, interrupted=True)

    async def _make_deferred_calls(self, skill_id: str) -> SkillResult | None:
        """Make earlier steps' `before_next` calls. If one fails, keep it and return a failure."""
        async with self._deferred_lock:
            while self._deferred:
                step = self._deferred[0]
                binding = self._binding_of(step)
                calls = binding.before_next if binding else ()
                for index, call in enumerate(calls):
                    caller = self._caller(skill_id, step)
                    self._made_when_due.add((step.name, index))
                    try:
                        await caller.make(call)
                    except SkillError as error:
                        if await self._is_waived(caller, error):
                            continue
                        return SkillResult(
                            success=False,
                            detail=f"after {step}, {error}",
                            stamp=self._observe_and_stamp(),
                            part=call.entry.part or "",
                            error=ErrorType.HARDWARE_FAULT,
                        )
                self._set_deferred(self._deferred[1:])
                self._has_deferred_call_failed = False
            await self._make_due_calls(skill_id)
        return None

    async def _is_waived(self, caller: Caller, error: SkillError) -> bool:
        """From its second failure on, ask a person whether to go on without a deferred call."""
        has_failed_before = self._has_deferred_call_failed
        self._has_deferred_call_failed = True
        if not has_failed_before:
            return False
        question = f"After {caller.step}, {error}. Can I safely move without that?"
        try:
            await caller.ask_person(question, WAIVER_SECONDS)
        except SkillError:
            return False
        return True

    async def _make_due_calls(self, skill_id: str) -> None:
        """Make each `before_next` call whose `due_if` has become true without its skill.

        That test may be wrong, so a failure is reported, but does not stop the step.
        """
        for name, binding in self._robot.bindings.items():
            for index, call in enumerate(binding.before_next):
                if call.due_if is None:
                    continue
                caller = self._caller(skill_id, Fact(name, tuple(binding.action.parameters)))
                if not caller.holds(call.due_if, {}):
                    self._made_when_due.discard((name, index))
                elif (name, index) not in self._made_when_due:
                    try:
                        await caller.make(call)
                    except SkillError as error:
                        self._bus.report_fallback(f"a call that was due before this step: {error}")
                    self._made_when_due.add((name, index))

    async def _dry_run(self, goal: SkillGoal) -> SkillResult:
        step = goal.step.action
        self._defer_before_next(step)
        caller = self._caller(goal.id, step, goal)
        try:
            for call in self._robot.bindings[step.name].calls:
                await caller.make(call)
        except SkillError as error:
            return SkillResult(False, str(error), self._observe_and_stamp(), error=error.error)
        effects = StepEffects(self._bus, self._robot, self._senses, step)
        if effects.is_durative:
            await effects.assume(effects.at_start())
        await self._bus.sleep(goal.step.duration)
        await effects.assume(effects.at_end())
        return SkillResult(True, "", self._observe_and_stamp())

    async def _run(self, goal: SkillGoal, outstanding: OutstandingWork) -> SkillResult:
        # After this step, those corrections would be out of date.
        while self._uncorrected:
            outstanding.remove_step(self._uncorrected.pop())
        step = goal.step.action
        effects = StepEffects(self._bus, self._robot, self._senses, step)
        run = StepRun(self._caller(goal.id, step, goal), effects, outstanding)
        try:
            assumed = await run_interruptible(self._keepout.wait_for_violation(), run.execute())
        except BaseException as error:
            await run_shielded(self._clean_up(goal.id, run.unfinished, outstanding))
            if not isinstance(error, SkillError):
                raise
            stamp = self._observe_and_stamp()
            return SkillResult(False, str(error), stamp, part=run.part, error=error.error)
        # In this order, nothing is lost if the process is killed between the two saves.
        self._defer_before_next(step)
        outstanding.remove_step(goal.id)
        return SkillResult(True, "", self._observe_and_stamp(), part=run.part, assumed=assumed)

    async def _clean_up(
        self, skill_id: str, unfinished: UnfinishedStep, outstanding: OutstandingWork
    ) -> None:
        """Make a failed or interrupted step's `stop` calls, and correct the belief."""
        step = unfinished.step
        self._defer_before_next(step)
        if binding := self._binding_of(step):
            for call in binding.stop:
                try:
                    await self._caller(skill_id, step).make(call)
                except SkillError as error:
                    self._bus.report_fallback(f"while stopping {step}: {error}")
        # At a shutdown, scene_graph may have gone already. The next start then corrects the belief.
        if await self._correct_belief(unfinished):
            outstanding.remove_step(skill_id)
        else:
            self._uncorrected.append(skill_id)
        if servers := await outstanding.wait_for_cancelled_goals(_STOP_SECONDS):
            self._bus.report_fallback(f"a goal on {_quoted(servers)} has not stopped")

    async def _correct_belief(self, unfinished: UnfinishedStep) -> bool:
        """Publish what a step that has stopped leaves behind. Return whether that is believed."""
        senses = self._senses
        quantities = dict(unfinished.quantities)
        if not (unfinished.literals or quantities):
            return True

        def is_believed(_: Scene) -> bool:
            belief = senses.belief()
            has_quantities = quantities.items() <= belief.quantities.items()
            return has_quantities and all(map(belief.holds, unfinished.literals))

        senses.assume(unfinished.literals, quantities)
        return await senses.scenes.arrives(is_believed, BELIEF_SECONDS)

    def _binding_of(self, step: Fact) -> Binding | None:
        """Return a saved step's binding, or None if the robot file has changed and has none."""
        binding = self._robot.bindings.get(step.name)
        if binding and len(step.arguments) == len(binding.action.parameters):
            return binding
        return None

    def _defer_before_next(self, step: Fact) -> None:
        """Remember that this step's `before_next` calls must be made before the next step."""
        binding = self._binding_of(step)
        if binding and binding.before_next and step not in self._deferred:
            self._set_deferred((*self._deferred, step))

    def _set_deferred(self, steps: tuple[Fact, ...]) -> None:
        self._deferred = steps
        if self._outstanding:
            self._outstanding.save_deferred(steps)

    def _caller(self, skill_id: str, step: Fact, goal: SkillGoal | None = None) -> Caller:
        binding = self._robot.bindings[step.name]
        return Caller(
            self._bus,
            self._endpoints,
            skill_id=skill_id,
            step=step,
            arguments=binding.action.binding(step),
            functions=self._senses.lookups(goal.parameters if goal else {}).functions(),
            results=self._results,
            lookup_seconds=binding.entry.within,
            planned_seconds=goal.step.duration if goal else 0.0,
        )

    def _observe_and_stamp(self) -> float:
        """Return the stamp for a result, and publish an observation that is at least as new."""
        now = self._bus.now()
        self._senses.report(anyway=True)
        return now


def _quoted(names: list[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)
