"""Runs one node in this process."""

import signal
from collections.abc import Callable, Sequence

import rclpy
from rclpy.signals import SignalHandlerOptions

from ros_value_planner.errors import ExitCode
from ros_value_planner.ros.core_node import CoreFactory, CoreNode
from ros_value_planner.ros.threads import Threads
from ros_value_planner.storage.database import close_databases

_EXECUTOR_STOP_SECONDS = 0.5


async def host(
    name: str,
    factory: CoreFactory,
    arguments: Sequence[str],
    on_signal: ExitCode,
    on_start: Callable[[CoreNode], None] = lambda _: None,
) -> ExitCode:
    """Run a node until it ends, and return its exit code. A signal ends it with `on_signal`."""
    rclpy.init(args=list(arguments), signal_handler_options=SignalHandlerOptions.NO)
    threads = Threads()
    node = CoreNode(name, factory, threads)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        threads.loop.add_signal_handler(number, node.end, on_signal)
    on_start(node)
    code = await node.run_until_ended()
    if threads.stop(_EXECUTOR_STOP_SECONDS):
        node.destroy_node()
        rclpy.shutdown()
        close_databases()
    return code
