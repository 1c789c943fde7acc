"""Tests passing work from the event loop to the executor."""

import asyncio

import rclpy
from rclpy.signals import SignalHandlerOptions

from ros_value_planner.ros.threads import Threads


def test_a_task_that_outlives_the_executor_is_cancelled_and_does_not_wait_for_it(domain_id):
    async def ask_before_and_after_the_stop(node):
        async def ask_executor():
            return threads.on_executor(node.get_name)

        threads = Threads()
        threads.start(node)
        before = await ask_executor()
        assert threads.stop(10)
        after = asyncio.create_task(ask_executor())
        await asyncio.wait([after])
        return before, after.cancelled()

    rclpy.init(args=[], domain_id=domain_id, signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("host")
    try:
        assert asyncio.run(ask_before_and_after_the_stop(node)) == ("host", True)
    finally:
        node.destroy_node()
        rclpy.shutdown()
