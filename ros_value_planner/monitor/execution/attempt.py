"""One attempt at one step: sending the skill, watching it, and checking its effects."""

import asyncio
import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import (
    Bus,
    PeerError,
    PeerLostError,
    RefusedError,
    run_interruptible,
    wait_forever,
    with_robot_timeout,
)
from ros_value_planner.messages.robot import Part, RobotCall, SkillGoal, SkillResult
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.execution.plan_graph import conditions_of
from ros_value_planner.monitor.execution.sent_step import SentStep, find_departures
from ros_value_planner.monitor.recovery.error_matrix import ErrorMatrix, Sign
from ros_value_planner.world.facts import Amounts, Fact, Literal, Step
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.plans import Footprint
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import changes_of, start_changes, why_cannot_continue

_FLAT_BATTERY = 0.05
_SKILL_CALL_KIND = "skill"
_SKILL_TYPE = f"ros_value_planner/action/{ports.SKILL.interface}"


@dataclass(frozen=True)
class StepFailure:
    detail: str
    # The evidence from which the error type is diagnosed.
    signs: frozenset[Sign]


class Attempt:
    """Runs one step. `overlapping` are the steps that may change its facts while it runs."""

    def __init__(
        self,
        context: MonitorContext,
        index: int,
        step: Step,
        parameters: Amounts,
        overlapping: Sequence[Footprint],
    ) -> None:
        self._context = context
        self._scenes = context.belief.scenes
        self._domain = context.config.domain
        self._effect_timeout = context.config.parameters.effect_timeout
        self._action = step.action
        self._is_durative = self._domain.actions[step.action.name].timing is not None
        self._overlapping = overlapping
        self._has_started = False
        self.before = context.belief.state
        self._expected = changes_of(step.action, self.before)
        changes = tuple(
            literal
            for literal in self._expected.literals
            if not self.before.holds(literal) and self._is_own(literal.fact)
        )
        self.sent = SentStep(
            id=uuid.uuid4().hex,
            index=index,
            step=step,
            parameters=parameters,
            time=context.bus.now(),
            changes=changes,
            levels=self._levels_to_change(),
            departures=tuple(find_departures(changes, self.before)),
        )
        # These two come from the skill's result: the part of the robot that did the work, and
        # the effects that nothing has sensed.
        self.part = ""
        self.assumed: tuple[Literal, ...] = ()

    async def run(self) -> StepFailure | None:
        """Send the skill. Return None if the step's effects were observed."""
        context = self._context
        action = self._action
        deadline = self._deadline()
        try:
            result = await with_robot_timeout(context.bus, deadline, self._call_and_watch())
        except TimeoutError:
            return self._failure(f"{action} did not finish within {deadline:.0f} s", Sign.SILENT)
        except PeerLostError as error:
            return self._failure(f"{action} failed: {error}", Sign.SILENT)
        except RefusedError as error:
            return self._failure(f"{action} failed: {error}", Sign.REFUSED)
        except PeerError as error:
            return self._failure(f"{action} failed: {error}")
        if result.interrupted:
            context.controls.pause(result.detail or "the robot was stopped")
            await wait_forever()  # The pause cancels this turn.

        self.part = result.part
        self.assumed = result.assumed
        await self._wait_for_scene_after(result)
        if not result.success:
            detail = result.detail or result.alarm or "the robot gave no reason"
            signs = _signs_in(result, context.config.error_matrix)
            return self._failure(f"{action} failed: {detail}", *signs)
        if missing := self._missing_effect(context.belief.state):
            detail = f"{action} reported success, but {missing} was not observed"
            return self._failure(detail, Sign.CLAIMED)
        context.account.credit(self.before, self._expected.applied_to(self.before))
        return None

    async def wait_until_started(self) -> None:
        """Wait until the effects of a durative step's start have been observed."""
        if not self._has_started:
            effects = And(start_changes(self._action, self.before).literals)
            self._has_started = await self._scenes.arrives(
                lambda scene: scene.state(self._domain).holds(effects), self._effect_timeout
            )

    def _levels_to_change(self) -> tuple[tuple[Fact, float], ...]:
        """Return the quantities that this step changes and that some condition tests."""
        quantities = self.before.quantities
        return tuple(
            (term, quantities[term])
            for term, value in self._expected.quantities.items()
            if term.name in self._domain.tested_functions
            and self._is_own(term)
            and quantities.get(term, value) != value
        )

    def _deadline(self) -> float:
        parameters = self._context.config.parameters
        from_plan = self.sent.step.duration * parameters.skill_timeout_factor
        from_robot = self._context.belief.capabilities.deadlines.get(self._action.name, 0.0)
        return parameters.skill_timeout_margin + max(from_plan, from_robot)

    async def _call_and_watch(self) -> SkillResult:
        sent = self.sent
        call = _call_skill(self._context.bus, SkillGoal(sent.id, sent.step, sent.parameters))
        if self._is_durative:
            return await run_interruptible(self._broken_invariant(), call)
        return await call

    async def _broken_invariant(self) -> Exception:
        """Return an error once the step's invariant has been false for some time.

        The step's own start may make the invariant true, and its own end may make it false.
        """

        def obstacle(scene: Scene) -> str | None:
            return why_cannot_continue(self._action, scene.state(self._domain))

        while True:
            cause = obstacle(await self._scenes.until(obstacle))
            if cause and not await self._scenes.arrives(
                lambda scene: not obstacle(scene), self._effect_timeout
            ):
                return PeerError(f"stopped, as {cause}")

    async def _wait_for_scene_after(self, result: SkillResult) -> None:
        """Wait for a scene that shows the step's outcome. If none comes, ask the robot to look."""

        def shows_outcome(scene: Scene) -> bool:
            if scene.stamp < result.stamp:
                return False
            return not (result.success and self._missing_effect(scene.state(self._domain)))

        # After a failure with no stamp, there is no way to tell which scene shows it.
        can_tell = result.success or result.stamp
        if not (can_tell and await self._scenes.arrives(shows_outcome, self._effect_timeout)):
            await self._context.peers.look()

    def _failure(self, detail: str, *result_signs: Sign) -> StepFailure:
        """Add the signs that the belief gives to those of the skill's result."""
        belief = self._context.belief.state
        signs = set(result_signs)
        own_facts = {change.fact for change in self.sent.changes}
        for condition in conditions_of(self._action, self.before):
            # A durative step that fails may leave the effects of its start behind.
            is_own_leftover = self._is_durative and condition.fact in own_facts
            if condition.fact in belief.unknown:
                signs.add(Sign.LOST_SIGHT)
            elif not belief.holds(condition) and not is_own_leftover:
                signs.add(Sign.LINK_BROKEN)
        if self._context.belief.battery <= _FLAT_BATTERY:
            signs.add(Sign.BATTERY_FLAT)
        return StepFailure(detail, frozenset(signs))

    def _missing_effect(self, belief: State) -> str | None:
        """Name an effect that is not observed. A real quantity only has to have changed."""
        for literal in self._expected.literals:
            if not belief.holds(literal) and self._is_own(literal.fact):
                return str(literal)
        for term, level in self.sent.levels:
            if belief.value(term) == level:
                return f"a change in {term}"
        return None

    def _is_own(self, fact: Fact) -> bool:
        """Whether no overlapping step may change this fact."""
        return not any(footprint.may_write(fact) for footprint in self._overlapping)


