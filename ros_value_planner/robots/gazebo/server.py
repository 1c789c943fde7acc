"""Gazebo's server, stepped on request: one line of JSON in, one out.

Gazebo's own Python runs this file, so it imports nothing of this package.
"""

import base64
import importlib
import importlib.util
import json
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

# The numbers in the names of gz.sim, gz.transport and gz.msgs: Ionic, and Harmonic.
_RELEASES = (9, 14, 11), (8, 13, 10)
_WAIT_SECONDS = 20
_REQUEST_MILLISECONDS = 5000
# The wheels stop when their command is older than this.
_COMMAND_SECONDS = 0.25
_SERVO_GAIN = 25.0
_ARRIVED = 3e-4
_DIGITS = 4


class Bindings:
    def __init__(self) -> None:
        found = [
            release for release in _RELEASES if importlib.util.find_spec(f"gz.sim{release[0]}")
        ]
        if not found:
            sys.exit("its Python has neither gz.sim9 nor gz.sim8")
        self.version, transport, self._msgs = found[0]
        self.sim = importlib.import_module(f"gz.sim{self.version}")
        self.transport = importlib.import_module(f"gz.transport{transport}")
        self.type("empty", "Empty")

    def type(self, module: str, name: str) -> Any:
        return getattr(importlib.import_module(f"gz.msgs{self._msgs}.{module}_pb2"), name)


class Motors:
    """A joint spins at a speed, or moves to a position and stays there."""

    def __init__(self) -> None:
        self.joints: dict[str, Any] = {}
        self.positions: dict[str, float] = {}
        self.spins: dict[str, tuple[float, float]] = {}
        self.targets: dict[str, tuple[float, float]] = {}
        # A motor that is told nothing holds still, and lets the engine put its model to sleep.
        self.astray: set[str] = set()
        self._ecm: Any = None

    def drive(self, now: float, ecm: Any) -> None:
        self._ecm = ecm
        for name, (speed, since) in self.spins.items():
            self.joints[name].set_velocity(ecm, [speed * (now - since <= _COMMAND_SECONDS)])
        for name in self.astray:
            target, limit = self.targets[name]
            speed = max(-limit, min(limit, _SERVO_GAIN * (target - self._position(name))))
            self.joints[name].set_velocity(ecm, [speed])

    def read(self) -> dict[str, float]:
        """Those that have moved."""
        now = {name: round(self._position(name), _DIGITS) for name in self.joints}
        moved = {name: value for name, value in now.items() if self.positions.get(name) != value}
        self.positions = now
        self.astray = {
            j for j, (target, _) in self.targets.items() if abs(target - now[j]) > _ARRIVED
        }
        return moved

    def _position(self, name: str) -> float:
        return float((self.joints[name].position(self._ecm) or [0.0])[0])


