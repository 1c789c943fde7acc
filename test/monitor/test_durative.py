"""Recovery with durative actions, some of them running at once."""

import io
from dataclasses import replace

from rich.console import Console
from support.loop import Intercepted
from support.tasks import TASKS
from support.worlds import condition, fact, write

from ros_value_planner.app.settings import DomainSettings
from ros_value_planner.app.wiring.cores import NODES, SIMULATION
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.messages.bus import wait_forever
from ros_value_planner.messages.robot import SkillResult
from ros_value_planner.robots.embedded.robot import EmbeddedRobot
from ros_value_planner.robots.simulator.dynamics import NO_DYNAMICS
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.terminal import Terminal
from ros_value_planner.world.events import WorldEvent
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.pddl.model import TRUE, Effect
from ros_value_planner.world.values.rules import NO_VALUES


def execute(folder, name, *, carry_off_after=None, intercept=None):
    domain, problem = (str(write(folder, f"{i}.pddl", text)) for i, text in enumerate(TASKS[name]))
    options = {"domain": domain, "problem": problem, "encoder": "none"}
    task = DomainSettings.among(options).task()
    script = ()
    if carry_off_after:
        moves = ("(not (at s b))", "(at s hall)")
        effects = tuple(Effect({}, TRUE, condition(text, task.state)) for text in moves)
        script = (WorldEvent({}, TRUE, effects, "", carry_off_after),)
    robot = EmbeddedRobot(Simulation(Home(task.state, script=script), NO_DYNAMICS, NO_VALUES, 0), 1)
    cores = {node: NODES[node].build(NODES[node].settings.among(options)) for node in SIMULATION}
    cores["embedded_robot"] = Intercepted(robot, intercept) if intercept else robot
    narrator = Narrator(Terminal(Console(file=io.StringIO())), simulated=True)
    run_in_process(cores | {"narrator": narrator})
    log = narrator.log
    assert replace(task.state, facts=frozenset(log.facts), quantities=log.quantities).holds(
        task.goal
    )
    return log


def troubles(log):
    return [entry["detail"] for entry in log.recoveries]


def first_time(action, misbehave):
    seen = []

    async def intercept(bus, goal, perform):
        if goal.step.action != fact(action) or seen:
            return await perform()
        seen.append(goal)
        return await misbehave(bus)

    return intercept


def test_a_failure_lets_the_other_steps_finish_and_repeats_none_of_them(tmp_path):
    async def fail(bus):
        await bus.sleep(2)
        return SkillResult(False, "a wheel is stuck", bus.now())

    log = execute(tmp_path, "parallel", intercept=first_time("(move s hall b)", fail))
    assert troubles(log) == ["(move s hall b) failed: a wheel is stuck"]
    assert [entry["action"] for entry in log.actions].count("(move r hall a)") == 1


def test_the_robot_fails_a_step_whose_invariant_breaks(tmp_path):
    log = execute(tmp_path, "parallel", carry_off_after=15.0)
    assert troubles(log) == [
        "(sweep s b) failed: (sweep s b) needs (at s b) throughout, which does not hold"
    ]


def test_the_monitor_stops_such_a_step_if_the_robot_does_not(tmp_path):
    carry_on = first_time("(sweep s b)", lambda bus: wait_forever())
    log = execute(tmp_path, "parallel", carry_off_after=15.0, intercept=carry_on)
    (stopped,) = [entry for entry in log.actions if entry["outcome"] == "failed"]
    assert "stopped, as (sweep s b) needs (at s b) throughout" in stopped["detail"]
    assert stopped["duration"] < 20


def test_a_numeric_effect_that_did_not_happen_is_noticed(tmp_path):
    async def pretend(bus):
        return SkillResult(True, "", bus.now())

    log = execute(tmp_path, "numeric", intercept=first_time("(fill b)", pretend))
    assert troubles(log) == ["(fill b) reported success, but a change in (fuel) was not observed"]
