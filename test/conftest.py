import os
from pathlib import Path

import pytest
from hypothesis import settings
from support.worlds import KNOWLEDGE

from ros_value_planner.nodes.isolation import loopback_environment, unused_domain
from ros_value_planner.world.homes.loading import load_home

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="the folder that holds the public data sets")


@pytest.fixture(scope="session", autouse=True)
def _ros_stays_on_loopback(tmp_path_factory):
    os.environ["ROS_HOME"] = str(tmp_path_factory.mktemp("ros_home"))
    with unused_domain() as domain:
        os.environ.update(loopback_environment(domain))
        yield


@pytest.fixture
def domain_id():
    with unused_domain() as domain:
        yield domain


@pytest.fixture(scope="session")
def five_rooms():
    return load_home("five_rooms", KNOWLEDGE).state
