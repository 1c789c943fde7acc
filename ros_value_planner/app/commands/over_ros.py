"""A run as five node processes, with this one as the narrator."""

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

from ros_value_planner.app.commands.keyboard import Keyboard
from ros_value_planner.app.commands.live_runs import announced
from ros_value_planner.app.node_processes import NodeProcesses
from ros_value_planner.app.settings import Settings
from ros_value_planner.app.wiring.cores import NodeSpec
from ros_value_planner.errors import ExitCode, ValuePlannerError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Accompanied, Core
from ros_value_planner.ros.core_node import CoreNode
from ros_value_planner.ros.host import host
from ros_value_planner.ros.isolation import loopback_environment, unused_domain
from ros_value_planner.tools.narrator import Narrator

_WATCH_SECONDS = 0.1
# Longer than any model takes to load, and than any of the monitor's own deadlines in a simulation.
_SILENCE_SECONDS = 900


def run_over_ros(
    settings: Mapping[str, Settings],
    narrator: Narrator,
    onlookers: Sequence[Core],
    domain: int | None,
    use_network: bool,
    note: Callable[[str], None],
) -> ExitCode:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="value-planner-")))
        if not use_network:
            domain = stack.enter_context(unused_domain()) if domain is None else domain
            os.environ.update(loopback_environment(domain))
            stack.enter_context(announced(domain))
        elif domain is not None:
            os.environ["ROS_DOMAIN_ID"] = str(domain)
        os.environ.pop("RCUTILS_CONSOLE_OUTPUT_FORMAT", None)  # the nodes' errors are read back
        os.environ["RCUTILS_COLORIZED_OUTPUT"] = "0"
        reach = "the network" if use_network else "loopback only"
        note(f"loading the nodes on ROS domain {os.environ.get('ROS_DOMAIN_ID', 0)}, {reach}")

        nodes = NodeProcesses(folder, narrator.note_fallback)
        stack.callback(nodes.stop)
        stack.callback(signal.signal, signal.SIGINT, signal.SIG_IGN)  # a second Ctrl-C can wait
        is_simulated = ports.ROBOT_BRIDGE not in settings
        for name, own in settings.items():
            parameters = own.model_dump(mode="json")
            if parameters.get("state_folder") == "":
                parameters["state_folder"] = str(folder)
            nodes.start(
                name, parameters | {"use_sim_time": is_simulated, "exit_on_bad_input": True}
            )
        core = Accompanied(narrator, Keyboard(note), *onlookers)
        patience = _SILENCE_SECONDS if is_simulated else math.inf
        return asyncio.run(_narrate(narrator, core, nodes, patience))


async def _narrate(
    narrator: Narrator, core: Core, nodes: NodeProcesses, patience: float
) -> ExitCode:
    watchers: list[asyncio.Task[ValuePlannerError]] = []

    def watch(node: CoreNode) -> None:
        watchers.append(asyncio.create_task(_first_failure(narrator, nodes, patience)))
        watchers[0].add_done_callback(lambda _: node.end(ExitCode.NOT_ACHIEVED))

    spec = NodeSpec(Settings, lambda _: core)
    code = await host("narrator", spec, [], ExitCode.INTERRUPTED, watch)
    if watchers[0].done():
        raise watchers[0].result()
    return code


async def _first_failure(
    narrator: Narrator, nodes: NodeProcesses, patience: float
) -> ValuePlannerError:
    progress: Any = None
    progressed_at = time.monotonic()
    while (failure := nodes.failure()) is None:
        if narrator.log.seconds != progress or narrator.is_held:
            progress, progressed_at = narrator.log.seconds, time.monotonic()
        elif time.monotonic() - progressed_at > patience:
            return ValuePlannerError(f"nothing was heard from the nodes for {patience:g} s")
        await asyncio.sleep(_WATCH_SECONDS)
    return failure
