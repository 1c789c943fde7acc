"""A plain ROS node that looks at a live graph, as a user's would."""

import contextlib
import time

import rclpy
from lifecycle_msgs.srv import ChangeState, GetState
from rcl_interfaces.srv import GetParameters
from rclpy.action import ActionClient, ActionServer
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import parameter_value_to_python
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions

PLANNER_NODES = ("scene_graph", "value_reasoner", "pddl_grounder", "execution_monitor")
LATCHED = QoSProfile(depth=500, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Probe:
    def __init__(self, context):
        self.node = rclpy.create_node("probe", context=context)
        self._clients = {}
        self.watched = None  # a process whose failure ends any wait
        self._executor = SingleThreadedExecutor(context=context)
        self._executor.add_node(self.node)

    def until(self, condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, "timed out"
            assert not self.watched or self.watched.poll() is None or condition(), "it has exited"
            self._executor.spin_once(timeout_sec=0.05)
        return value

    def spin_for(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def result(self, future):
        self.until(future.done, 60)
        return future.result()

    def listen(self, message_type, topic, qos=LATCHED):
        messages = []
        self.node.create_subscription(message_type, topic, messages.append, qos)
        return messages

    def call(self, service_type, name, **fields):
        if (client := self._clients.get(name)) is None:
            client = self._clients[name] = self.node.create_client(service_type, name)
            self.until(client.service_is_ready)
            self.spin_for(0.3)  # a server drops its reply if it has not found the client yet
        self.until(client.service_is_ready)
        return self.result(client.call_async(service_type.Request(**fields)))

    def nodes(self):
        names = self.node.get_node_names_and_namespaces()
        return {f"{namespace.rstrip('/')}/{name}" for name, namespace in names}

    def state(self, node):
        return self.call(GetState, f"{node}/get_state").current_state.label

    def change_state(self, node, label):
        transition = type(ChangeState.Request().transition)(label=label)
        return self.call(ChangeState, f"{node}/change_state", transition=transition).success

    def parameter(self, node, name):
        response = self.call(GetParameters, f"{node}/get_parameters", names=[name])
        return parameter_value_to_python(response.values[0])


@contextlib.contextmanager
def probe_on(domain):
    context = rclpy.Context()
    rclpy.init(
        args=[], context=context, domain_id=domain, signal_handler_options=SignalHandlerOptions.NO
    )
    probe = Probe(context)
    try:
        yield probe
    finally:
        for waitable in list(probe.node.waitables):
            # Or a dead server would stay in the next test's graph.
            if isinstance(waitable, ActionServer | ActionClient):
                waitable.destroy()
        probe.node.destroy_node()
        rclpy.shutdown(context=context)
