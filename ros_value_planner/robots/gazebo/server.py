"""A Gazebo server that steps on request. It talks to its client in lines of JSON.

The first line on standard input is the setup. Each later line is a request with commands and a
number of steps, and gets one line in reply, with the poses and the joints that have changed.

Gazebo's own Python runs this file, so it must not import anything from this package.
"""

import base64
import importlib
import importlib.util
import json
import os
import sys
import threading
import time
from typing import Any, NamedTuple


class _Release(NamedTuple):
    """The version numbers in the names of the modules gz.sim, gz.transport and gz.msgs."""

    sim: str
    transport: str
    msgs: str


_IONIC = _Release(sim="9", transport="14", msgs="11")
_HARMONIC = _Release(sim="8", transport="13", msgs="10")
# From Jetty on, the names have no numbers.
_JETTY = _Release(sim="", transport="", msgs="")
_POSE_TIMEOUT_SECONDS = 20
_SERVICE_TIMEOUT_MILLISECONDS = 5000
# A wheel stops when its last command is older than this.
_COMMAND_TIMEOUT_SECONDS = 0.25
_SERVO_GAIN = 25.0
_SERVO_TOLERANCE = 3e-4
# Poses and joint positions are rounded to this many decimals.
_DECIMALS = 4


class Bindings:
    """The Python modules of the installed release of Gazebo. It exits if there is none."""

    def __init__(self) -> None:
        installed = [
            release
            for release in (_IONIC, _HARMONIC, _JETTY)
            if importlib.util.find_spec("gz") and importlib.util.find_spec(f"gz.sim{release.sim}")
        ]
        if not installed:
            sys.exit("its Python has none of gz.sim8, gz.sim9 and gz.sim")
        self._release = installed[0]
        self.sim = importlib.import_module(f"gz.sim{self._release.sim}")
        self.transport = importlib.import_module(f"gz.transport{self._release.transport}")
        self.empty_type = self.message_type("empty", "Empty")

    def message_type(self, module: str, name: str) -> Any:
        """Return a class from gz.msgs."""
        return getattr(importlib.import_module(f"gz.msgs{self._release.msgs}.{module}_pb2"), name)


class Motors:
    """Controls the joints. A joint either spins at a speed, or moves to a position and holds it."""

    def __init__(self) -> None:
        self.joints: dict[str, Any] = {}
        self._positions: dict[str, float] = {}
        # For each spinning joint, its speed and the time of its last command.
        self._spins: dict[str, tuple[float, float]] = {}
        # For each servo, its target position and its speed limit.
        self._targets: dict[str, tuple[float, float]] = {}
        # Only the servos that are not at their target get commands. A joint without a command
        # holds still, and lets the physics engine put its model to sleep.
        self._active_servos: set[str] = set()
        # Gazebo's entity component manager.
        self._ecm: Any = None

    def spin(self, joint: str, speed: float, now: float) -> None:
        self._spins[joint] = (speed, now)

    def servo(self, joint: str, target: float, max_speed: float) -> None:
        self._targets[joint] = (target, max_speed)
        self._active_servos.add(joint)

    def update(self, now: float, ecm: Any) -> None:
        """Set the joints' velocities for the next physics step."""
        self._ecm = ecm
        for name, (speed, commanded_at) in self._spins.items():
            is_recent = now - commanded_at <= _COMMAND_TIMEOUT_SECONDS
            self.joints[name].set_velocity(ecm, [speed if is_recent else 0.0])
        for name in self._active_servos:
            target, max_speed = self._targets[name]
            speed = _SERVO_GAIN * (target - self._position(name))
            self.joints[name].set_velocity(ecm, [max(-max_speed, min(max_speed, speed))])

    def read_changes(self) -> dict[str, float]:
        """Return the positions that have changed, and note which servos are not at their target."""
        positions = {name: round(self._position(name), _DECIMALS) for name in self.joints}
        changed = {
            name: position
            for name, position in positions.items()
            if self._positions.get(name) != position
        }
        self._positions = positions
        self._active_servos = {
            name
            for name, (target, _) in self._targets.items()
            if abs(target - positions[name]) > _SERVO_TOLERANCE
        }
        return changed

    def _position(self, name: str) -> float:
        positions = self.joints[name].position(self._ecm)
        return float(positions[0]) if positions else 0.0


