"""Runs an engine within limits of time and memory, and validates the plan that it returns."""

import contextlib
import math
import os
import re
import resource
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import psutil

from ros_value_planner.grounder.engines.exit_codes import EngineExit
from ros_value_planner.grounder.pddl_writer import TaskWriter
from ros_value_planner.messages.plans import GroundResponse, Verdict
from ros_value_planner.world.facts import Fact, Step
from ros_value_planner.world.pddl.model import Formula
from ros_value_planner.world.plans import schedule, why_plan_fails
from ros_value_planner.world.state import State

DOMAIN_FILE = "domain.pddl"
PROBLEM_FILE = "problem.pddl"
PLAN_FILE = "plan.txt"

_POLL_SECONDS = 0.1
_PLAN_LINE = re.compile(r"^(?:([\d.e+-]+): *)?\((.*)\)(?: *\[([\d.e+-]+)\])?$", re.MULTILINE)


class Engine(NamedTuple):
    """A planner that runs as a command.

    The command reads DOMAIN_FILE and PROBLEM_FILE, writes PLAN_FILE, and exits with an EngineExit.
    `with_costs` and `with_slack` say how TaskWriter must write the task for it.
    """

    name: str
    command: tuple[str, ...]
    with_costs: bool
    with_slack: bool = False


@dataclass(frozen=True)
class Budget:
    """The limits of a search. The deadline is on the clock of `time.monotonic`."""

    deadline: float
    megabytes: int

    @property
    def seconds(self) -> float:
        """The time that is left."""
        return self.deadline - time.monotonic()

    def share(self, fraction: float, at_most: float = math.inf) -> "Budget":
        """Return a budget with this fraction of the time left, up to `at_most` seconds."""
        return Budget(time.monotonic() + min(self.seconds * fraction, at_most), self.megabytes)


def run_engine(engine: Engine, state: State, goal: Formula, budget: Budget) -> GroundResponse:
    """Run the engine in a temporary folder.

    The steps are returned as the engine wrote them: they are not validated, and may have no times.
    """
    writer = TaskWriter(state, goal, with_costs=engine.with_costs, with_slack=engine.with_slack)
    with tempfile.TemporaryDirectory(prefix="value-planner-") as name:
        folder = Path(name)
        (folder / DOMAIN_FILE).write_text(writer.domain_text)
        (folder / PROBLEM_FILE).write_text(writer.problem_text)
        code = run_within(engine.command, folder, budget)
        verdict, detail = _verdict_of(code, (folder / "log").read_text(errors="replace"), budget)
        if lines := _best_numbered_plan(folder):
            verdict = Verdict.SOLVED
            detail = ""
        elif verdict is Verdict.SOLVED:
            lines = (folder / PLAN_FILE).read_text()
    steps = []
    for start, call, duration in _PLAN_LINE.findall(lines):
        action, *arguments = call.split()
        original = writer.original(Fact(action, tuple(arguments)))
        steps.append(Step(original, float(start or 0), float(duration or 0)))
    objects = len(state.universe.objects)
    return GroundResponse(verdict, tuple(steps), detail, objects, engine.name)


def _best_numbered_plan(folder: Path) -> str:
    """Return the last complete plan of an anytime engine, or an empty text if there is none.

    Such an engine writes numbered plan files, and ends each with the plan's cost.
    """
    files = sorted(folder.glob(f"{PLAN_FILE}.*"), key=lambda file: -int(file.suffix[1:]))
    for file in files:
        text = file.read_text()
        if "; cost" in text:
            return text
    return ""


def run_within(command: tuple[str, ...], folder: Path, budget: Budget) -> int:
    """Run the command in the folder, and write its output to the file `log` there.

    Return its exit code, or the EngineExit of the limit that it exceeded. The command and its
    children have been killed when this returns.
    """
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
    seen_processes: set[psutil.Process] = {process}
    try:
        # The CPU limit stops the engine even if this process is killed first.
        cpu_seconds = math.ceil(max(budget.seconds, 0) * (os.cpu_count() or 1)) + 5
        with contextlib.suppress(psutil.Error):
            process.rlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
        while (left := budget.seconds) > 0:
            with contextlib.suppress(psutil.TimeoutExpired):
                return process.wait(min(left, _POLL_SECONDS)) or 0
            with contextlib.suppress(psutil.Error):
                members = [process, *process.children(recursive=True)]
                seen_processes.update(members)
                if sum(member.memory_info().rss for member in members) > budget.megabytes * 1e6:
                    return EngineExit.OUT_OF_MEMORY
        return EngineExit.OUT_OF_TIME
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        # Some engines start children in another process group.
        for member in seen_processes:
            with contextlib.suppress(psutil.Error):
                member.kill()
        process.wait(5)


def _verdict_of(code: int, log: str, budget: Budget) -> tuple[Verdict, str]:
    """Return the verdict for an exit code, and an explanation for the user."""
    log = re.sub(r"\x1b\[[\d;]*m", "", log)
    last_line = " ".join(log.strip().splitlines()[-1:])[:300]
    match code:
        case EngineExit.SOLVED:
            return Verdict.SOLVED, ""
        case EngineExit.UNSOLVABLE | EngineExit.UNSOLVABLE_BEFORE_SEARCH:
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
            return Verdict.UNSUPPORTED, last_line
    return (
        Verdict.PLANNER_FAILED,
        f"the planner failed with code {code}: {' '.join(log.split()[-30:])}",
    )


def validate_plan(result: GroundResponse, state: State, goal: Formula) -> GroundResponse:
    """Check a solved result against the state and the goal, and give its steps their times.

    An invalid plan gets the verdict PLANNER_FAILED. A temporal plan keeps the engine's times.
    """
    if result.verdict is not Verdict.SOLVED:
        return result
    if flaw := why_plan_fails(result.steps, state, goal):
        detail = f"{result.engine} gave a plan that is not valid: {flaw}"
        return replace(result, verdict=Verdict.PLANNER_FAILED, steps=(), detail=detail)
    if state.domain.is_temporal:
        return result
    return replace(result, steps=schedule([step.action for step in result.steps], state))
