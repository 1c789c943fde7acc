import contextlib
import os
import sys

import pytest
from support.commands import started
from support.probe import probe_on


@pytest.fixture
def probe(domain_id):
    with probe_on(domain_id) as probe:
        yield probe


@pytest.fixture
def start(domain_id, tmp_path):
    with contextlib.ExitStack() as stack:

        def start(name, **parameters):
            flags = [part for k, v in parameters.items() for part in ("-p", f"{k}:={v}")]
            command = [sys.executable, "-m", "ros_value_planner.nodes.main", name, "--ros-args"]
            environment = os.environ | {"ROS_DOMAIN_ID": str(domain_id)}
            return stack.enter_context(
                started([*command, *flags], tmp_path / name, env=environment)
            )

        yield start