class Server:
    """Runs the world. Each public method other than `handle` is a command for the client."""

    def __init__(self, gz: Bindings, setup: dict[str, Any]) -> None:
        self._gz = gz
        self._setup = setup
        self._node = gz.transport.Node()
        self._motors = Motors()
        self._model_ids: dict[str, int] = {}
        self._visual_ids: dict[str, int] = {}
        # The names of the models whose poses are reported, by their ids.
        self._followed_models: dict[int, str] = {}
        self._reported_poses: dict[str, list[float]] = {}
        # For each item that has been grasped, the publishers that attach and detach it.
        self._attach_publishers: dict[str, Any] = {}
        self._detach_publishers: dict[str, Any] = {}
        self._time = 0.0
        self._message_arrived = threading.Condition()
        self._latest_messages: dict[str, bytes] = {}
        self._fixture = gz.sim.TestFixture(setup["file"])
        self._fixture.on_pre_update(self._before_step)
        self._fixture.finalize()
        self._subscribe("poses", self._world_topic("dynamic_pose/info"), "Pose_V")
        if setup["camera"]:
            self._subscribe("image", setup["camera"], "Image")
        wrench_type = gz.message_type("entity_wrench", "EntityWrench")
        self._wrench_publisher = self._node.advertise(self._world_topic("wrench"), wrench_type)

    def handle(self, request: dict[str, Any]) -> dict[str, Any]:
        """Run the request's commands, step the world, and return the reply."""
        for command, *arguments in request["commands"]:
            getattr(self, command)(*arguments)
        # The arguments are `blocking`, `iterations` and `paused`.
        self._fixture.server().run(True, request["steps"], False)
        reply = {
            "poses": self._changed_poses(),
            "joints": self._motors.read_changes(),
            "time": self._time,
        }
        if raw := self._latest_messages.pop("image", None):
            image = self._gz.message_type("image", "Image").FromString(raw)
            reply["image"] = (image.width, image.height, base64.b64encode(image.data).decode())
        return reply

    def spin(self, joint: str, speed: float) -> None:
        """Turn a joint at this speed, until the command times out."""
        self._motors.spin(joint, speed, self._time)

    def servo(self, joint: str, target: float, max_speed: float) -> None:
        """Move a joint to a position, and hold it there."""
        self._motors.servo(joint, target, max_speed)

    def attach(self, model: str) -> None:
        """Fix a model to the robot's hand."""
        if model in self._attach_publishers:
            self._publish(self._attach_publishers[model], self._gz.empty_type())
        else:
            # A detachable joint attaches when it is loaded, so it is loaded at the first grasp.
            self._load_detachable_joint(model)

    def detach(self, model: str) -> None:
        self._publish(self._detach_publishers[model], self._gz.empty_type())

    def teleport(self, model: str, pose: list[float]) -> None:
        """Set a model's pose, which is a position and then a quaternion with w last."""
        request = self._gz.message_type("pose", "Pose")(id=self._model_ids[model])
        position = request.position
        orientation = request.orientation
        position.x, position.y, position.z = pose[:3]
        orientation.x, orientation.y, orientation.z, orientation.w = pose[3:]
        self._call_service("set_pose", request)

    def push(self, model: str, force: list[float]) -> None:
        """Apply a force to a model for one physics step."""
        message = self._gz.message_type("entity_wrench", "EntityWrench")()
        message.entity.id = self._model_ids[model]
        message.entity.type = message.entity.MODEL
        message.wrench.force.x, message.wrench.force.y, message.wrench.force.z = force
        self._publish(self._wrench_publisher, message)

    def paint(self, visual: str, rgb: list[float]) -> None:
        """Set the colour of a visual, whose name has the form model/link/visual."""
        request = self._gz.message_type("visual", "Visual")(id=self._visual_ids[visual])
        for colour in (request.material.ambient, request.material.diffuse):
            colour.r, colour.g, colour.b = rgb
            colour.a = 1.0
        self._call_service("visual_config", request)

    def _load_detachable_joint(self, model: str) -> None:
        robot, hand = self._setup["hand"]
        prefix = f"/grasp/{self._model_ids[model]}"
        settings = {
            "parent_link": hand,
            "child_model": model,
            "child_link": "body",
            "attach_topic": f"{prefix}/attach",
            "detach_topic": f"{prefix}/detach",
            "output_topic": f"{prefix}/state",
        }
        empty = self._gz.empty_type
        self._attach_publishers[model] = self._node.advertise(settings["attach_topic"], empty)
        self._detach_publishers[model] = self._node.advertise(settings["detach_topic"], empty)
        request = self._gz.message_type("entity_plugin_v", "EntityPlugin_V")()
        request.entity.id = self._model_ids[robot]
        request.entity.type = request.entity.MODEL
        request.plugins.add(
            name="gz::sim::systems::DetachableJoint",
            filename="gz-sim-detachable-joint-system",
            innerxml="".join(f"<{tag}>{text}</{tag}>" for tag, text in settings.items()),
        )
        self._call_service("entity/system/add", request)

    def _before_step(self, info: Any, ecm: Any) -> None:
        if not self._model_ids:
            self._find_entities(ecm)
        self._time = info.sim_time.total_seconds()
        self._motors.update(self._time, ecm)

    def _find_entities(self, ecm: Any) -> None:
        """Look up the models, and the joints and the visuals that the setup names."""
        sim = self._gz.sim
        for entity in sim.World(sim.world_entity(ecm)).models(ecm):
            model = sim.Model(entity)
            model_name = model.name(ecm)
            self._model_ids[model_name] = entity
            for joint in map(sim.Joint, model.joints(ecm)):
                joint_name = f"{model_name}/{joint.name(ecm)}"
                if joint_name in self._setup["joints"]:
                    joint.enable_position_check(ecm, True)
                    self._motors.joints[joint_name] = joint
        for full_name in self._setup["visuals"]:
            model_name, link_name, visual_name = full_name.split("/")
            link = sim.Link(sim.Model(self._model_ids[model_name]).link_by_name(ecm, link_name))
            self._visual_ids[full_name] = link.visual_by_name(ecm, visual_name)
        self._followed_models = {self._model_ids[name]: name for name in self._setup["followed"]}

    def _changed_poses(self) -> dict[str, list[float]]:
        """Return the poses of the followed models that have moved since the last reply."""
        changed = {}
        for pose in self._wait_for_poses().pose:
            name = self._followed_models.get(pose.id)
            if name is None:
                continue
            p, q = pose.position, pose.orientation
            numbers = [round(number, _DECIMALS) for number in (p.x, p.y, p.z, q.x, q.y, q.z, q.w)]
            if self._reported_poses.get(name) != numbers:
                self._reported_poses[name] = numbers
                changed[name] = numbers
        return changed

    def _wait_for_poses(self) -> Any:
        """Return the pose message of the latest step. Raises TimeoutError if it does not come."""
        poses_type = self._gz.message_type("pose_v", "Pose_V")

        def current_poses() -> Any:
            poses = poses_type.FromString(self._latest_messages.get("poses", b""))
            stamp = poses.header.stamp
            return poses if stamp.sec + stamp.nsec / 1e9 > self._time - 1e-6 else None

        with self._message_arrived:
            poses = self._message_arrived.wait_for(current_poses, _POSE_TIMEOUT_SECONDS)
        if poses is None:
            raise TimeoutError("Gazebo published no poses")
        return poses

    def _world_topic(self, name: str) -> str:
        return f"/world/{self._setup['world']}/{name}"

    def _subscribe(self, key: str, topic: str, type_name: str) -> None:
        """Keep the topic's latest message, still serialised, under `key`."""

        def on_message(raw: bytes, _: Any) -> None:
            with self._message_arrived:
                self._latest_messages[key] = raw
                self._message_arrived.notify()

        options = self._gz.transport.SubscribeOptions()
        self._node.subscribe_raw(topic, on_message, f"gz.msgs.{type_name}", options)

    def _call_service(self, service: str, request: Any) -> None:
        reply_type = self._gz.message_type("boolean", "Boolean")
        is_answered, reply = self._node.request(
            self._world_topic(service),
            request,
            type(request),
            reply_type,
            _SERVICE_TIMEOUT_MILLISECONDS,
        )
        if not (is_answered and reply.data):
            raise RuntimeError(f"Gazebo did not accept {service}")

    def _publish(self, publisher: Any, message: Any) -> None:
        publisher.publish(message)
        time.sleep(0.01)  # Give Gazebo's transport thread time to deliver the message.


def main() -> None:
    # Gazebo logs to standard output, so send that to standard error, and keep a copy for replies.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    gz = Bindings()
    server: Server | None = None
    for line in sys.stdin:
        message = json.loads(line)
        if server is None:
            server = Server(gz, setup=message)
        else:
            print(json.dumps(server.handle(message)), file=replies)
    os._exit(0)  # A normal exit could hang, because Gazebo's threads do not always end.


if __name__ == "__main__":
    main()
