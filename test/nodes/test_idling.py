import asyncio

import pytest
import rclpy
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions

from ros_value_planner.messages.bus import until
from ros_value_planner.nodes.ros_bus import RosBus
from ros_value_planner.nodes.threads import Threads


@pytest.fixture
def nodes(domain_id):
    rclpy.init(args=[], domain_id=domain_id, signal_handler_options=SignalHandlerOptions.NO)
    simulated = [Parameter("use_sim_time", value=True)]
    nodes = [rclpy.create_node(name, parameter_overrides=simulated) for name in ("a", "b")]
    yield nodes
    for node in nodes:
        node.destroy_node()
    rclpy.shutdown()


def test_the_clock_and_heartbeats_are_heard_and_do_not_wake_the_executor(nodes):
    async def wakings():
        threads, looks = Threads(), []
        listener, robot = RosBus(nodes[0], "a", threads), RosBus(nodes[1], "b", Threads())
        get_nodes = threads.executor.get_nodes
        threads.executor.get_nodes = lambda: looks.append(1) or get_nodes()
        threads.start(nodes[0])
        beating = asyncio.create_task(robot.heartbeats.keep_beating())
        robot.set_clock_rate(1.0)
        try:
            assert await until(lambda: listener.now() and listener.is_silent("b", 0), 30)
            looks.clear()
            await listener.sleep(1.0)
            return len(looks)
        finally:
            beating.cancel()
            threads.stop(10)

    assert asyncio.run(wakings()) < 4
