"""Starting, watching and stopping the nodes of a run, where there may be no `ros2 launch`."""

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
# No simulator is among them: the home would die with it.
_RESTARTED = (ports.SCENE_GRAPH, ports.REASONER, ports.GROUNDER, ports.MONITOR, ports.ROBOT_BRIDGE)
_MAX_CRASHES, _CRASH_SECONDS = 3, 300.0


def _stop_with(parent: int) -> None:
    """Even if the parent is killed outright."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    if os.getppid() != parent:  # it was, a moment ago
        os._exit(ExitCode.INTERRUPTED)


class _Quoted(yaml.SafeDumper):
    """ROS reads an unquoted 1e3 or y as a number or a boolean, where PyYAML sees text."""


_Quoted.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, style='"')
)


class NodeProcesses:
    def __init__(self, folder: Path, report: Callable[[str, str], None]) -> None:
        self._report = report
        self._crashes: dict[str, list[float]] = {}
        self._folder = folder
        self._processes: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, parameters: Mapping[str, Any]) -> None:
        file = self._folder / f"{name}.yaml"
        content = {name: {"ros__parameters": dict(parameters)}}
        file.write_text(yaml.dump(content, Dumper=_Quoted), encoding="utf-8")
        self._spawn(name)

    def _spawn(self, name: str) -> None:
        file = self._folder / f"{name}.yaml"
        # -P: a checkout in the working folder must not shadow the installed package.
        command = [sys.executable, "-P", "-m", "ros_value_planner.app.node_main", name]
        with (self._folder / f"{name}.log").open("ab") as log:
            self._processes[name] = subprocess.Popen(
                [*command, "--ros-args", "--params-file", str(file)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=partial(_stop_with, os.getpid()),
            )

    def process_id(self, name: str) -> int:
        return self._processes[name].pid

    def failure(self) -> ValuePlannerError | None:
        """Why a node has stopped for good, if one has. Others that have stopped start again."""
        for name, process in self._processes.items():
            if (code := process.poll()) is None:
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
            last_words = f": {log.splitlines()[-1]}" if code > 0 and log.strip() else ""
            self._report(name, f"{how}, and is started again{last_words}")
            self._spawn(name)
        return None

    def _may_restart(self, name: str, code: int) -> bool:
        """One that keeps crashing by itself would do so for ever."""
        now = time.monotonic()
        crashes = [t for t in self._crashes.get(name, ()) if t > now - _CRASH_SECONDS]
        self._crashes[name] = crashes + [now] * (code not in (0, -signal.SIGKILL))
        return name in _RESTARTED and len(self._crashes[name]) < _MAX_CRASHES

    def stop(self) -> None:
        for process in self._processes.values():
            process.send_signal(signal.SIGINT)
        deadline = time.monotonic() + _GRACE_SECONDS
        for process in self._processes.values():
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(max(0.0, deadline - time.monotonic()))
        kill_descendants()
        for process in self._processes.values():
            process.wait(_GRACE_SECONDS)
