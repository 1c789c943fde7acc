"""Starting `value-planner run`, and stopping it at a random moment."""

import contextlib
import os
import random
import signal
import time
from dataclasses import dataclass

from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.soak.command import Command, comes_true, run_with
from ros_value_planner_benchmarks.soak.household import FAULT_RATE, household

_WAYS = (
    (signal.SIGINT,),
    (signal.SIGINT, signal.SIGINT),
    (signal.SIGTERM,),
    (signal.SIGHUP,),
    (signal.SIGKILL,),
)
_BUSTLE = 10.0
_BETWEEN_SIGNALS = 0.2
_HANG_SECONDS = 20.0
# The latest moment, as a multiple of the time to the first decision.
_LATEST = 1.5


def stop(command: Command, way: tuple[signal.Signals, ...], patience: float = _HANG_SECONDS) -> Row:
    """Only a command that is killed outright may leave its nodes to stop after it."""
    began = time.monotonic()
    for index, number in enumerate(way):
        time.sleep(_BETWEEN_SIGNALS * bool(index))
        with contextlib.suppress(ProcessLookupError):
            os.killpg(command.process.pid, number)
    has_ended = comes_true(lambda: command.process.poll() is not None, patience)
    comes_true(lambda: not command.members(), patience if signal.SIGKILL in way else 1.0)
    left = [f"left behind: {line}" for line in command.members().values()]
    return {
        "way": " ".join(number.name for number in way),
        "seconds": round(time.monotonic() - began, 2),
        "exit_code": command.process.poll(),
        "unclean": left if has_ended else [f"still running after {patience:g} s"],
        "traceback": command.output().partition("Traceback")[2][-2000:],
    }


@dataclass(frozen=True)
class Stops:
    """The first is after the first decision, and so shows how long a start takes just now."""

    seed: int
    count: int

    @property
    def id(self) -> str:
        return f"stops/{self.seed}/{self.count}"

    def run(self) -> Row:
        rng, start_seconds, stops = random.Random(self.seed), 0.0, []
        for index in range(self.count):
            with household(_BUSTLE) as (folder, options):
                options |= {"seed": self.seed, "faults": FAULT_RATE}
                with Command(run_with(options), folder) as command:
                    began = time.monotonic()
                    if index:
                        time.sleep(rng.uniform(0, _LATEST * start_seconds))
                    else:
                        command.wait_until_it_says("chose")
                        start_seconds = time.monotonic() - began
                    moment = {
                        "moment": round(time.monotonic() - began, 2),
                        "was_starting": "chose" not in command.output(),
                        "processes": len(command.members()),
                    }
                    stops.append(moment | stop(command, _WAYS[(self.seed + index) % len(_WAYS)]))
        return {"id": self.id, "stops": stops}
