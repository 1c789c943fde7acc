"""Killing the planner's nodes over DDS. This process is the robot, and so knows the truth."""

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
from ros_value_planner.messages.bus import Accompanied, Bus, until
from ros_value_planner.robots.dynamics import load_dynamics
from ros_value_planner.robots.faults import Faults
from ros_value_planner.robots.simulation import Simulation
from ros_value_planner.ros.host import host
from ros_value_planner.ros.isolation import loopback_environment, unused_domain
from ros_value_planner.world.values.values_file import load_values
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.soak.household import FAULT_RATE, household
from ros_value_planner_benchmarks.soak.witness import WatchfulRobot, Witness

_BUSTLE = 5.0
_LATEST_SECONDS = 3.0
_RECOVERY_SECONDS = 180.0
_STORING_SECONDS = 5.0
# A killed node's last messages have arrived by then, and the next node is still loading.
_LAST_WORDS_SECONDS = 0.2


@dataclass
class _Killer:
    nodes: NodeProcesses
    witness: Witness
    # What the witness and the robot have found since the last kill was judged.
    findings: list[str]
    victims: list[str]
    rng: random.Random
    kills: list[Row] = field(default_factory=list)

    async def run(self, bus: Bus) -> None:
        self.witness.listen(bus)
        if not await self._goes_on_after(0.0):
            return
        for victim in self.victims:
            await asyncio.sleep(self.rng.uniform(0, _LATEST_SECONDS))
            self.findings += self.witness.losses(set())
            began = time.monotonic()
            os.kill(self.nodes.process_id(victim), signal.SIGKILL)
            await asyncio.sleep(_LAST_WORDS_SECONDS)
            if victim == ports.MONITOR:
                self.witness.expect_gains_again()
            has_gone_on = await self._goes_on_after(bus.now())
            seconds = round(time.monotonic() - began, 1)
            await self._check_the_files()
            self.kills.append({"node": victim, "seconds": seconds, "findings": [*self.findings]})
            self.findings.clear()
            if not has_gone_on:
                return

    async def _goes_on_after(self, moment: float) -> bool:
        """It takes all four nodes to choose a new subgoal and to reach it."""
        witness, failure = self.witness, None

        def is_settled() -> bool:
            nonlocal failure
            failure = failure or self.nodes.failure()
            return bool(failure) or witness.chosen_at >= moment

        if not await until(is_settled, _RECOVERY_SECONDS) or failure:
            self.findings.append(str(failure or f"nothing was reached in {_RECOVERY_SECONDS:g} s"))
        return witness.chosen_at >= moment

    async def _check_the_files(self) -> None:
        trials = set(self.witness.trials)
        if not await until(lambda: not self.witness.losses(trials), _STORING_SECONDS):
            self.findings += self.witness.losses(trials)


@dataclass(frozen=True)
class Kills:
    """One run. It ends early if it does not go on after a kill."""

    seed: int
    count: int

    @property
    def id(self) -> str:
        return f"kills/{self.seed}/{self.count}"

    def run(self) -> Row:
        rng, findings = random.Random(self.seed), list[str]()
        with household(_BUSTLE) as (folder, options), unused_domain() as domain:
            os.environ.update(loopback_environment(domain))
            robot = self._robot(RobotSettings.among(options), findings)
            witness = Witness(Path(options["state_folder"]), findings.append)
            nodes = NodeProcesses(folder, lambda *_: None)
            victims = rng.choices(ports.PLANNER_NODES, k=self.count)
            killer = _Killer(nodes, witness, findings, victims, rng)
            spec = NodeSpec(Settings, lambda _: Accompanied(killer, robot))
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
            raise ValuePlannerError(f"the run did not get under way: {'; '.join(findings)}")
        work = {"steps": robot.steps, "trials": len(witness.trials)}
        return {"id": self.id, "kills": killer.kills} | work

    def _robot(self, settings: RobotSettings, findings: list[str]) -> WatchfulRobot:
        home, knowledge = settings.starting_point(), settings.knowledge()
        simulation = Simulation(home, load_dynamics(knowledge), load_values(knowledge), self.seed)
        faults = Faults(simulation, FAULT_RATE, seed=self.seed)
        return WatchfulRobot(simulation, settings.speed, faults, findings.append)
