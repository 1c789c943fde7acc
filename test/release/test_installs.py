"""Each way to install, from the last commit, runs the main job from outside the checkout."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support.commands import succeeded
from support.guide import copy_files
from support.worlds import TEST_MODEL

CHECKOUT = Path(__file__).parents[2]
COLCON = (
    "colcon-core colcon-cmake colcon-ros colcon-bash colcon-recursive-crawl colcon-library-path"
)
MAIN_JOB = f"value-planner run --json --model {TEST_MODEL} --minutes 8 > result.json"

pytestmark = pytest.mark.timeout(1800)


@pytest.fixture
def shell(tmp_path):
    """Runs a script as a new user would: beside a fresh clone, in a new environment with torch."""
    # The ROS wheels' start-up hook set these for this environment; another must set its own.
    inherited = ("_ROS_WHEELS_BOOTSTRAP_COMPLETE", "LD_LIBRARY_PATH", "PYTHONPATH")
    environment = {name: value for name, value in os.environ.items() if name not in inherited}
    lock = str(CHECKOUT / "requirements" / "lock.txt")
    environment |= {"PIP_CONSTRAINT": lock, "PIP_BUILD_CONSTRAINT": lock, "PIP_QUIET": "1"}

    def shell(script):
        subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment, check=True)

    shell(f"""
        git clone --quiet '{CHECKOUT}' src/ros_value_planner
        '{sys.executable}' -m venv venv
        venv/bin/pip install torch==2.13.0
    """)
    return shell


def assert_main_job_ran(folder, prefix):
    result = json.loads((folder / "result.json").read_text())
    assert (result["objects"], result["model"]["name"]) == (94, TEST_MODEL)
    assert len(succeeded(result)) >= 8
    for file in ("launch/simulation.launch.xml", "config/personas/carer.yaml", "msg/Scene.msg"):
        assert (prefix / "share/ros_value_planner" / file).is_file()
    assert os.access(prefix / "lib/ros_value_planner/scene_graph", os.X_OK)


@pytest.mark.parametrize(
    "install",
    [
        "pip wheel --no-deps --wheel-dir dist src/ros_value_planner; pip install dist/*.whl",
        'pip install "git+file://$PWD/src/ros_value_planner"',
    ],
    ids=["wheel", "git"],
)
def test_pip(shell, tmp_path, install):
    shell(f"source venv/bin/activate; {install}; deactivate; rm -rf src; venv/bin/{MAIN_JOB}")
    assert_main_job_ran(tmp_path, tmp_path / "venv")
    imported = "from tf2_msgs.msg import TFMessage"
    shell(f"venv/bin/python -c '{imported}; TFMessage.__import_type_support__()'")


def test_pddl_is_executed_in_an_install_with_no_torch(shell, tmp_path):
    copy_files(tmp_path)
    shell(f"""
        '{sys.executable}' -m venv small
        cd src/ros_value_planner
        ../../small/bin/pip install -r requirements/core.txt -r requirements/ros-wheels.txt
        ../../small/bin/pip install --no-deps .
        cd ../..
        small/bin/python -c 'import importlib.util as u; assert u.find_spec("torch") is None'
        small/bin/value-planner execute warehouse.pddl order.pddl --json > result.json
    """)
    assert json.loads((tmp_path / "result.json").read_text())["goal_reached"]


def test_every_library_has_a_wheel_for_arm(shell, tmp_path):
    shell("""
        venv/bin/pip install uv
        venv/bin/uv pip compile --quiet --only-binary :all: --python-version 3.12 \\
            --python-platform aarch64-manylinux_2_39 \\
            src/ros_value_planner/requirements/python.txt > arm.txt
    """)
    resolved = (tmp_path / "arm.txt").read_text()
    assert ("torch==" in resolved, "up-fast-downward" in resolved) == (True, False)


def test_colcon(shell, tmp_path):
    """The wheels stand in for an installed ROS here: colcon builds against them as an underlay."""
    build = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["build-system"]["requires"]
    (tmp_path / "underlay.txt").write_text("\n".join(build))
    shell(f"""
        source venv/bin/activate
        pip install -r underlay.txt -r src/ros_value_planner/requirements/ros-wheels.txt
        unset PIP_CONSTRAINT
        pip install {COLCON} colcon-package-selection
        export AMENT_PREFIX_PATH=$VIRTUAL_ENV CMAKE_PREFIX_PATH=$VIRTUAL_ENV

        pip install -r src/ros_value_planner/requirements/python.txt 'setuptools<80'
        touch venv/COLCON_IGNORE
        python -m colcon build --packages-select ros_value_planner
        rm -rf src build
        source install/setup.bash
        {MAIN_JOB}
    """)
    assert_main_job_ran(tmp_path, tmp_path / "install/ros_value_planner")


def test_the_nodes_on_jazzy(shell, tmp_path):
    lock = (CHECKOUT / "requirements" / "lock.txt").read_text().splitlines()
    (tmp_path / "lock.txt").write_text("\n".join(pin for pin in lock if not pin.startswith("ros-")))
    shell(f"""
        source venv/bin/activate
        export PIP_CONSTRAINT=$PWD/lock.txt PIP_BUILD_CONSTRAINT=$PWD/lock.txt
        cd src/ros_value_planner
        pip install -r test/release/jazzy.txt -r requirements/python.txt -r requirements/develop.txt
        pip install --no-build-isolation --no-deps --editable .
        pip freeze | grep '^ros-rclpy==7'
        pytest -n 2 --basetemp '{tmp_path}/tests' test/ros test/app/test_run_over_ros.py
    """)
