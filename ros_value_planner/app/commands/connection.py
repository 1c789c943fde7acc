"""Finding running nodes, and connecting to them.

`value-planner run` uses a ROS domain of its own. It announces that domain by locking a file, so
that commands such as `pause` can find it.
"""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from typing import Any

from ros_value_planner.app.commands.output import Output
from ros_value_planner.errors import InputError, Place, ValuePlannerError
from ros_value_planner.files import own_folder
from ros_value_planner.files.private import make_private_folder, open_private
from ros_value_planner.messages.bus import PeerLostError
from ros_value_planner.ros.isolation import loopback_environment


@contextlib.contextmanager
def announce_run(domain: int) -> Iterator[None]:
    """Hold the lock that shows a run on this domain. It is released however the process ends."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):  # The run can still be reached with --domain-id.
            make_private_folder(own_folder() / "runs")
            file = stack.enter_context(open_private(own_folder() / "runs" / str(domain), "w"))
            fcntl.flock(file, fcntl.LOCK_SH)
        yield


def announced_domains() -> list[int]:
    """Return the ROS domains of this user's runs that are still going on."""
    domains = []
    for path in own_folder().glob("runs/*"):
        with contextlib.suppress(OSError, ValueError), path.open() as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                domains.append(int(path.name))
    return sorted(domains)


def join_domain(namespace: str, domain: int | None, output: Output) -> int | None:
    """Set the environment for the ROS domain that is meant, and return that domain.

    If no domain and no namespace is given, the domain of this user's `run` is meant. Raise
    InputError if there are several such runs.
    """
    runs = announced_domains()
    from_environment = os.environ.get("ROS_DOMAIN_ID", "")
    if domain is None and from_environment.isdigit():
        domain = int(from_environment)
    elif domain is None and namespace == "/" and runs:
        if len(runs) > 1:
            cause = f"there are runs on domains {', '.join(map(str, runs))}; choose one"
            raise InputError(Place("--domain-id"), cause)
        (domain,) = runs
    if domain is not None and domain in runs:
        os.environ.update(loopback_environment(domain))
        output.note(f"the run on ROS domain {domain}")
    elif domain is not None:
        os.environ["ROS_DOMAIN_ID"] = str(domain)
    return domain


@contextlib.contextmanager
def client_node(namespace: str, domain: int | None, output: Output) -> Iterator[Any]:
    """Yield a ROS node that can call the monitor. Raise ValuePlannerError if none answers."""
    domain = join_domain(namespace, domain, output)
    from ros_value_planner.ros.command_clients import temporary_node

    try:
        with temporary_node(namespace) as node:
            yield node
    except PeerLostError as error:
        others = [run for run in announced_domains() if run != domain]
        hint = f"; for the run that is going on, add --domain-id {others[0]}" if others else ""
        cause = f"no monitor is running on ROS domain {domain or 0}: {error}{hint}"
        raise ValuePlannerError(cause) from None