def _signs_in(result: SkillResult, matrix: ErrorMatrix) -> list[Sign]:
    if result.error:
        return list(matrix.errors[result.error].signs)
    signs = []
    if result.refused:
        signs.append(Sign.REFUSED)
    if result.alarm:
        signs.append(Sign.ALARM)
    if result.part in tuple(Part):
        signs.append(Sign(result.part))
    return signs


async def _call_skill(bus: Bus, goal: SkillGoal) -> SkillResult:
    """Call the skill action. A bag cannot record an action, so the call is also published."""
    step = goal.step._asdict() | {"action": str(goal.step.action)}
    call = RobotCall(
        stamp=bus.now(),
        skill_id=goal.id,
        kind=_SKILL_CALL_KIND,
        name=ports.SKILL.name,
        type=_SKILL_TYPE,
        request=json.dumps({"step": step, "parameters": goal.parameters}, ensure_ascii=False),
    )

    def publish_result(fields: dict[str, Any]) -> None:
        text = json.dumps(fields, ensure_ascii=False)
        bus.publish(ports.ROBOT_CALLS, replace(call, stamp=bus.now(), result=text))

    bus.publish(ports.ROBOT_CALLS, call)
    try:
        result = await bus.call(ports.SKILL, goal)
    except (PeerError, asyncio.CancelledError) as error:
        publish_result({"no_result": str(error) or "cancelled"})
        raise
    publish_result(vars(result) | {"assumed": list(map(str, result.assumed))})
    return result
