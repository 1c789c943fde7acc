"""The entry point of a node's process."""

import asyncio
import os
import sys
from typing import NoReturn

from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.errors import ExitCode
from ros_value_planner.processes import kill_descendants
from ros_value_planner.ros.core_node import host


def main(name: str) -> NoReturn:
    """Run the node of this name until it ends, and exit with its exit code."""
    # Two nodes use torch. Its idle threads would otherwise spin, and starve the other nodes.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # A message passes between two threads. By default, each may wait 5 ms for the interpreter lock.
    sys.setswitchinterval(0.0005)
    code = asyncio.new_event_loop().run_until_complete(
        host(name, NODES[name], sys.argv, ExitCode.DONE)
    )
    kill_descendants()
    sys.stdout.flush()
    os._exit(code)  # A normal exit would wait for any thread that is still running the model.


if __name__ == "__main__":
    main(sys.argv[1])
