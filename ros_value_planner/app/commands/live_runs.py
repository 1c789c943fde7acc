"""How `pause` and the like find a `run`, which keeps to a ROS domain of its own."""

import contextlib
import fcntl
from collections.abc import Iterator

from ros_value_planner.files import own_folder
from ros_value_planner.files.private import make_private_folder, open_private


@contextlib.contextmanager
def announced(domain: int) -> Iterator[None]:
    """By a lock, which ends with the process however that ends."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):  # the run can still be reached with --domain-id
            make_private_folder(own_folder() / "runs")
            file = stack.enter_context(open_private(own_folder() / "runs" / str(domain), "w"))
            fcntl.flock(file, fcntl.LOCK_SH)
        yield


def live_domains() -> list[int]:
    domains = []
    for path in own_folder().glob("runs/*"):
        with contextlib.suppress(OSError, ValueError), path.open() as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                domains.append(int(path.name))
    return sorted(domains)
