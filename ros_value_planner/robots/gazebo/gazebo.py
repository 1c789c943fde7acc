"""A running Gazebo: orders go in, it steps, and poses and joints come out."""

import base64
import contextlib
import itertools
import json
import select
import subprocess
import tempfile
import weakref
from collections.abc import Generator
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

# A position, and a quaternion with w last.
Pose = tuple[float, float, float, float, float, float, float]

Ticks = Generator[None, None, None]

TICK_SECONDS = 0.05
_REPLY_SECONDS = 120
_LOG_LINES_SHOWN = 8


def ticks(seconds: float) -> Ticks:
    yield from itertools.repeat(None, round(seconds / TICK_SECONDS))


class Gazebo:
    """It moves only when it is stepped, and ends when this object or this process does."""

    def __init__(
        self, prefix: Path, house: House, robot: Description, with_camera: bool, with_window: bool
    ) -> None:
        self.time = 0.0
        self.poses: dict[str, Pose] = {}
        self.joints = dict(house.joints)
        self.image: Image.Image | None = None
        # Gazebo counts a joint's position from where it was at the start.
        self._zeros = house.joints
        self._orders: list[tuple[Any, ...]] = []
        self._next_orders: list[tuple[Any, ...]] = []
        self._prefix = prefix
        self._processes: list[subprocess.Popen[str]] = []
        self._log = tempfile.TemporaryFile("a+", encoding="utf-8", errors="replace")  # noqa: SIM115
        self.close = weakref.finalize(self, _end, self._processes, self._log)
        self._server = self._start(server_command(prefix))
        setup = {
            "world": sdf.WORLD,
            "hand": (sdf.ROBOT, HAND),
            "joints": [*house.joints, *(f"{sdf.ROBOT}/{name}" for name in robot.moving)],
            "followed": [sdf.ROBOT, *house.items, *sdf.crates(house)],
            "visuals": [visual for visual, _, _ in sdf.painted(house)],
            "camera": sdf.CAMERA_TOPIC * with_camera,
        }
        for joint, position in house.joints.items():
            self.servo(joint, position, 1)
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".sdf") as file:
            print(sdf.world_text(house, robot.path, with_camera=with_camera), file=file, flush=True)
            self._send(setup | {"file": file.name})
            self.step()
        self._window = self._start([str(prefix / "bin/gz"), "sim", "-g"]) if with_window else None

    def complaint_of_window(self) -> str | None:
        """Once, if it has failed. The run goes on without it."""
        if not (self._window and self._window.poll()):
            return None
        window, self._window = self._window, None
        return f"Gazebo's window {self._fate(window)}"

    def position(self, model: str) -> Point:
        return self.poses[model][:3]

    def height_of(self, model: str, size: Point) -> float:
        """Of a box of this size, as it is now turned."""
        x, y, z, w = self.poses[model][3:]
        upward = 2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)
        return sum(abs(share) * side for share, side in zip(upward, size, strict=True))

    def order(self, *order: Any) -> None:
        """The name of one of the server's methods, and its arguments."""
        self._orders.append(order)

    def order_a_tick_later(self, *order: Any) -> None:
        self._next_orders.append(order)

    def servo(self, joint: str, target: float, speed: float) -> None:
        self.order("servo", joint, target - self._zeros.get(joint, 0.0), speed)

    def step(self) -> None:
        self._send({"orders": self._orders, "steps": round(TICK_SECONDS / sdf.STEP_SECONDS)})
        self._orders, self._next_orders = self._next_orders, []
        assert self._server.stdout
        if not select.select([self._server.stdout], [], [], _REPLY_SECONDS)[0]:
            raise ValuePlannerError(f"Gazebo did not answer within {_REPLY_SECONDS} s")
        if not (line := self._server.stdout.readline()).endswith("\n"):
            raise ValuePlannerError(f"Gazebo {self._fate(self._server)}")
        reply = json.loads(line)
        self.time = reply["time"]
        self.poses.update((name, tuple(pose)) for name, pose in reply["poses"].items())
        self.joints.update((j, q + self._zeros.get(j, 0.0)) for j, q in reply["joints"].items())
        if "image" in reply:
            width, height, pixels = reply["image"]
            self.image = Image.frombytes("RGB", (width, height), base64.b64decode(pixels))

    def _fate(self, process: "subprocess.Popen[str]") -> str:
        code = process.wait(_REPLY_SECONDS)
        how = f"was ended by signal {-code}" if code < 0 else f"stopped with exit code {code}"
        self._log.seek(0)
        lines = [line.strip() for line in self._log if line.strip() and not line.startswith("#")]
        return "; ".join([how, *lines[-_LOG_LINES_SHOWN:]])

    def _start(self, command: list[str]) -> "subprocess.Popen[str]":
        # In a session of its own, so that Ctrl-C does not end it under the robot's feet.
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=self._log if self._processes else subprocess.PIPE,
            stderr=self._log,
            text=True,
            env=environment_for(self._prefix),
            start_new_session=not self._processes,
        )
        self._processes.append(process)
        return process

    def _send(self, message: object) -> None:
        with contextlib.suppress(BrokenPipeError):  # its last words are read in place of a reply
            print(json.dumps(message), file=self._server.stdin, flush=True)


def _end(processes: "list[subprocess.Popen[str]]", log: IO[str]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess, BrokenPipeError), process:
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
            process.kill()
    log.close()
