"""The client of a Gazebo process. It sends commands, steps the world, and reads its state."""

import base64
import contextlib
import json
import select
import subprocess
import tempfile
import weakref
from pathlib import Path
from typing import IO, Any

import psutil
from PIL import Image

from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.robots.gazebo import sdf
from ros_value_planner.robots.gazebo.bodies import Point
from ros_value_planner.robots.gazebo.description import HAND, Description
from ros_value_planner.robots.gazebo.house import House
from ros_value_planner.robots.gazebo.installation import environment_for, server_command

# A position x, y, z, and then a quaternion x, y, z, w.
Pose = tuple[float, float, float, float, float, float, float]

# The simulated time that passes in one call of Gazebo.step.
TICK_SECONDS = 0.05
_REPLY_TIMEOUT_SECONDS = 120
_LOG_LINES_SHOWN = 8


class Gazebo:
    """A running Gazebo, in which time passes only when `step` is called.

    Gazebo ends when `close` is called, when this object is deleted, or when this process ends.
    """

    def __init__(
        self,
        prefix: Path,
        house: House,
        robot: Description,
        *,
        with_camera: bool,
        with_window: bool,
    ) -> None:
        self.time = 0.0
        self.poses: dict[str, Pose] = {}
        self.joints = dict(house.start_joints)
        # The camera's latest picture.
        self.image: Image.Image | None = None
        # Gazebo measures a joint's position from where the joint was at the start.
        self._joint_offsets = house.start_joints
        self._commands: list[tuple[Any, ...]] = []
        self._delayed_commands: list[tuple[Any, ...]] = []
        self._prefix = prefix
        self._processes: list[subprocess.Popen[str]] = []
        self._log = tempfile.TemporaryFile("a+", encoding="utf-8", errors="replace")  # noqa: SIM115
        self.close = weakref.finalize(self, _kill_all, self._processes, self._log)
        self._server = self._start_process(server_command(prefix), is_server=True)
        self._load_world(house, robot, with_camera=with_camera)
        self._window: subprocess.Popen[str] | None = None
        if with_window:
            command = [str(prefix / "bin/gz"), "sim", "-g"]
            self._window = self._start_process(command, is_server=False)

    def check_window(self) -> str | None:
        """If the window has failed, return the reason, once. The run continues without it."""
        window = self._window
        if window is None or window.poll() in (None, 0):
            return None
        self._window = None
        return f"Gazebo's window {self._describe_exit(window)}"

    def position(self, model: str) -> Point:
        return self.poses[model][:3]

    def height_of(self, model: str, size: Point) -> float:
        """Return the vertical extent of a box of this size that is rotated as the model is."""
        x, y, z, w = self.poses[model][3:]
        # This is the last row of the rotation matrix.
        upward = (2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y))
        return sum(abs(component) * side for component, side in zip(upward, size, strict=True))

    def command(self, name: str, *arguments: Any) -> None:
        """Queue a call of one of the methods of server.Server, for the next step."""
        self._commands.append((name, *arguments))

    def command_one_tick_later(self, name: str, *arguments: Any) -> None:
        """Queue a command for the step after the next one."""
        self._delayed_commands.append((name, *arguments))

    def servo(self, joint: str, target: float, speed: float) -> None:
        """Move a joint to a position, no faster than `speed`, and hold it there."""
        self.command("servo", joint, target - self._joint_offsets.get(joint, 0.0), speed)

    def step(self) -> None:
        """Send the queued commands and simulate one tick. Raises ValuePlannerError on a failure."""
        self._send({"commands": self._commands, "steps": round(TICK_SECONDS / sdf.STEP_SECONDS)})
        self._commands = self._delayed_commands
        self._delayed_commands = []
        reply = self._receive()
        self.time = reply["time"]
        for model, pose in reply["poses"].items():
            self.poses[model] = tuple(pose)
        for joint, position in reply["joints"].items():
            self.joints[joint] = position + self._joint_offsets.get(joint, 0.0)
        if "image" in reply:
            width, height, pixels = reply["image"]
            self.image = Image.frombytes("RGB", (width, height), base64.b64decode(pixels))

    def _load_world(self, house: House, robot: Description, *, with_camera: bool) -> None:
        """Send the server its setup, and take the first step."""
        for joint, position in house.start_joints.items():
            self.servo(joint, position, speed=1)
        robot_joints = [f"{sdf.ROBOT}/{name}" for name in robot.movable_joints]
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".sdf") as file:
            print(sdf.world_text(house, robot.path, with_camera=with_camera), file=file, flush=True)
            setup = {
                "file": file.name,
                "world": sdf.WORLD,
                "hand": (sdf.ROBOT, HAND),
                "joints": [*house.start_joints, *robot_joints],
                "followed": [sdf.ROBOT, *house.items, *sdf.crates(house)],
                "visuals": [visual.name for visual in sdf.state_visuals(house)],
                "camera": sdf.CAMERA_TOPIC if with_camera else "",
            }
            self._send(setup)
            self.step()

    def _start_process(self, command: list[str], *, is_server: bool) -> "subprocess.Popen[str]":
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE if is_server else self._log,
            stderr=self._log,
            text=True,
            env=environment_for(self._prefix),
            # Ctrl-C must not end the server while the robot still uses it.
            start_new_session=is_server,
        )
        self._processes.append(process)
        return process

    def _send(self, message: object) -> None:
        # If the server has died, _receive reports that, with the end of its log.
        with contextlib.suppress(BrokenPipeError):
            print(json.dumps(message), file=self._server.stdin, flush=True)

    def _receive(self) -> Any:
        replies = self._server.stdout
        assert replies
        readable, _, _ = select.select([replies], [], [], _REPLY_TIMEOUT_SECONDS)
        if not readable:
            raise ValuePlannerError(f"Gazebo did not answer within {_REPLY_TIMEOUT_SECONDS} s")
        line = replies.readline()
        if not line.endswith("\n"):
            raise ValuePlannerError(f"Gazebo {self._describe_exit(self._server)}")
        return json.loads(line)

    def _describe_exit(self, process: "subprocess.Popen[str]") -> str:
        """Return how a process ended, with the last lines of the log."""
        code = process.wait(_REPLY_TIMEOUT_SECONDS)
        how = f"was ended by signal {-code}" if code < 0 else f"stopped with exit code {code}"
        self._log.seek(0)
        lines = [line.strip() for line in self._log if line.strip() and not line.startswith("#")]
        return "; ".join([how, *lines[-_LOG_LINES_SHOWN:]])


def _kill_all(processes: "list[subprocess.Popen[str]]", log: IO[str]) -> None:
    """Kill the processes and their children, and close their log."""
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess, BrokenPipeError), process:
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
            process.kill()
    log.close()