class Server:
    def __init__(self, gz: Bindings, setup: dict[str, Any]) -> None:
        self._gz, self._setup = gz, setup
        self._node = gz.transport.Node()
        self._motors = Motors()
        self._models: dict[str, int] = {}
        self._visuals: dict[str, int] = {}
        self._poses: dict[str, list[float]] = {}
        self._grasps: dict[str, dict[str, Any]] = {}
        self._time = 0.0
        self._news = threading.Condition()
        self._latest: dict[str, bytes] = {}
        self._fixture = gz.sim.TestFixture(setup["file"])
        self._fixture.on_pre_update(self._before_step)
        self._fixture.finalize()
        self._listen("poses", self._topic("dynamic_pose/info"), "Pose_V")
        if setup["camera"]:
            self._listen("image", setup["camera"], "Image")
        wrench = gz.type("entity_wrench", "EntityWrench")
        self._wrenches = self._node.advertise(self._topic("wrench"), wrench)

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        for order, *arguments in request["orders"]:
            getattr(self, order)(*arguments)
        self._fixture.server().run(True, request["steps"], False)
        reply = {"poses": self._moved(), "joints": self._motors.read(), "time": self._time}
        if raw := self._latest.pop("image", None):
            image = self._gz.type("image", "Image").FromString(raw)
            reply["image"] = image.width, image.height, base64.b64encode(image.data).decode()
        return reply

    def spin(self, joint: str, speed: float) -> None:
        self._motors.spins[joint] = speed, self._time

    def servo(self, joint: str, target: float, speed: float) -> None:
        self._motors.targets[joint] = target, speed
        self._motors.astray.add(joint)

    def attach(self, model: str) -> None:
        """The joint attaches as it loads, so it is loaded at the first grasp."""
        if model in self._grasps:
            return self._signal(self._grasps[model]["attach"], self._gz.type("empty", "Empty")())
        topics = {verb: f"/grasp/{self._models[model]}/{verb}" for verb in ("attach", "detach")}
        empty = self._gz.type("empty", "Empty")
        self._grasps[model] = {verb: self._node.advertise(t, empty) for verb, t in topics.items()}
        robot, hand = self._setup["hand"]
        settings = {"parent_link": hand, "child_model": model, "child_link": "body"}
        settings |= {f"{verb}_topic": topic for verb, topic in topics.items()}
        settings["output_topic"] = f"/grasp/{self._models[model]}/state"
        request = self._gz.type("entity_plugin_v", "EntityPlugin_V")()
        request.entity.id, request.entity.type = self._models[robot], request.entity.MODEL
        request.plugins.add(
            name="gz::sim::systems::DetachableJoint",
            filename="gz-sim-detachable-joint-system",
            innerxml="".join(f"<{tag}>{text}</{tag}>" for tag, text in settings.items()),
        )
        return self._request("entity/system/add", request)

    def detach(self, model: str) -> None:
        self._signal(self._grasps[model]["detach"], self._gz.type("empty", "Empty")())

    def teleport(self, model: str, pose: list[float]) -> None:
        request = self._gz.type("pose", "Pose")(id=self._models[model])
        position, turn = request.position, request.orientation
        position.x, position.y, position.z, turn.x, turn.y, turn.z, turn.w = pose
        self._request("set_pose", request)

    def push(self, model: str, force: list[float]) -> None:
        """For one step."""
        message = self._gz.type("entity_wrench", "EntityWrench")()
        message.entity.id, message.entity.type = self._models[model], message.entity.MODEL
        message.wrench.force.x, message.wrench.force.y, message.wrench.force.z = force
        self._signal(self._wrenches, message)

    def paint(self, visual: str, colour: list[float]) -> None:
        request = self._gz.type("visual", "Visual")(id=self._visuals[visual])
        for light in (request.material.ambient, request.material.diffuse):
            light.r, light.g, light.b, light.a = *colour, 1.0
        self._request("visual_config", request)

    def _before_step(self, info: Any, ecm: Any) -> None:
        if not self._models:
            self._take_stock(ecm)
        self._time = info.sim_time.total_seconds()
        self._motors.drive(self._time, ecm)

    def _take_stock(self, ecm: Any) -> None:
        sim = self._gz.sim
        for entity in sim.World(sim.world_entity(ecm)).models(ecm):
            model = sim.Model(entity)
            self._models[name := model.name(ecm)] = entity
            for joint in map(sim.Joint, model.joints(ecm)):
                if (key := f"{name}/{joint.name(ecm)}") in self._setup["joints"]:
                    joint.enable_position_check(ecm, True)
                    self._motors.joints[key] = joint
        for key in self._setup["visuals"]:
            name, link, visual = key.split("/")
            link = sim.Link(sim.Model(self._models[name]).link_by_name(ecm, link))
            self._visuals[key] = link.visual_by_name(ecm, visual)
        self._followed = {self._models[name]: name for name in self._setup["followed"]}

    def _moved(self) -> dict[str, list[float]]:
        poses_type = self._gz.type("pose_v", "Pose_V")

        def current() -> Any:
            poses = poses_type.FromString(self._latest.get("poses", b""))
            stamp = poses.header.stamp
            return poses if stamp.sec + stamp.nsec / 1e9 > self._time - 1e-6 else None

        with self._news:
            if (poses := self._news.wait_for(current, _WAIT_SECONDS)) is None:
                raise TimeoutError("Gazebo published no poses")
        moved = {}
        for pose in poses.pose:
            if name := self._followed.get(pose.id):
                at, turn = pose.position, pose.orientation
                exact = at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w
                numbers = [round(number, _DIGITS) for number in exact]
                if self._poses.get(name) != numbers:
                    moved[name] = self._poses[name] = numbers
        return moved

    def _topic(self, name: str) -> str:
        return f"/world/{self._setup['world']}/{name}"

    def _listen(self, key: str, topic: str, type_name: str) -> None:
        def keep(raw: bytes, _: Any) -> None:
            with self._news:
                self._latest[key] = raw
                self._news.notify()

        options = self._gz.transport.SubscribeOptions()
        self._node.subscribe_raw(topic, keep, f"gz.msgs.{type_name}", options)

    def _request(self, service: str, request: Any) -> None:
        boolean = self._gz.type("boolean", "Boolean")
        is_answered, reply = self._node.request(
            self._topic(service), request, type(request), boolean, _REQUEST_MILLISECONDS
        )
        if not (is_answered and reply.data):
            raise RuntimeError(f"Gazebo did not accept {service}")

    def _signal(self, publisher: Any, message: Any) -> None:
        publisher.publish(message)
        time.sleep(0.01)  # another thread delivers it


def main() -> None:
    # Gazebo writes its log to standard output.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    gz = Bindings()
    answer: Callable[[dict[str, Any]], dict[str, Any]] | None = None
    for line in sys.stdin:
        if answer is None:
            answer = Server(gz, json.loads(line)).answer
        else:
            print(json.dumps(answer(json.loads(line))), file=replies)
    os._exit(0)  # its threads do not always end


if __name__ == "__main__":
    main()
