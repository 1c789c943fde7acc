"""Runs the robot in a real Gazebo without a planner, and sends it one step at a time."""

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
    """Takes the monitor's place in a test script."""

    robot: object
    bus: object
    observations: list = field(default_factory=list)

    async def do(self, text):
        """Send one step to the robot, and return its result."""
        result = await self.bus.call(ports.SKILL, SkillGoal(text, Step(fact(text), 0, 1)))
        self.report_outcome(text, Outcome.SUCCEEDED if result.success else Outcome.FAILED)
        return result

    def report_outcome(self, text, outcome):
        """Publish that a step has ended, so that the judge checks it."""
        event = ExecutionEvent(0, EventKind.STEP_ENDED, action=fact(text), outcome=outcome)
        self.bus.publish(ports.EVENTS, event)

    async def must_do(self, *steps):
        """Do the steps in order, and assert that each succeeds."""
        for step in steps:
            result = await self.do(step)
            assert result.success, (step, result.detail)

    def last_observed(self, text):
        """Return the fact's value in the latest observation that has it, or None if none has."""
        values = dict(literal for seen in self.observations for literal in seen.literals)
        return values.get(fact(text))


def operate(folder, home, script, scenario="disturbances: []", **settings):
    """Run `script(operator)`. Assert that the base hits nothing and every success is real."""
    files = {
        "home": write(folder, "home.yaml", home),
        "scenario": write(folder, "s.yaml", scenario),
    }
    options = {name: str(value) for name, value in (files | settings).items()}
    robot = build_gazebo(GazeboSettings.among(options))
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
