"""The entry point of a node's process."""

import asyncio
import os
import sys
from typing import NoReturn

from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.errors import ExitCode
from ros_value_planner.processes import kill_descendants
from ros_value_planner.ros.host import host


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
