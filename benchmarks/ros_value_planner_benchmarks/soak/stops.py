"""Starts `value-planner run`, and stops it with signals at a random moment."""

import contextlib
import os
import random
import signal
import time
from dataclasses import dataclass

from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.soak.command import Command, run_command_line, wait_until
from ros_value_planner_benchmarks.soak.household import FAULT_RATE, household

_SIGNAL_SEQUENCES = (
    (signal.SIGINT,),
    (signal.SIGINT, signal.SIGINT),
    (signal.SIGTERM,),
    (signal.SIGHUP,),
    (signal.SIGKILL,),
)
_ACTIVITY = 10.0
_BETWEEN_SIGNALS = 0.2
_HANG_SECONDS = 20.0
# The latest moment for a stop, as a multiple of the time to the first decision.
_LATEST = 1.5


def stop(
    command: Command, signals: tuple[signal.Signals, ...], timeout: float = _HANG_SECONDS
) -> Row:
    """Send these signals to the command's process group, and return how the command ended.

    Its nodes may outlive it for up to `timeout` seconds only if it was killed with SIGKILL.
    """
    began = time.monotonic()
    for index, number in enumerate(signals):
        if index:
            time.sleep(_BETWEEN_SIGNALS)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(command.process.pid, number)
    has_ended = wait_until(lambda: command.process.poll() is not None, timeout)
    wait_until(lambda: not command.members(), timeout if signal.SIGKILL in signals else 1.0)
    left = [f"left behind: {line}" for line in command.members().values()]
    return {
        "way": " ".join(number.name for number in signals),
        "seconds": round(time.monotonic() - began, 2),
        "exit_code": command.process.poll(),
        "unclean": left if has_ended else [f"still running after {timeout:g} s"],
        "traceback": command.output().partition("Traceback")[2][-2000:],
    }


@dataclass(frozen=True)
class StopRuns:
    """An episode that starts and stops the command `count` times.

    The first stop comes after the first decision, which shows how long a start takes on this
    machine.
    """

    seed: int
    count: int

    @property
    def id(self) -> str:
        return f"stops/{self.seed}/{self.count}"

    def run(self) -> Row:
        rng = random.Random(self.seed)
        start_seconds = 0.0
        stops = []
        for index in range(self.count):
            with household(_ACTIVITY) as (folder, options):
                options |= {"seed": self.seed, "faults": FAULT_RATE}
                with Command(run_command_line(options), folder) as command:
                    began = time.monotonic()
                    if index:
                        time.sleep(rng.uniform(0, _LATEST * start_seconds))
                    else:
                        command.wait_for_word("chose")
                        start_seconds = time.monotonic() - began
                    moment = {
                        "moment": round(time.monotonic() - began, 2),
                        "was_starting": "chose" not in command.output(),
                        "processes": len(command.members()),
                    }
                    stops.append(
                        moment
                        | stop(
                            command, _SIGNAL_SEQUENCES[(self.seed + index) % len(_SIGNAL_SEQUENCES)]
                        )
                    )
        return {"id": self.id, "stops": stops}
