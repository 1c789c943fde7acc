"""A mobile manipulator in plain rclpy, behind the interfaces of Nav2, MoveIt and ros2_control."""

import math
from dataclasses import dataclass, field

import numpy as np
from control_msgs.action import FollowJointTrajectory, GripperCommand, ParallelGripperCommand
from geometry_msgs.msg import TransformStamped
from lifecycle_msgs.srv import GetState
from moveit_msgs.action import MoveGroup
from nav2_msgs.action import DockRobot, NavigateToPose, UndockRobot
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.qos import qos_profile_sensor_data
from rclpy.task import Future
from scipy.spatial.transform import RigidTransform, Rotation
from sensor_msgs.msg import BatteryState
from vision_msgs.msg import Detection3D, Detection3DArray, ObjectHypothesisWithPose

from ros_value_planner.messages.dynamic_messages import import_message_type
from support.probe import LATCHED

TFMessage = import_message_type("tf2_msgs/msg/TFMessage")
TICK = 0.1
_GRASP_METRES = 0.04
_GOAL_TOLERANCE = 0.01
_DOCK_NOT_VALID = 902
# An optical frame has z forward and y down. This one is 1.2 m up, and looks 25 degrees down.
_CAMERA = RigidTransform.from_components(
    [0, 0, 1.2], Rotation.from_euler("xyz", [-115, 0, -90], degrees=True)
)


def planar_transform(x, y, yaw=0.0):
    return RigidTransform.from_components([x, y, 0], Rotation.from_euler("z", yaw))


def _set_axes(message, values):
    for axis, value in zip("xyzw", values, strict=False):
        setattr(message, axis, float(value))


@dataclass(eq=False)
class Thing:
    """An object that the camera can detect, and the gripper can hold."""

    label: str
    position: tuple
    width: float = 0.05


@dataclass
class Goal:
    """A goal that a server got. When it ends, `ending` is succeed, abort or canceled."""

    server: str
    request: object
    ending: str = ""


