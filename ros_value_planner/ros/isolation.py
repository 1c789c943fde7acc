"""Keeping a run's DDS traffic on this machine, and apart from other runs."""

import contextlib
import os
import socket
from collections.abc import Iterator
from pathlib import Path

from ros_value_planner.errors import ValuePlannerError

# Above 101, a domain's ports fall among Linux's ephemeral ones. People pick low numbers.
_DOMAINS = range(101, 20, -1)
# Each has a port of its own, and the first may have left.
_PARTICIPANTS = 120
_LOOPBACK = "127.0.0.1"


def loopback_environment(domain: int) -> dict[str, str]:
    product = "FASTRTPS" if os.environ.get("ROS_DISTRO") == "jazzy" else "FASTDDS"
    return {
        "ROS_DOMAIN_ID": str(domain),
        "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
        "ROS_STATIC_PEERS": "",
        "ROS_DISCOVERY_SERVER": "",
        f"{product}_DEFAULT_PROFILES_FILE": str(Path(__file__).with_name("loopback.xml")),
    }


@contextlib.contextmanager
def unused_domain() -> Iterator[int]:
    """Claim a ROS domain that nothing on this machine uses. The claim ends with the process."""
    for domain in _DOMAINS:
        with socket.socket(socket.AF_UNIX) as claim:
            try:
                claim.bind(f"\0ros_value_planner/domain/{domain}")
                for participant in range(_PARTICIPANTS):
                    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
                        probe.bind((_LOOPBACK, 7410 + 250 * domain + 2 * participant))
            except OSError:
                continue
            yield domain
            return
    raise ValuePlannerError("no ROS domain is free; choose one with --domain-id")
