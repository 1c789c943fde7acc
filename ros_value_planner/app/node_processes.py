"""Starting, watching and stopping the node processes of a run, without `ros2 launch`."""

import contextlib
import ctypes
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from ros_value_planner.errors import ExitCode, ValuePlannerError
from ros_value_planner.messages import ports
from ros_value_planner.processes import kill_descendants

_GRACE_SECONDS = 2.5
_PR_SET_PDEATHSIG = 1
_LOG_LINES_SHOWN = 25
# A simulator is never restarted, because the state of its home dies with it.
_RESTARTED = (ports.SCENE_GRAPH, ports.REASONER, ports.GROUNDER, ports.MONITOR, ports.ROBOT_BRIDGE)
# A node that crashes this many times within the window is not restarted.
_MAX_CRASHES = 3
_CRASH_WINDOW_SECONDS = 300.0


def _stop_with_parent(parent: int) -> None:
    """Make this process get SIGTERM when its parent ends, even if the parent is killed."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    if os.getppid() != parent:  # The parent ended before the call above.
        os._exit(ExitCode.INTERRUPTED)


class _QuotingDumper(yaml.SafeDumper):
    """Quotes every string, because ROS reads an unquoted 1e3 or y as a number or a boolean."""


_QuotingDumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, style='"')
)


class NodeProcesses:
    """The processes of a run's nodes. Their parameter files and logs are kept in `folder`.

    `report` is called with a node's name and a message whenever that node is restarted.
    """

    def __init__(self, folder: Path, report: Callable[[str, str], None]) -> None:
        self._report = report
        self._crashes: dict[str, list[float]] = {}
        self._folder = folder
        self._processes: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, parameters: Mapping[str, Any]) -> None:
        """Start the node of this name with these ROS parameters."""
        file = self._folder / f"{name}.yaml"
        content = {name: {"ros__parameters": dict(parameters)}}
        file.write_text(yaml.dump(content, Dumper=_QuotingDumper), encoding="utf-8")
        self._spawn(name)

    def _spawn(self, name: str) -> None:
        file = self._folder / f"{name}.yaml"
        # With -P, a checkout in the working folder cannot shadow the installed package.
        command = [sys.executable, "-P", "-m", "ros_value_planner.app.node_main", name]
        with (self._folder / f"{name}.log").open("ab") as log:
            self._processes[name] = subprocess.Popen(
                [*command, "--ros-args", "--params-file", str(file)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=partial(_stop_with_parent, os.getpid()),
            )

    def process_id(self, name: str) -> int:
        return self._processes[name].pid

    def failure(self) -> ValuePlannerError | None:
        """Restart the nodes that have stopped. Return an error if one cannot be restarted."""
        for name, process in self._processes.items():
            code = process.poll()
            if code is None:
                continue
            log = (self._folder / f"{name}.log").read_text(encoding="utf-8", errors="replace")
            errors = re.findall(r"^\[ERROR\] .*?\]: (.*)$", log, re.MULTILINE)
            if code in (ExitCode.BAD_INPUT, ExitCode.UNSUPPORTED) and errors:
                error = ValuePlannerError(errors[-1])
                error.exit_code = ExitCode(code)
                return error
            how = f"was ended by signal {-code}" if code < 0 else f"stopped with exit code {code}"
            if not self._may_restart(name, code):
                lines = [f"{name} {how}", *log.splitlines()[-_LOG_LINES_SHOWN:]]
                return ValuePlannerError("\n".join(lines))
            last_line = f": {log.splitlines()[-1]}" if code > 0 and log.strip() else ""
            self._report(name, f"{how}, and is started again{last_line}")
            self._spawn(name)
        return None

    def _may_restart(self, name: str, code: int) -> bool:
        """Record a crash, and return False if the node keeps crashing or is a simulator."""
        now = time.monotonic()
        crashes = [t for t in self._crashes.get(name, ()) if t > now - _CRASH_WINDOW_SECONDS]
        if code not in (0, -signal.SIGKILL):
            crashes.append(now)
        self._crashes[name] = crashes
        return name in _RESTARTED and len(crashes) < _MAX_CRASHES

    def stop(self) -> None:
        """Interrupt every node, and kill those that do not stop in time."""
        for process in self._processes.values():
            process.send_signal(signal.SIGINT)
        deadline = time.monotonic() + _GRACE_SECONDS
        for process in self._processes.values():
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(max(0.0, deadline - time.monotonic()))
        kill_descendants()
        for process in self._processes.values():
            process.wait(_GRACE_SECONDS)
