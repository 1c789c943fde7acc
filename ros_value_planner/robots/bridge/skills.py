"""Carrying out one step on a bound robot, and finding out what came of it."""

import asyncio
import contextlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ros_value_planner.messages.any_type import Pending
from ros_value_planner.messages.bus import Bus, despite_cancelling, unless, within_robot_time
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.messages.robot import SkillGoal, SkillResult
from ros_value_planner.planning.robot_limits import beyond
from ros_value_planner.plugins import SkillError
from ros_value_planner.robots.bridge.abilities import limits_of
from ros_value_planner.robots.bridge.caller import Caller
from ros_value_planner.robots.bridge.endpoints import Endpoints
from ros_value_planner.robots.bridge.keepout import Keepout
from ros_value_planner.robots.bridge.outstanding import Unfinished
from ros_value_planner.robots.bridge.robot import Binding, Evidence, Robot
from ros_value_planner.robots.bridge.senses import Senses
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import TOTAL_COST, And
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import Changes, changes_of, end_changes, start_changes

# Longer than the monitor waits for a cancelled skill, so that it pauses.
_STOP_SECONDS = 60.0
_EARLIER_GOALS_SECONDS = 15.0
_BELIEF_SECONDS = 2.0
_NOTHING = Changes({}, {})


@dataclass
class Skills:
    """With no `endpoints`, it is a dry run, in which every effect is assumed."""

    bus: Bus
    robot: Robot
    senses: Senses
    keepout: Keepout
    endpoints: Endpoints | None
    _results: dict[str, Any] = field(init=False)
    _running: int = 0
    _settling: asyncio.Lock = field(default_factory=asyncio.Lock)

    def __post_init__(self) -> None:
        self._results = {c.entry.result: Pending() for c in self.robot.calls() if c.entry.result}
        self._owed = self.endpoints.outstanding.left_owing if self.endpoints else ()

    async def perform(self, goal: SkillGoal) -> SkillResult:
        step, belief, now = goal.step.action, self.senses.belief(), self.bus.now
        refusal = belief.domain.fault_in(step, belief.universe.types, "action", typed=False)
        limits = limits_of(self.robot, belief, self.senses.sighted())
        if self._running and not belief.domain.is_temporal:
            refusal = "busy with another skill"
        if refusal := refusal or beyond(step, belief.domain, limits):
            return SkillResult(False, refusal, refused=True, stamp=self._observed())
        self._running += 1
        try:
            earlier = self.endpoints and self.endpoints.outstanding
            if earlier and (servers := await earlier.unstopped_after(_EARLIER_GOALS_SECONDS)):
                cause = f"an earlier goal on {servers} has not been seen to stop"
                return SkillResult(False, cause, now(), refused=True, interrupted=True)
            if failure := await self._settle_up(goal.id):
                return failure
            if self.endpoints is None:
                self._owe(step)
                return await self._rehearse(goal)
            return await self._carry_out(goal, self.endpoints)
        finally:
            self._running -= 1

    def _binding_of(self, step: Fact) -> Binding | None:
        """The robot file may have changed since a step was written down."""
        binding = self.robot.bindings.get(step.name)
        return (
            binding if binding and len(step.arguments) == len(binding.action.parameters) else None
        )

    def _owe(self, step: Fact) -> None:
        if (binding := self._binding_of(step)) and binding.before_next and step not in self._owed:
            self._keep_owed((*self._owed, step))

    def _keep_owed(self, steps: tuple[Fact, ...]) -> None:
        self._owed = steps
        if self.endpoints:
            self.endpoints.outstanding.note_owed(steps)

    async def _settle_up(self, skill_id: str) -> SkillResult | None:
        """What earlier steps left to be done first. It stays owed until it has worked."""
        async with self._settling:
            while self._owed:
                binding = self._binding_of(step := self._owed[0])
                for call in binding.before_next if binding else ():
                    try:
                        await self._caller(skill_id, step, {}).make(call)
                    except SkillError as error:
                        cause, fault = f"after {step}, {error}", ErrorType.HARDWARE_FAULT
                        part = call.entry.part or ""
                        return SkillResult(False, cause, self._observed(), part, error=fault)
                self._keep_owed(self._owed[1:])
        return None

    async def wind_up(self, skill_id: str, unfinished: Unfinished) -> None:
        """After a step that failed or was cut short, in this process or the last."""
        assert self.endpoints is not None
        step, outstanding = unfinished.step, self.endpoints.outstanding
        self._owe(step)
        if binding := self._binding_of(step):
            for call in binding.stop:
                try:
                    await self._caller(skill_id, step, {}).make(call)
                except SkillError as error:
                    self.bus.report_fallback(f"while stopping {step}: {error}")
        if unfinished.literals or unfinished.quantities:
            self.senses.assume(unfinished.literals, dict(unfinished.quantities))
        outstanding.note_step(skill_id, None)
        if servers := await outstanding.unstopped_after(_STOP_SECONDS):
            self.bus.report_fallback(f"a goal on {servers} has not stopped")

    async def _rehearse(self, goal: SkillGoal) -> SkillResult:
        step = goal.step.action
        caller = self._caller(goal.id, step, goal.parameters)
        try:
            for call in self.robot.bindings[step.name].calls:
                await caller.make(call)
        except SkillError as error:
            return SkillResult(False, str(error), self._observed(), error=error.error)
        before = self.senses.belief()
        if self._is_durative(step):
            await self._assume(start_changes(step, before))
        await self.bus.sleep(goal.step.duration)
        await self._assume(self._last_changes(step, before))
        return SkillResult(True, "", self._observed())

    async def _carry_out(self, goal: SkillGoal, endpoints: Endpoints) -> SkillResult:
        step, before = goal.step.action, self.senses.belief()
        binding, caller = (
            self.robot.bindings[step.name],
            self._caller(goal.id, step, goal.parameters),
        )
        expected, part = changes_of(step, before), ""
        begun = self._only(start_changes(step, before), binding, Evidence.ASSUMED)
        begun = begun if self._is_durative(step) else _NOTHING

        def if_cut_short(changes: Changes) -> Unfinished:
            unfinished = Unfinished(step, changes.literals, tuple(changes.quantities.items()))
            endpoints.outstanding.note_step(goal.id, unfinished)
            return unfinished

        unfinished = if_cut_short(begun.undoing(before))

        async def work() -> tuple[Literal, ...]:
            nonlocal part, unfinished
            if begun != _NOTHING:
                await self._assume(begun)
            for call in binding.calls:
                part = call.entry.part or part
                await caller.make(call)
                if call.entry.takes_effect:
                    unsensed = Evidence.ASSUMED, Evidence.CHECKED_BY_LOOKING
                    unfinished = if_cut_short(self._only(expected, binding, *unsensed))
            unmet = await self._look_for(expected, binding)
            if denied := [literal for literal in unmet if self._is_denied(literal, binding)]:
                unfinished = if_cut_short(begun.undoing(before))
                raise _unconfirmed(denied[0])
            ending = self._only(self._last_changes(step, before), binding, Evidence.ASSUMED)
            unfinished = if_cut_short(ending)
            await self._assume(ending, unmet)
            if unmet:
                raise _unconfirmed(unmet[0])
            return self._only(expected, binding, Evidence.ASSUMED).literals

        try:
            assumed = await unless(self.keepout.trespass(), work())
        except BaseException as error:
            await despite_cancelling(self.wind_up(goal.id, unfinished))
            if not isinstance(error, SkillError):
                raise
            return SkillResult(False, str(error), self._observed(), part, error=error.error)
        self._owe(step)  # first, so that a kill between the two loses nothing
        endpoints.outstanding.note_step(goal.id, None)
        return SkillResult(True, "", self._observed(), part, assumed=assumed)

    async def _look_for(self, expected: Changes, binding: Binding) -> list[Literal]:
        """The effects that should have been sensed or seen by now, and have not."""
        senses, observable = self.senses, (Evidence.SENSED, Evidence.CHECKED_BY_LOOKING)
        literals = self._only(expected, binding, *observable).literals
        arrivals = {fact for fact, holds in literals if holds}
        awaited = senses.tracker.expected if senses.tracker else set()
        awaited |= arrivals
        try:
            with contextlib.suppress(TimeoutError):
                met = senses.scenes.until(lambda _: senses.belief().holds(And(literals)))
                await within_robot_time(self.bus, binding.entry.within, met)
        finally:
            awaited -= arrivals
        return [literal for literal in literals if not senses.belief().holds(literal)]

    def _is_denied(self, unmet: Literal, binding: Binding) -> bool:
        """Whether the senses say that the step did not work, and not only that they cannot tell."""
        is_sensed = self.robot.evidence_for(binding, unmet.fact) is Evidence.SENSED
        return is_sensed or bool(self.senses.tracker and self.senses.tracker.sees(unmet.fact))

    async def _assume(self, changes: Changes, doubted: Iterable[Literal] = ()) -> None:
        scenes = self.senses.scenes
        earlier = scenes.message
        quantities = {term: v for term, v in changes.quantities.items() if term != TOTAL_COST}
        self.senses.assume(changes.literals, quantities, doubted)
        await scenes.arrives(
            lambda scene: (
                scene is not earlier and self.senses.belief().holds(And(changes.literals))
            ),
            _BELIEF_SECONDS,
        )

    def _is_durative(self, step: Fact) -> bool:
        return self.robot.bindings[step.name].action.timing is not None

    def _last_changes(self, step: Fact, before: State) -> Changes:
        if self._is_durative(step):
            return end_changes(step, self.senses.belief())
        return start_changes(step, before)

    def _only(self, changes: Changes, binding: Binding, *wanted: Evidence) -> Changes:
        def is_wanted(fact: Fact) -> bool:
            return self.robot.evidence_for(binding, fact) in wanted and fact != TOTAL_COST

        return Changes(
            {fact: holds for fact, holds in changes.truth.items() if is_wanted(fact)},
            {term: level for term, level in changes.quantities.items() if is_wanted(term)},
        )

    def _caller(self, skill_id: str, step: Fact, parameters: dict[str, float]) -> Caller:
        binding, functions = (
            self.robot.bindings[step.name],
            self.senses.lookups(parameters).functions(),
        )
        arguments, patience = binding.action.binding(step), binding.entry.within
        return Caller(
            self.bus, self.endpoints, skill_id, step, arguments, functions, self._results, patience
        )

    def _observed(self) -> float:
        """A time for the result, with an observation that is at least as new."""
        now = self.bus.now()
        self.senses.report(anyway=True)
        return now


def _unconfirmed(effect: Literal) -> SkillError:
    return SkillError(f"it ended well, but {effect} was not observed", ErrorType.EFFECT_MISSING)
