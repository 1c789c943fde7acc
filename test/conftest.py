import contextlib
import gc
import os
import sys
import time
from pathlib import Path

import pytest
from hypothesis import settings
from support.commands import started
from support.probe import probe_on
from support.worlds import KNOWLEDGE

from ros_value_planner.ros.isolation import loopback_environment, unused_domain
from ros_value_planner.world.homes.loading import load_home

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="the folder that holds the public data sets")
    parser.addoption("--graphs", type=int, default=1, help="how many VirtualHome graphs to run in")


@pytest.fixture(scope="session", autouse=True)
def _ros_stays_on_loopback(tmp_path_factory):
    os.environ["ROS_HOME"] = str(tmp_path_factory.mktemp("ros_home"))
    with unused_domain() as domain:
        os.environ.update(loopback_environment(domain))
        yield


@pytest.fixture(scope="session", autouse=True)
def _it_is_late_morning():
    """Choose the time zone so that nobody is asleep for a robot on the system clock."""
    os.environ["TZ"] = f"LOCAL{time.gmtime().tm_hour - 10:+d}"
    time.tzset()


@pytest.fixture
def domain_id():
    gc.collect()  # an earlier probe holds its domain until then
    with unused_domain() as domain:
        yield domain


@pytest.fixture
def probe(domain_id):
    with probe_on(domain_id) as probe:
        yield probe


@pytest.fixture
def start(domain_id, tmp_path):
    with contextlib.ExitStack() as stack:

        def start(name, namespace="", wrapper=(), node_name="", **parameters):
            flags = [part for k, v in parameters.items() for part in ("-p", f"{k}:={v}")]
            flags += ["-r", f"__ns:=/{namespace}"] * bool(namespace)
            flags += ["-r", f"__node:={node_name}"] * bool(node_name)
            command = [sys.executable, "-m", "ros_value_planner.app.node_main", name, "--ros-args"]
            environment = os.environ | {"ROS_DOMAIN_ID": str(domain_id)}
            return stack.enter_context(
                started(
                    [*wrapper, *command, *flags], tmp_path / (namespace + name), env=environment
                )
            )

        yield start


@pytest.fixture(scope="session")
def five_rooms():
    return load_home("five_rooms", KNOWLEDGE).state
