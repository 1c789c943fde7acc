"""A plain rclpy node with which tests observe and call running nodes."""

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
    """A node that spins only while a test waits in one of its methods."""

    def __init__(self, context):
        self.node = rclpy.create_node("probe", context=context)
        self._clients = {}
        # If this is set to a process, every wait fails when that process exits.
        self.watched = None
        self._executor = SingleThreadedExecutor(context=context)
        self._executor.add_node(self.node)

    def until(self, condition, seconds=90):
        """Spin until the condition returns a true value, and return that value."""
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
        """Subscribe, and return the list to which the messages are appended."""
        messages = []
        self.node.create_subscription(message_type, topic, messages.append, qos)
        return messages

    def call(self, service_type, name, **fields):
        """Call a service, and return its response."""
        client = self._clients.get(name)
        if client is None:
            client = self.node.create_client(service_type, name)
            self._clients[name] = client
            self.until(client.service_is_ready)
            self.spin_for(0.3)  # A server drops its reply if it has not discovered the client.
        self.until(client.service_is_ready)
        return self.result(client.call_async(service_type.Request(**fields)))

    def nodes(self):
        names = self.node.get_node_names_and_namespaces()
        visible = ((name, namespace) for name, namespace in names if not name.startswith("_"))
        return {f"{namespace.rstrip('/')}/{name}" for name, namespace in visible}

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
    """Give a probe in this ROS domain, with a context of its own."""
    context = rclpy.Context()
    rclpy.init(
        args=[], context=context, domain_id=domain, signal_handler_options=SignalHandlerOptions.NO
    )
    probe = Probe(context)
    try:
        yield probe
    finally:
        for waitable in list(probe.node.waitables):
            # Otherwise, a dead server would stay in the next test's graph.
            if isinstance(waitable, ActionServer | ActionClient):
                waitable.destroy()
        probe.node.destroy_node()
        rclpy.shutdown(context=context)
