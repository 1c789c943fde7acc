"""Measures the CPU use of each process of `value-planner run` while it has nothing to do."""

import time
from dataclasses import dataclass

from ros_value_planner.app.wiring.cores import SIMULATION
from ros_value_planner_benchmarks.cpu_time import cpu_seconds
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.soak.command import Command, run_command_line
from ros_value_planner_benchmarks.soak.household import household

_TIDY_HOME = "robot: {room: lounge}\nrooms: {lounge: {charger_1: , bookshelf_1: }}\n"
_SETTLING_SECONDS = 5.0


@dataclass(frozen=True)
class IdleRun:
    """An episode that measures for this many seconds of real time."""

    seconds: int

    @property
    def id(self) -> str:
        return f"rest/{self.seconds}"

    def run(self) -> Row:
        with household(activity=0) as (folder, options):
            home = folder / "tidy.yaml"
            home.write_text(_TIDY_HOME, encoding="utf-8")
            with Command(run_command_line(options | {"home": home, "speed": 1}), folder) as command:
                command.wait_for_word("waits")
                time.sleep(_SETTLING_SECONDS)
                nodes = {
                    next((node for node in SIMULATION if node in line.split()), "narrator"): process
                    for process, line in command.members().items()
                }
                before = {node: cpu_seconds(process) for node, process in nodes.items()}
                time.sleep(self.seconds)
                used = {node: cpu_seconds(nodes[node]) - before[node] for node in sorted(nodes)}
        return {"id": self.id, "shares": {n: round(s / self.seconds, 4) for n, s in used.items()}}
