"""The robot in a real Gazebo, sent one step at a time, with no planner."""

import contextlib
from dataclasses import dataclass, field

from ros_value_planner.app.settings import GazeboSettings
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.app.wiring.robots import build_gazebo
from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind, ExecutionEvent
from ros_value_planner.messages.robot import SkillGoal
from ros_value_planner.world.facts import Step
from ros_value_planner_benchmarks.gazebo.judge import Judge
from support.worlds import fact, write


@dataclass
class Operator:
    robot: object
    bus: object
    observations: list = field(default_factory=list)

    async def do(self, text):
        result = await self.bus.call(ports.SKILL, SkillGoal(text, Step(fact(text), 0, 1)))
        self.claim(text, Outcome.SUCCEEDED if result.success else Outcome.FAILED)
        return result

    def claim(self, text, outcome):
        event = ExecutionEvent(0, EventKind.STEP_ENDED, action=fact(text), outcome=outcome)
        self.bus.publish(ports.EVENTS, event)

    async def must(self, *steps):
        for step in steps:
            result = await self.do(step)
            assert result.success, (step, result.detail)

    def told(self, text):
        """What the robot last said of a fact; None if it has said nothing."""
        said = dict(literal for seen in self.observations for literal in seen.literals)
        return said.get(fact(text))


def operate(folder, home, script, scenario="disturbances: []", **settings):
    """Runs `script(operator)`. The base must touch nothing, and every success must be true."""
    files = {
        "home": write(folder, "home.yaml", home),
        "scenario": write(folder, "s.yaml", scenario),
    }
    robot = build_gazebo(GazeboSettings.among({k: str(v) for k, v in (files | settings).items()}))
    robot.start()

    class Script:
        async def run(self, bus):
            operator = Operator(robot, bus)
            bus.subscribe(ports.OBSERVATIONS, operator.observations.append)
            await bus.sleep(0.1)
            await script(operator)
            await bus.sleep(0.1)

    judge = Judge(robot)
    with contextlib.closing(robot.home.gazebo):
        run_in_process({"robot": robot, "judge": judge, "script": Script()})
    assert not judge.failures, judge.failures
    assert judge.counts["collisions"] == 0
