"""Running an engine in a folder of its own, within limits of time and memory."""

import contextlib
import math
import os
import re
import resource
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from ros_value_planner.grounder.engines.exit_codes import EngineExit
from ros_value_planner.grounder.pddl_writer import TaskWriter
from ros_value_planner.messages.plans import GroundResponse, Verdict
from ros_value_planner.world.facts import Fact, Step
from ros_value_planner.world.pddl.model import Formula
from ros_value_planner.world.state import State

DOMAIN_FILE, PROBLEM_FILE, PLAN_FILE = "domain.pddl", "problem.pddl", "plan.txt"

_WATCH_SECONDS = 0.1
_PLAN_LINE = re.compile(r"^(?:([\d.e+-]+): *)?\((.*)\)(?: *\[([\d.e+-]+)\])?$", re.MULTILINE)


class Engine(NamedTuple):
    """`command` reads DOMAIN_FILE and PROBLEM_FILE, writes PLAN_FILE, and gives an EngineExit."""

    name: str
    command: tuple[str, ...]
    with_costs: bool
    with_slack: bool = False


@dataclass(frozen=True)
class Budget:
    deadline: float
    megabytes: int

    @property
    def seconds(self) -> float:
        return self.deadline - time.monotonic()

    def share(self, fraction: float, at_most: float = math.inf) -> "Budget":
        return Budget(time.monotonic() + min(self.seconds * fraction, at_most), self.megabytes)


def run_engine(engine: Engine, state: State, goal: Formula, budget: Budget) -> GroundResponse:
    """The steps are as the engine gave them: not validated, and perhaps without times."""
    writer = TaskWriter(state, goal, with_costs=engine.with_costs, with_slack=engine.with_slack)
    with tempfile.TemporaryDirectory(prefix="value-planner-") as name:
        folder = Path(name)
        (folder / DOMAIN_FILE).write_text(writer.domain_text)
        (folder / PROBLEM_FILE).write_text(writer.problem_text)
        code = run_within(engine.command, folder, budget)
        verdict, detail = _conclude(code, (folder / "log").read_text(errors="replace"), budget)
        if lines := _best_so_far(folder):
            verdict, detail = Verdict.SOLVED, ""
        elif verdict is Verdict.SOLVED:
            lines = (folder / PLAN_FILE).read_text()
    steps = []
    for start, call, duration in _PLAN_LINE.findall(lines):
        action, *arguments = call.split()
        original = writer.original(Fact(action, tuple(arguments)))
        steps.append(Step(original, float(start or 0), float(duration or 0)))
    return GroundResponse(verdict, tuple(steps), detail, len(state.universe.objects), engine.name)


def _best_so_far(folder: Path) -> str:
    """An engine that goes on improving numbers its plans, and ends each with its cost."""
    files = sorted(folder.glob(f"{PLAN_FILE}.*"), key=lambda file: -int(file.suffix[1:]))
    return next((text for file in files if "; cost" in (text := file.read_text())), "")


def run_within(command: tuple[str, ...], folder: Path, budget: Budget) -> int:
    """The exit code, or the EngineExit for the limit that it passed. Its output is in `log`."""
    with (folder / "log").open("wb") as log:
        process = psutil.Popen(
            command,
            cwd=folder,
            env=os.environ | {"TMPDIR": str(folder), "PYTHONHASHSEED": "0"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    family: set[psutil.Process] = {process}
    try:
        # This ends it even if the present process is killed first.
        cpu_seconds = math.ceil(max(budget.seconds, 0) * (os.cpu_count() or 1)) + 5
        with contextlib.suppress(psutil.Error):
            process.rlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
        while (left := budget.seconds) > 0:
            with contextlib.suppress(psutil.TimeoutExpired):
                return process.wait(min(left, _WATCH_SECONDS)) or 0
            with contextlib.suppress(psutil.Error):
                members = [process, *process.children(recursive=True)]
                family.update(members)
                if sum(member.memory_info().rss for member in members) > budget.megabytes * 1e6:
                    return EngineExit.OUT_OF_MEMORY
        return EngineExit.OUT_OF_TIME
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        for member in family:  # some engines start sessions of their own
            with contextlib.suppress(psutil.Error):
                member.kill()
        process.wait(5)


def _conclude(code: int, log: str, budget: Budget) -> tuple[Verdict, str]:
    log = re.sub(r"\x1b\[[\d;]*m", "", log)
    last_words = " ".join(log.strip().splitlines()[-1:])[:300]
    match code:
        case EngineExit.SOLVED:
            return Verdict.SOLVED, ""
        case EngineExit.UNSOLVABLE | EngineExit.UNSOLVABLE_AT_A_GLANCE:
            return Verdict.UNSOLVABLE, "no plan exists"
        case EngineExit.GAVE_UP if "Completely explored state space" in log:
            return Verdict.UNSOLVABLE, "no plan exists"
        case EngineExit.GAVE_UP:
            return Verdict.PLANNER_FAILED, "the planner gave up"
        case EngineExit.OUT_OF_TIME:
            return Verdict.OUT_OF_TIME, "the planner ran out of time"
        case EngineExit.OUT_OF_MEMORY:
            return Verdict.OUT_OF_MEMORY, f"the planner needed over {budget.megabytes} MB of memory"
        case EngineExit.UNSUPPORTED:
            return Verdict.UNSUPPORTED, last_words
    return (
        Verdict.PLANNER_FAILED,
        f"the planner failed with code {code}: {' '.join(log.split()[-30:])}",
    )
