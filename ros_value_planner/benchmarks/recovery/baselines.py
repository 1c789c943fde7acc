"""Other ways to recover. Each has our deadlines, waits, parameters, memory and budget."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from ros_value_planner.execution.charter import Charter
from ros_value_planner.execution.strategy import Predicament, Strategy, Way
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, forever, within_robot_time
from ros_value_planner.messages.records import (
    Activity,
    EventKind,
    ExecutionEvent,
    GroundRequest,
    ModelCall,
    MonitorStatus,
    Remedy,
    SkillGoal,
)
from ros_value_planner.messages.scenes import LatestScene

_Ranked = tuple[list[Way], tuple[ModelCall, ...]]


class RetryOnly(Strategy):
    def admits(self, remedy: Remedy, avoids: bool, predicament: Predicament) -> bool:
        return remedy is Remedy.RETRY and super().admits(remedy, avoids, predicament)


class AlwaysReplan(Strategy):
    """It plans the whole task again, and without a step once that is in doubt."""

    def admits(self, remedy: Remedy, avoids: bool, predicament: Predicament) -> bool:
        return remedy is Remedy.REPLAN and super().admits(Remedy.RETRY, avoids, predicament)

    async def ranked(self, bus: Bus, ways: Sequence[Way], predicament: Predicament) -> _Ranked:
        return sorted(ways, key=lambda way: not way.avoids), ()


class Ladder(Strategy):
    """Correction with no transition policy: each failure of a step goes one level up."""

    def admits(self, remedy: Remedy, avoids: bool, predicament: Predicament) -> bool:
        return avoids or super().admits(remedy, avoids, predicament)

    async def ranked(self, bus: Bus, ways: Sequence[Way], predicament: Predicament) -> _Ranked:
        rung = min(max(predicament.repeats, 1), 3)
        return sorted(ways, key=lambda w: (w.edge.level < rung, w.edge.level, not w.avoids)), ()


@dataclass(frozen=True)
class FlatPlan:
    """In place of the monitor: one plan, and each step sent once, whatever comes of it."""

    charter: Charter

    async def run(self, bus: Bus) -> None:
        task, limits = self.charter.task, self.charter.limits
        assert task is not None
        scene = await LatestScene(bus).until(bool)
        bus.publish(ports.MONITOR_STATUS, MonitorStatus(bus.now(), Activity.ACTING))
        plan = await bus.call(ports.GROUND, GroundRequest(scene, task.goal, task.condition))
        for number, step in enumerate(plan.steps):
            allowed = step.duration * limits.skill_timeout_factor + limits.skill_timeout_margin
            with contextlib.suppress(TimeoutError):
                skill = bus.call(ports.SKILL, SkillGoal(str(number), step))
                await within_robot_time(bus, allowed, skill)
        bus.publish(ports.EVENTS, ExecutionEvent(bus.now(), EventKind.RUN_ENDED))
        await forever()
