"""Baseline ways to recover, with the product's deadlines, waits, parameters, memory and budget."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, wait_forever, with_robot_timeout
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.execution import Activity, EventKind, ExecutionEvent, MonitorStatus
from ros_value_planner.messages.latest_scene import LatestScene
from ros_value_planner.messages.plans import GroundRequest
from ros_value_planner.messages.recovery import Remedy
from ros_value_planner.messages.robot import SkillGoal
from ros_value_planner.monitor.config import MonitorConfig
from ros_value_planner.monitor.recovery.policy import RecoveryContext, RecoveryOption, ScoringPolicy

_Ranked = tuple[list[RecoveryOption], tuple[ModelCall, ...]]


class RetryOnly(ScoringPolicy):
    """Only ever tries the failed step again."""

    def admits(self, remedy: Remedy, avoids: bool, recovery_context: RecoveryContext) -> bool:
        return remedy is Remedy.RETRY and super().admits(remedy, avoids, recovery_context)


class AlwaysReplan(ScoringPolicy):
    """Plans the whole task again after each failure, avoiding a step once it is in doubt."""

    def admits(self, remedy: Remedy, avoids: bool, recovery_context: RecoveryContext) -> bool:
        return remedy is Remedy.REPLAN and super().admits(Remedy.RETRY, avoids, recovery_context)

    async def ranked(
        self, bus: Bus, options: Sequence[RecoveryOption], recovery_context: RecoveryContext
    ) -> _Ranked:
        return sorted(options, key=lambda option: not option.avoids), ()


class Ladder(ScoringPolicy):
    """Has no transition policy: each further failure of a step uses the next level of remedy."""

    def admits(self, remedy: Remedy, avoids: bool, recovery_context: RecoveryContext) -> bool:
        return avoids or super().admits(remedy, avoids, recovery_context)

    async def ranked(
        self, bus: Bus, options: Sequence[RecoveryOption], recovery_context: RecoveryContext
    ) -> _Ranked:
        level = min(max(recovery_context.repeats, 1), 3)
        return sorted(options, key=lambda w: (w.edge.level < level, w.edge.level, not w.avoids)), ()


@dataclass(frozen=True)
class FlatPlan:
    """Replaces the monitor. It makes one plan, and sends each step once, whatever the result."""

    config: MonitorConfig

    async def run(self, bus: Bus) -> None:
        task = self.config.task
        limits = self.config.parameters
        assert task is not None
        scene = await LatestScene(bus).until(bool)
        bus.publish(ports.MONITOR_STATUS, MonitorStatus(bus.now(), Activity.ACTING))
        plan = await bus.call(ports.GROUND, GroundRequest(scene, task.goal, task.condition))
        for number, step in enumerate(plan.steps):
            allowed = step.duration * limits.skill_timeout_factor + limits.skill_timeout_margin
            with contextlib.suppress(TimeoutError):
                skill = bus.call(ports.SKILL, SkillGoal(str(number), step))
                await with_robot_timeout(bus, allowed, skill)
        bus.publish(ports.EVENTS, ExecutionEvent(bus.now(), EventKind.RUN_ENDED))
        await wait_forever()
