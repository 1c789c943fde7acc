"""A node as a process."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

import rclpy
from rclpy.signals import SignalHandlerOptions

from ros_value_planner.errors import ExitCode
from ros_value_planner.memory.storage import close_databases
from ros_value_planner.nodes.core_node import CoreNode
from ros_value_planner.nodes.threads import Threads
from ros_value_planner.wiring.cores import NODES, NodeSpec
from ros_value_planner.wiring.processes import kill_descendants

_EXECUTOR_STOP_SECONDS = 0.5


async def host(
    name: str,
    spec: NodeSpec,
    arguments: Sequence[str],
    on_signal: ExitCode,
    on_start: Callable[[CoreNode], None] = lambda _: None,
) -> ExitCode:
    """Run a node in this process until it ends or a signal comes."""
    rclpy.init(args=list(arguments), signal_handler_options=SignalHandlerOptions.NO)
    threads = Threads()
    node = CoreNode(name, spec, threads)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        threads.loop.add_signal_handler(number, node.end, on_signal)
    on_start(node)
    code = await node.live()
    if threads.stop(_EXECUTOR_STOP_SECONDS):
        node.destroy_node()
        rclpy.shutdown()
        close_databases()
    return code


def main(name: str) -> NoReturn:
    # Two nodes use torch. Its idle threads would otherwise spin, and starve the others.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # A message passes between two threads, and each would else wait up to 5 ms for its turn.
    sys.setswitchinterval(0.0005)
    code = asyncio.new_event_loop().run_until_complete(
        host(name, NODES[name], sys.argv, ExitCode.DONE)
    )
    kill_descendants()
    sys.stdout.flush()
    os._exit(code)  # a normal exit would wait for a thread that is still in the model


if __name__ == "__main__":
    main(sys.argv[1])
