"""Running each node as its own process, over ROS. This process is the narrator."""

import asyncio
import contextlib
import math
import os
import signal
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ros_value_planner.app.commands.connection import announce_run
from ros_value_planner.app.commands.keyboard import KeyboardAnswers
from ros_value_planner.app.node_processes import NodeProcesses
from ros_value_planner.app.settings import Settings
from ros_value_planner.app.wiring.cores import NodeSpec
from ros_value_planner.errors import ExitCode, ValuePlannerError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Core, CoreGroup
from ros_value_planner.ros.core_node import CoreNode, host
from ros_value_planner.ros.isolation import loopback_environment, unused_domain
from ros_value_planner.tools.narrator import Narrator

_WATCH_SECONDS = 0.1
# This is longer than any model takes to load, and than any deadline of the monitor in a simulation.
_SILENCE_SECONDS = 900


def run_over_ros(
    settings: Mapping[str, Settings],
    narrator: Narrator,
    *,
    extra_cores: Sequence[Core],
    domain: int | None,
    use_network: bool,
    use_sim_time: bool,
    note: Callable[[str], None],
) -> ExitCode:
    """Start a process for each node in `settings`, and narrate until the run ends.

    `extra_cores` run in this process. Without `use_network`, the nodes use only the loopback
    interface. Raise ValuePlannerError if a node stops and cannot be restarted.
    """
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="value-planner-")))
        if not use_network:
            domain = stack.enter_context(unused_domain()) if domain is None else domain
            os.environ.update(loopback_environment(domain))
            stack.enter_context(announce_run(domain))
        elif domain is not None:
            os.environ["ROS_DOMAIN_ID"] = str(domain)
        # The nodes' errors are parsed from their logs, so those must have the default format.
        os.environ.pop("RCUTILS_CONSOLE_OUTPUT_FORMAT", None)
        os.environ["RCUTILS_COLORIZED_OUTPUT"] = "0"
        reach = "the network" if use_network else "loopback only"
        note(f"loading the nodes on ROS domain {os.environ.get('ROS_DOMAIN_ID', 0)}, {reach}")

        nodes = NodeProcesses(folder, narrator.note_fallback)
        stack.callback(nodes.stop)
        # A second Ctrl-C is ignored while the nodes are being stopped.
        stack.callback(signal.signal, signal.SIGINT, signal.SIG_IGN)
        is_simulated = ports.ROBOT_BRIDGE not in settings
        for name, node_settings in settings.items():
            parameters = node_settings.model_dump(mode="json")
            if parameters.get("state_folder") == "":
                parameters["state_folder"] = str(folder)
            parameters["use_sim_time"] = use_sim_time
            parameters["exit_on_bad_input"] = True
            nodes.start(name, parameters)
        core = CoreGroup(narrator, KeyboardAnswers(note), *extra_cores)
        max_silence = _SILENCE_SECONDS if is_simulated else math.inf
        return asyncio.run(_narrate(narrator, core, nodes, max_silence))


async def _narrate(
    narrator: Narrator, core: Core, nodes: NodeProcesses, max_silence: float
) -> ExitCode:
    watchers: list[asyncio.Task[ValuePlannerError]] = []

    def watch(node: CoreNode) -> None:
        watchers.append(asyncio.create_task(_wait_for_failure(narrator, nodes, max_silence)))
        watchers[0].add_done_callback(lambda _: node.end(ExitCode.NOT_ACHIEVED))

    spec = NodeSpec(Settings, lambda _: core)
    code = await host("narrator", spec, [], ExitCode.INTERRUPTED, watch)
    if watchers[0].done():
        raise watchers[0].result()
    return code


async def _wait_for_failure(
    narrator: Narrator, nodes: NodeProcesses, max_silence: float
) -> ValuePlannerError:
    """Wait until a node fails or the run makes no progress for too long, and return the error."""
    progress: Any = None
    progressed_at = time.monotonic()
    while (failure := nodes.failure()) is None:
        if narrator.log.seconds != progress or narrator.is_held:
            progress = narrator.log.seconds
            progressed_at = time.monotonic()
        elif time.monotonic() - progressed_at > max_silence:
            return ValuePlannerError(f"nothing was heard from the nodes for {max_silence:g} s")
        await asyncio.sleep(_WATCH_SECONDS)
    return failure
