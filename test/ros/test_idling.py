"""Tests that an idle node uses little CPU time."""

import asyncio
from unittest.mock import MagicMock, Mock

import pytest
import rclpy
from rclpy.duration import Duration
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import Int32

from ros_value_planner.app.wiring.in_process import run_simulated
from ros_value_planner.messages.bus import until
from ros_value_planner.ros.clock import RobotClock
from ros_value_planner.ros.polling import PolledSubscriptions
from ros_value_planner.ros.ros_bus import RosBus
from ros_value_planner.ros.threads import Threads


@pytest.fixture
def nodes(domain_id):
    rclpy.init(args=[], domain_id=domain_id, signal_handler_options=SignalHandlerOptions.NO)
    simulated = [Parameter("use_sim_time", value=True)]
    nodes = [rclpy.create_node(name, parameter_overrides=simulated) for name in ("a", "b")]
    yield nodes
    for node in nodes:
        node.destroy_node()
    rclpy.shutdown()


def test_one_poll_takes_every_message_that_has_arrived(nodes):
    polled = PolledSubscriptions(nodes[0])
    heard = []
    polled.subscribe(Int32, "burst", lambda message: heard.append(message.data), 200)
    publisher = nodes[1].create_publisher(Int32, "burst", 200)
    assert asyncio.run(until(publisher.get_subscription_count, 30))
    for number in range(200):
        publisher.publish(Int32(data=number))
    assert publisher.wait_for_all_acked(Duration(seconds=30))
    polled.poll()
    polled.close()
    assert heard == list(range(200))


def test_the_clock_and_heartbeats_are_heard_and_do_not_wake_the_executor(nodes):
    async def count_wakeups():
        threads = Threads()
        listener = RosBus(nodes[0], "a", threads)
        robot = RosBus(nodes[1], "b", Threads())
        # The executor calls this each time that it wakes.
        get_nodes = Mock(wraps=threads.executor.get_nodes)
        threads.executor.get_nodes = get_nodes
        threads.start(nodes[0])
        beating = asyncio.create_task(robot.heartbeats.keep_beating())
        robot.set_clock_rate(1.0)
        try:
            assert await until(lambda: listener.now() and listener.is_silent("b", 0), 30)
            get_nodes.reset_mock()
            await listener.sleep(1.0)
            return get_nodes.call_count
        finally:
            beating.cancel()
            threads.stop(10)

    assert asyncio.run(count_wakeups()) < 4


@pytest.mark.parametrize(("is_simulated", "most"), [(True, 1500), (False, 610)])
def test_a_long_sleep_seldom_reads_the_clock(monkeypatch, is_simulated, most):
    async def overslept():
        await clock.sleep(600)
        return loop_time() - 600

    def loop_time():
        return round(asyncio.get_running_loop().time(), 6)

    node = MagicMock()
    node.get_clock().ros_time_is_active = is_simulated
    clock = RobotClock(node, Mock())
    monkeypatch.setattr(clock, "now", Mock(wraps=loop_time))
    assert run_simulated(overslept()) == pytest.approx(0, abs=1e-3)
    assert clock.now.call_count < most
