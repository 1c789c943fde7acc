"""Kills the planner's nodes in a run over DDS. This process is the robot, so it knows the truth."""

import asyncio
import os
import random
import signal
import time
from dataclasses import dataclass, field
from pathlib import Path

from ros_value_planner.app.node_processes import NodeProcesses
from ros_value_planner.app.settings import RobotSettings, Settings
from ros_value_planner.app.wiring.cores import NodeSpec
from ros_value_planner.errors import ExitCode, ValuePlannerError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, CoreGroup, until
from ros_value_planner.robots.simulator.dynamics import load_dynamics
from ros_value_planner.robots.simulator.fault_injection import FaultInjector
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.ros.core_node import host
from ros_value_planner.ros.isolation import loopback_environment, unused_domain
from ros_value_planner.world.values.values_file import load_values
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.soak.checker import RepeatDetectingRobot, RunChecker
from ros_value_planner_benchmarks.soak.household import FAULT_RATE, household

_ACTIVITY = 5.0
_MAX_SECONDS_BETWEEN_KILLS = 3.0
_RECOVERY_SECONDS = 180.0
_STORING_SECONDS = 5.0
# After this time a killed node's last messages have arrived, and its replacement is still loading.
_LAST_MESSAGES_SECONDS = 0.2


@dataclass
class _Killer:
    """A core that kills the victims one at a time, and records what goes wrong after each kill."""

    nodes: NodeProcesses
    checker: RunChecker
    # What the checker and the robot have found since the last kill was judged.
    findings: list[str]
    victims: list[str]
    rng: random.Random
    kills: list[Row] = field(default_factory=list)

    async def run(self, bus: Bus) -> None:
        self.checker.listen(bus)
        if not await self._recovers_after(0.0):
            return
        for victim in self.victims:
            await asyncio.sleep(self.rng.uniform(0, _MAX_SECONDS_BETWEEN_KILLS))
            self.findings += self.checker.losses(set())
            began = time.monotonic()
            os.kill(self.nodes.process_id(victim), signal.SIGKILL)
            await asyncio.sleep(_LAST_MESSAGES_SECONDS)
            if victim == ports.MONITOR:
                self.checker.expect_gains_again()
            has_recovered = await self._recovers_after(bus.now())
            seconds = round(time.monotonic() - began, 1)
            await self._check_the_files()
            self.kills.append({"node": victim, "seconds": seconds, "findings": [*self.findings]})
            self.findings.clear()
            if not has_recovered:
                return

    async def _recovers_after(self, moment: float) -> bool:
        """Wait until a subgoal chosen after `moment` is reached, and return whether one was.

        That needs all four nodes to work.
        """
        checker = self.checker
        failure = None

        def is_settled() -> bool:
            nonlocal failure
            failure = failure or self.nodes.failure()
            return bool(failure) or checker.chosen_at >= moment

        if not await until(is_settled, _RECOVERY_SECONDS) or failure:
            self.findings.append(str(failure or f"nothing was reached in {_RECOVERY_SECONDS:g} s"))
        return checker.chosen_at >= moment

    async def _check_the_files(self) -> None:
        """Record a finding if the stored files still lack something after a short wait."""
        trials = set(self.checker.trials)
        if not await until(lambda: not self.checker.losses(trials), _STORING_SECONDS):
            self.findings += self.checker.losses(trials)


@dataclass(frozen=True)
class KillRun:
    """An episode of one run with `count` kills.

    It ends early if the run does not recover from one.
    """

    seed: int
    count: int

    @property
    def id(self) -> str:
        return f"kills/{self.seed}/{self.count}"

    def run(self) -> Row:
        rng = random.Random(self.seed)
        findings: list[str] = []
        with household(_ACTIVITY) as (folder, options), unused_domain() as domain:
            os.environ.update(loopback_environment(domain))
            robot = self._robot(RobotSettings.among(options), findings)
            checker = RunChecker(Path(options["state_folder"]), findings.append)
            nodes = NodeProcesses(folder, lambda *_: None)
            victims = rng.choices(ports.PLANNER_NODES, k=self.count)
            killer = _Killer(nodes, checker, findings, victims, rng)
            spec = NodeSpec(Settings, lambda _: CoreGroup(killer, robot))
            arguments = "--ros-args", "-p", "use_sim_time:=true", "--log-level", "error"
            try:
                for name in ports.PLANNER_NODES:
                    nodes.start(name, options | {"use_sim_time": True})
                code = asyncio.run(host("embedded_robot", spec, arguments, ExitCode.INTERRUPTED))
            finally:
                nodes.stop()
        if code is ExitCode.INTERRUPTED:
            raise SystemExit(code)
        if code or not killer.kills:
            raise ValuePlannerError(f"the run did not start: {'; '.join(findings)}")
        work = {"steps": robot.steps, "trials": len(checker.trials)}
        return {"id": self.id, "kills": killer.kills} | work

    def _robot(self, settings: RobotSettings, findings: list[str]) -> RepeatDetectingRobot:
        home = settings.initial_home()
        knowledge = settings.knowledge()
        simulation = Simulation(home, load_dynamics(knowledge), load_values(knowledge), self.seed)
        faults = FaultInjector(simulation, FAULT_RATE, seed=self.seed)
        return RepeatDetectingRobot(simulation, settings.speed, faults, findings.append)
