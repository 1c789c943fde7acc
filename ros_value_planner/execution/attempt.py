"""One step: sending the skill, watching over it, and looking for its effects."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence

from ros_value_planner.execution.run_state import RunState
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, within_robot_time
from ros_value_planner.messages.records import Scene, SkillGoal, SkillResult
from ros_value_planner.world.facts import Fact, Step
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.plans import Footprint
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import changes_of, obstacle_during, start_changes


class Attempt:
    """`shared` holds the footprints of steps that may change this one's facts while it runs."""

    def __init__(
        self, run: RunState, skill_id: str, step: Step, before: State, shared: Sequence[Footprint]
    ) -> None:
        self._run = run
        self._goal = SkillGoal(skill_id, step)
        self._action = step.action
        self._before = before
        self._expected = changes_of(step.action, before)
        self._shared = shared
        self._has_begun = False

    async def begun(self) -> None:
        """Wait until the effects of its start have been observed."""
        if not self._has_begun:
            effects = And(start_changes(self._action, self._before).literals)
            self._has_begun = await self._observed(lambda scene: self._state(scene).holds(effects))

    async def make(self) -> str | None:
        """Why the step failed; None if its effects were observed."""
        limits = self._run.limits
        allowed = (
            self._goal.step.duration * limits.skill_timeout_factor + limits.skill_timeout_margin
        )
        try:
            result = await within_robot_time(self._run.bus, allowed, self._call())
        except TimeoutError:
            return f"{self._action} did not finish within {allowed:.0f} s"
        except PeerError as error:
            return f"{self._action} failed: {error}"

        def is_conclusive(scene: Scene) -> bool:
            is_fresh = scene.stamp >= result.stamp
            return is_fresh and not (result.success and self._missing(self._state(scene)))

        await self._observed(is_conclusive)
        if not result.success:
            return f"{self._action} failed: {result.detail or 'the robot gave no reason'}"
        if missing := self._missing(self._run.belief()):
            return f"{self._action} reported success, but {missing} was not observed"
        self._run.credit(self._before, self._expected.applied_to(self._before))
        return None

    async def _call(self) -> SkillResult:
        call = self._run.bus.call(ports.SKILL, self._goal)
        if self._run.domain.actions[self._action.name].timing is None:
            return await call
        skill, watch = asyncio.ensure_future(call), asyncio.create_task(self._broken_invariant())
        try:
            await asyncio.wait([skill, watch], return_when=asyncio.FIRST_COMPLETED)
            if skill.done():
                return skill.result()
            raise PeerError(f"stopped, as {watch.result()}")
        finally:
            skill.cancel()
            watch.cancel()
            await asyncio.wait([skill, watch])

    async def _broken_invariant(self) -> str:
        """A step's own start may make it hold, and its own end break it, so allow some time."""

        def obstacle(scene: Scene) -> str | None:
            return obstacle_during(self._action, self._state(scene))

        while True:
            broken = obstacle(await self._run.scenes.until(lambda scene: bool(obstacle(scene))))
            if broken and not await self._observed(lambda scene: not obstacle(scene)):
                return broken

    async def _observed(self, wanted: Callable[[Scene], bool]) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self._run.limits.effect_timeout):
                await self._run.scenes.until(wanted)
                return True
        return False

    def _state(self, scene: Scene) -> State:
        return scene.state(self._run.domain)

    def _missing(self, belief: State) -> str | None:
        """Real quantities are never exact, so one that plans test need only have moved."""
        for literal in self._expected.literals:
            if not belief.holds(literal) and self._is_own(literal.fact):
                return str(literal)
        for term, value in self._expected.quantities.items():
            is_tested = term.name in self._run.domain.tested_functions and self._is_own(term)
            if is_tested and belief.value(term) == self._before.value(term) != value:
                return f"a change in {term}"
        return None

    def _is_own(self, fact: Fact) -> bool:
        return not any(footprint.may_write(fact) for footprint in self._shared)
