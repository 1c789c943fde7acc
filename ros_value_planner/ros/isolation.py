"""Keeps a run's DDS traffic on this machine, and apart from other runs."""

import contextlib
import socket
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from ros_value_planner.errors import ValuePlannerError

# Above 101, a domain's ports are in Linux's ephemeral range. Low numbers are left for people.
_DOMAINS = range(101, 20, -1)
# Each participant has its own port. All are checked, because the first participant may have left.
_PARTICIPANTS = 120
_LOOPBACK = "127.0.0.1"
# Before Kilted, Fast DDS reads its profile from a variable with another name.
_RCLPY_OF_KILTED = 9


def loopback_environment(domain: int) -> dict[str, str]:
    """Return the environment variables that keep ROS on this domain and on 127.0.0.1."""
    # The wheels of Jazzy do not set ROS_DISTRO, so the release is told by the version of rclpy.
    is_before_kilted = int(version("rclpy").partition(".")[0]) < _RCLPY_OF_KILTED
    product = "FASTRTPS" if is_before_kilted else "FASTDDS"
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
                        probe.bind((_LOOPBACK, _discovery_port(domain, participant)))
            except OSError:
                continue
            yield domain
            return
    raise ValuePlannerError("no ROS domain is free; choose one with --domain-id")


def _discovery_port(domain: int, participant: int) -> int:
    """Return a participant's unicast discovery port, by the default mapping of RTPS."""
    return 7410 + 250 * domain + 2 * participant
