"""One step: sending the skill, watching over it, and looking for its effects."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from ros_value_planner.messages.bus import (
    PeerError,
    PeerLostError,
    RefusedError,
    forever,
    unless,
    within_robot_time,
)
from ros_value_planner.messages.robot import Part, SkillGoal, SkillResult
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.monitor.execution.plan_graph import needs_of
from ros_value_planner.monitor.execution.skill_calls import call_skill
from ros_value_planner.monitor.execution.step_outcome import departures
from ros_value_planner.monitor.recovery.error_matrix import ErrorMatrix, Sign
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.monitor.state import Sent
from ros_value_planner.world.facts import Amounts, Fact, Literal, Step
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.plans import Footprint
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import changes_of, obstacle_during, start_changes

_FLAT_BATTERY = 0.05


@dataclass(frozen=True)
class Failure:
    detail: str
    signs: frozenset[Sign]


class Attempt:
    """`shared` holds the footprints of steps that may change this one's facts while it runs."""

    def __init__(
        self,
        run: RunState,
        index: int,
        step: Step,
        parameters: Amounts,
        shared: Sequence[Footprint],
    ) -> None:
        self._run = run
        self._action = step.action
        self._shared = shared
        self._has_begun = False
        self.before = before = run.belief()
        self._expected = expected = changes_of(step.action, before)
        changes = [c for c in expected.literals if not before.holds(c) and self._is_own(c.fact)]
        levels = [
            (term, before.quantities[term])
            for term, value in expected.quantities.items()
            if term.name in run.domain.tested_functions
            and self._is_own(term)
            and before.quantities.get(term, value) != value
        ]
        signs = tuple(changes), tuple(levels), tuple(departures(changes, before))
        self.sent = Sent(uuid.uuid4().hex, index, step, parameters, run.bus.now(), *signs)
        # What did the work, if the robot says.
        self.part = ""
        self.assumed: tuple[Literal, ...] = ()

    async def begun(self) -> None:
        """Wait until the effects of its start have been observed."""
        if not self._has_begun:
            effects = And(start_changes(self._action, self.before).literals)
            self._has_begun = await self._run.scenes.arrives(
                lambda scene: self._state(scene).holds(effects), self._run.parameters.effect_timeout
            )

    async def make(self) -> Failure | None:
        """None if its effects were observed."""
        run, limits, action = self._run, self._run.parameters, self._action
        allowed = limits.skill_timeout_margin + max(
            self.sent.step.duration * limits.skill_timeout_factor,
            run.capabilities().deadlines.get(action.name, 0.0),
        )
        try:
            result = await within_robot_time(run.bus, allowed, self._call())
        except TimeoutError:
            return self._failure(f"{action} did not finish within {allowed:.0f} s", Sign.SILENT)
        except PeerLostError as error:
            return self._failure(f"{action} failed: {error}", Sign.SILENT)
        except RefusedError as error:
            return self._failure(f"{action} failed: {error}", Sign.REFUSED)
        except PeerError as error:
            return self._failure(f"{action} failed: {error}")
        if result.interrupted:
            run.controls.pause(result.detail or "the robot was stopped")
            await forever()  # pausing cancels this
        self.part, self.assumed = result.part, result.assumed
        await self._await_outcome(result)
        if not result.success:
            detail = result.detail or result.alarm or "the robot gave no reason"
            return self._failure(
                f"{action} failed: {detail}", *_signs_in(result, run.config.error_matrix)
            )
        if missing := self._missing(run.belief()):
            detail = f"{action} reported success, but {missing} was not observed"
            return self._failure(detail, Sign.CLAIMED)
        run.credit(self.before, self._expected.applied_to(self.before))
        return None

    async def _await_outcome(self, result: SkillResult) -> None:
        def is_conclusive(scene: Scene) -> bool:
            is_fresh = scene.stamp >= result.stamp
            return is_fresh and not (result.success and self._missing(self._state(scene)))

        is_timed = result.success or result.stamp
        run = self._run
        if not (
            is_timed and await run.scenes.arrives(is_conclusive, run.parameters.effect_timeout)
        ):
            await run.peers.look()

    def _failure(self, detail: str, *signs: Sign) -> Failure:
        belief, found = self._run.belief(), set(signs)
        own = {change.fact for change in self.sent.changes}
        # A durative step that fails may leave the effects of its start behind.
        is_durative = self._run.domain.actions[self._action.name].timing is not None
        for need in needs_of(self._action, self.before):
            if need.fact in belief.unknown:
                found.add(Sign.LOST_SIGHT)
            elif not belief.holds(need) and not (is_durative and need.fact in own):
                found.add(Sign.LINK_BROKEN)
        if self._run.battery() <= _FLAT_BATTERY:
            found.add(Sign.BATTERY_FLAT)
        return Failure(detail, frozenset(found))

    async def _call(self) -> SkillResult:
        sent = self.sent
        call = call_skill(self._run.bus, SkillGoal(sent.id, sent.step, sent.parameters))
        if self._run.domain.actions[self._action.name].timing is None:
            return await call
        return await unless(self._broken_invariant(), call)

    async def _broken_invariant(self) -> Exception:
        """A step's own start may make it hold, and its own end break it, so allow some time."""

        def obstacle(scene: Scene) -> str | None:
            return obstacle_during(self._action, self._state(scene))

        scenes, seconds = self._run.scenes, self._run.parameters.effect_timeout
        while True:
            broken = obstacle(await scenes.until(obstacle))
            if broken and not await scenes.arrives(lambda scene: not obstacle(scene), seconds):
                return PeerError(f"stopped, as {broken}")

    def _state(self, scene: Scene) -> State:
        return scene.state(self._run.domain)

    def _missing(self, belief: State) -> str | None:
        """Real quantities are never exact, so one that plans test need only have moved."""
        for literal in self._expected.literals:
            if not belief.holds(literal) and self._is_own(literal.fact):
                return str(literal)
        still = (term for term, level in self.sent.levels if belief.value(term) == level)
        return next((f"a change in {term}" for term in still), None)

    def _is_own(self, fact: Fact) -> bool:
        return not any(footprint.may_write(fact) for footprint in self._shared)


def _signs_in(result: SkillResult, matrix: ErrorMatrix) -> list[Sign]:
    if result.error:
        return list(matrix.errors[result.error].signs)
    signs = [Sign.REFUSED] * result.refused + [Sign.ALARM] * bool(result.alarm)
    return signs + ([Sign(result.part)] if result.part in tuple(Part) else [])
