"""Measures resident memory over weeks, with all the nodes of `run --in-process` in this process."""

import os
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import psutil
from rich.console import Console

from ros_value_planner.app.wiring.cores import NODES, SIMULATION
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.messages.bus import Bus, Core, wait_forever
from ros_value_planner.messages.common import Outcome
from ros_value_planner.tools.journal import Journal
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.terminal import Terminal
from ros_value_planner.world.clock import DAY
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.soak.household import FAULT_RATE, household

_ACTIVITY = 1.0


class _MemorySampler:
    """A core that records the resident memory at the end of each day."""

    def __init__(self, days: int) -> None:
        self._days = days
        self.megabytes: list[float] = []

    async def run(self, bus: Bus) -> None:
        for _ in range(self._days):
            await bus.sleep(DAY)
            self.megabytes.append(round(psutil.Process().memory_info().rss / 1e6, 2))
        await wait_forever()


@dataclass(frozen=True)
class LongRun:
    """An episode that runs for this many simulated days."""

    days: int

    @property
    def id(self) -> str:
        return f"stay/{self.days}"

    def run(self) -> Row:
        sampler = _MemorySampler(self.days)
        began = time.process_time()
        with household(_ACTIVITY) as (folder, options), Path(os.devnull).open("w") as nowhere:
            options |= {"minutes": self.days * DAY / 60 + 1, "faults": FAULT_RATE}
            cores: dict[str, Core] = {
                node: NODES[node].described(node, NODES[node].settings.among(options))
                for node in SIMULATION
            }
            narrator = Narrator(Terminal(Console(file=nowhere)), True, Journal())
            run_in_process(cores | {"gauge": sampler, "narrator": narrator})
            stored = sum(file.stat().st_size for file in folder.glob("state/*"))
        log = narrator.log
        reached = Counter(
            int(subgoal["time"] // DAY)
            for subgoal in log.subgoals
            if subgoal["outcome"] == Outcome.SUCCEEDED
        )
        return {
            "id": self.id,
            "megabytes": sampler.megabytes,
            "reached": [reached[day] for day in range(self.days)],
            "decisions": log.decisions,
            "steps": len(log.actions),
            "faults": len(log.faults),
            "stored_megabytes": round(stored / 1e6, 2),
            "cpu_seconds": round(time.process_time() - began),
        }