@dataclass
class StandInRobot:
    """A simulated robot whose fields a test can change. It moves only while its probe spins."""

    probe: object
    # The robot's x, y and yaw.
    place: tuple = (2.0, 2.0, 0.0)
    things: list = field(default_factory=list)
    namespace: str = ""
    navigation: type = NavigateToPose
    gripper: type = ParallelGripperCommand
    # Until they are active, Nav2's servers exist, but refuse every goal.
    is_active: bool = True
    is_docked: bool = False
    # With several plugins, the docking server must know the type to undock.
    dock_plugins: tuple = ("charger",)
    speed: float = 3.0
    percentage: float = 1.0
    # The error of localisation in x and y, in metres.
    drift: tuple = (0.0, 0.0)
    # The robot passes these points on the way to its next goal.
    detour: list = field(default_factory=list)
    # For each of the next navigation goals, the fields of the result with which it is aborted.
    aborts: list = field(default_factory=list)
    # The gripper misses this many grasps before one works.
    misses: int = 0
    publishes_empty_arrays: bool = True
    is_slow_to_stop: bool = False
    held: Thing | None = None
    goals: list = field(default_factory=list)
    # A function that gives the stamp for a message. By default, it reads the node's clock.
    now: object = None

    def __post_init__(self):
        node = self.probe.node
        self.now = self.now or (lambda: node.get_clock().now().to_msg())
        self._hand = np.zeros(3)
        self._fingers = 0.08
        self._dock_type = ""
        self.refusals = 0
        self._ticks = []
        # A test can replace this to add noise to the detector.
        self.detects = lambda things: things

        def publisher(interface, name, qos):
            return node.create_publisher(interface, self.namespace + name, qos)

        self._tf = publisher(TFMessage, "tf", 100)
        self._battery = publisher(BatteryState, "battery_state", qos_profile_sensor_data)
        self._detections = publisher(Detection3DArray, "detections", qos_profile_sensor_data)
        mount = self._transform("base_link", "camera_optical", _CAMERA)
        publisher(TFMessage, "tf_static", LATCHED).publish(TFMessage(transforms=[mount]))
        node.create_timer(TICK, self._tick)
        self.serve(self.navigation, "navigate_to_pose", self._navigate)
        self.serve(DockRobot, "dock_robot", self._dock)
        self.serve(UndockRobot, "undock_robot", self._undock)
        self.serve(MoveGroup, "move_action", self._reach)
        self.serve(self.gripper, "gripper_controller/gripper_cmd", self._grip)
        self.serve(
            FollowJointTrajectory, "arm_controller/follow_joint_trajectory", self._do_nothing
        )

    def serve_lifecycle_state(self):
        """Answer `get_state`, as the node of a Nav2 server does."""

        def get_state(_, response):
            response.current_state.label = "active" if self.is_active else "inactive"
            return response

        self.probe.node.create_service(GetState, "~/get_state", get_state)

    def sent_to(self, server):
        return [goal for goal in self.goals if goal.server == server]

    def serve(self, interface, name, work):
        async def execute(handle):
            goal = Goal(name, handle.request)
            self.goals.append(goal)
            result = interface.Result()
            goal.ending = await work(handle, result)
            getattr(handle, goal.ending)()
            return result

        def accept(_):
            self.refusals += not self.is_active
            return GoalResponse.ACCEPT if self.is_active else GoalResponse.REJECT

        ActionServer(
            self.probe.node,
            interface,
            self.namespace + name,
            execute,
            callback_group=ReentrantCallbackGroup(),
            goal_callback=accept,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    async def _next_tick(self):
        tick = Future(executor=self.probe.node.executor)
        self._ticks.append(tick)
        await tick

    async def _navigate(self, handle, result):
        if self.aborts:
            for name, value in self.aborts.pop(0).items():
                setattr(result, name, value)
            return "abort"
        pose = handle.request.pose.pose
        yaw = 2 * math.atan2(pose.orientation.z, pose.orientation.w)
        waypoints = [*self.detour, (pose.position.x, pose.position.y)]
        self.detour = []
        for target in waypoints:
            while (left := math.dist(self.place[:2], target)) > 1e-6:
                await self._next_tick()
                if handle.is_cancel_requested and not self.is_slow_to_stop:
                    return "canceled"
                share = min(1, self.speed * TICK / left)
                x, y = np.add(self.place[:2], share * np.subtract(target, self.place[:2]))
                self.place = x, y, yaw
        self.place = (*self.place[:2], yaw)
        await self._next_tick()
        return "succeed"

    async def _dock(self, handle, result):
        self.percentage = 1.0
        if not self.is_docked:
            self._dock_type = self.dock_plugins[0]
        self.is_docked = True
        return "succeed"

    async def _undock(self, handle, result):
        if not (handle.request.dock_type or self._dock_type or len(self.dock_plugins) == 1):
            result.success = False
            result.error_code = _DOCK_NOT_VALID
            return "abort"
        result.success = self.is_docked
        self.is_docked = False
        self._dock_type = ""
        return "succeed" if result.success else "abort"

    async def _do_nothing(self, handle, result):
        return "succeed"

    async def _reach(self, handle, result):
        (constraint,) = handle.request.request.goal_constraints[0].position_constraints
        point = constraint.constraint_region.primitive_poses[0].position
        self._hand = np.array([point.x, point.y, point.z])
        if constraint.header.frame_id == "base_link":
            self._hand = planar_transform(*self.place).apply(self._hand)
        result.error_code.val = 1 if math.dist(self._hand[:2], self.place[:2]) < 1 else -31
        return "succeed" if result.error_code.val == 1 else "abort"

    async def _grip(self, handle, result):
        """Move the gripper, with the defaults of ros2_control.

        The goal is reached as soon as the fingers are within the tolerance, and a stall aborts it.
        """
        command = handle.request.command
        target = command.position if self.gripper is GripperCommand else command.position[0]
        before = self._fingers
        near = [t for t in self.things if math.dist(t.position, self._hand) < _GRASP_METRES]
        if self.held and target > self.held.width:
            self.held.position = tuple(self._hand)
            self.held = None
        elif before > target + _GOAL_TOLERANCE and self.misses:
            self.misses -= 1
        elif near and before > near[0].width > target:
            self.held = near[0]
        self._fingers = self.held.width if self.held else target
        result.reached_goal = abs(self._fingers - target) < _GOAL_TOLERANCE
        result.stalled = not result.reached_goal
        position = self._fingers
        if result.reached_goal:
            position = np.clip(before, target - 0.0099, target + 0.0099).item()
        if self.gripper is GripperCommand:
            result.position = position
        else:
            result.state.position = [position]
        return "abort" if result.stalled else "succeed"

    def _transform(self, parent, child, transform):
        message = TransformStamped(child_frame_id=child)
        message.header.frame_id = parent
        message.header.stamp = self.now()
        _set_axes(message.transform.translation, transform.translation)
        _set_axes(message.transform.rotation, transform.rotation.as_quat())
        return message

    def _tick(self):
        # The picture is taken before the transforms are, so these must be interpolated.
        picture = self._take_picture()
        if picture.detections or self.publishes_empty_arrays:
            self._detections.publish(picture)
        localisation = self._transform("map", "odom", planar_transform(*self.drift))
        odometry = self._transform("odom", "base_link", planar_transform(*self.place))
        self._tf.publish(TFMessage(transforms=[localisation, odometry]))
        status = BatteryState.POWER_SUPPLY_STATUS_DISCHARGING
        if self.is_docked:
            status = BatteryState.POWER_SUPPLY_STATUS_CHARGING
        self._battery.publish(BatteryState(percentage=self.percentage, power_supply_status=status))
        ticks, self._ticks = self._ticks, []
        for tick in ticks:
            tick.set_result(None)

    def _take_picture(self):
        picture = Detection3DArray()
        into_camera = (planar_transform(*self.place) * _CAMERA).inv()
        picture.header.frame_id = "camera_optical"
        picture.header.stamp = self.now()
        for thing in self.detects([thing for thing in self.things if thing is not self.held]):
            point = into_camera.apply(thing.position)
            aside, down, ahead = point
            if 0 < ahead < 2.5 and abs(aside) < 0.58 * ahead and abs(down) < 0.42 * ahead:
                result = ObjectHypothesisWithPose()
                result.hypothesis.class_id = thing.label
                result.hypothesis.score = 0.9
                detection = Detection3D(results=[result])
                _set_axes(detection.bbox.center.position, point)
                picture.detections.append(detection)
        return picture
