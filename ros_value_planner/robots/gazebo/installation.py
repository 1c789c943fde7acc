"""Finds a Gazebo installation, or installs one from conda-forge."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from ros_value_planner.errors import InputError, Place, UnsupportedError, ValuePlannerError

_SERVER_SCRIPT = Path(__file__).with_name("server.py")
# The environment variable in which a user can give Gazebo's prefix.
VARIABLE = "VALUE_PLANNER_GAZEBO"
# Where `value-planner install-gazebo` installs it by default.
OWN_PREFIX = Path(sys.prefix, "gazebo")
_PACKAGES = ("python=3.11", "gz-sim9", "gz-transport14-python", "gz-msgs11-python")
_INSTALLERS = ("micromamba", "mamba", "conda")
_SYSTEM_PYTHON = Path("/usr/bin/python3")
_ROS_TOOLS = "opt/gz_tools_vendor"
_PROBE_SECONDS = 60
_INSTALL_SECONDS = 3600
_HOW_TO_GET_IT = (
    "With micromamba or conda, `value-planner install-gazebo` installs it (3 GB). Or put the "
    f"`gz` of your own on the PATH, or set {VARIABLE} to the folder that holds its bin/"
)


def environment_for(prefix: Path) -> dict[str, str]:
    """Return the environment variables for Gazebo's processes.

    Unless the user has set otherwise, Gazebo uses only loopback, in a partition of its own.
    """
    defaults = {"GZ_IP": "127.0.0.1", "GZ_PARTITION": f"value_planner_{os.getpid()}"}
    ogre = prefix / "lib/OGRE-Next"
    if ogre.is_dir():  # Activating the conda environment would set this variable.
        defaults["OGRE2_RESOURCE_PATH"] = str(ogre)
    environment = defaults | dict(os.environ)
    environment["PATH"] = os.pathsep.join([str(prefix / "bin"), *os.get_exec_path()])
    if (prefix / "conda-meta").is_dir():
        # A conda environment has all its own libraries, and those of ROS would shadow them.
        for name in ("LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME"):
            environment.pop(name, None)
    return environment


def server_command(prefix: Path) -> list[str]:
    return [str(_python_for(prefix)), "-s", str(_SERVER_SCRIPT)]


def _python_for(prefix: Path) -> Path:
    """Return the Python that has this Gazebo's bindings.

    ROS installs Gazebo in folders of their own, which have no Python, and uses the system's.
    """
    own = prefix / "bin/python3"
    is_from_ros = (prefix / "bin/gz").exists() and not own.exists()
    return _SYSTEM_PYTHON if is_from_ros else own


def find_gazebo() -> Path:
    """Return the prefix of a Gazebo that has Python bindings, or raise UnsupportedError."""
    cause = "Gazebo Harmonic, Ionic or Jetty, with its Python bindings, was not found"
    for prefix in _candidate_prefixes():
        problem = _problem_with(prefix)
        if problem is None:
            return prefix
        cause += f"; in {prefix}, {problem}"
    raise UnsupportedError(Place("gazebo"), f"{cause}. {_HOW_TO_GET_IT}")


def _candidate_prefixes() -> Iterator[Path]:
    if chosen := os.environ.get(VARIABLE):
        yield Path(chosen)
        return
    if OWN_PREFIX.is_dir():
        yield OWN_PREFIX
    # A sourced ROS puts its own `gz` first, and that may lack the bindings that another one has.
    folders = [Path(folder).parent for folder in os.get_exec_path()]
    workspaces = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    folders += [Path(workspace, _ROS_TOOLS) for workspace in workspaces if workspace]
    yield from dict.fromkeys(each.resolve() for each in folders if (each / "bin/gz").exists())


def _problem_with(prefix: Path) -> str | None:
    """Return why the Gazebo in this prefix cannot be used, or None if it can.

    The test is to run the server without input. It then loads the bindings and ends.
    """
    try:
        probe = subprocess.run(
            server_command(prefix),
            input="",
            capture_output=True,
            text=True,
            env=environment_for(prefix),
            timeout=_PROBE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return f"{_python_for(prefix)} does not run"
    if probe.returncode == 0:
        return None
    error_lines = probe.stderr.strip().splitlines()
    return error_lines[-1] if error_lines else "it failed"


def install_gazebo(prefix: Path) -> None:
    """Install Gazebo in a new or empty folder. This does nothing if a working one is there."""
    if prefix.exists() and _problem_with(prefix) is None:
        return
    if prefix.is_file() or any(prefix.glob("*")):
        cause = "is not empty, and has no working Gazebo; give a new folder with --prefix"
        raise InputError(Place(str(prefix)), cause)
    installer = _find_installer()
    if installer is None:
        raise UnsupportedError(Place("install-gazebo"), "put micromamba or conda on the PATH")
    options = ["--quiet", "--yes", "--override-channels", "--channel", "conda-forge"]
    command = [installer, "create", *options, "--prefix", str(prefix), *_PACKAGES]
    try:
        subprocess.run(command, stdout=sys.stderr, check=True, timeout=_INSTALL_SECONDS)
    except subprocess.SubprocessError:
        raise ValuePlannerError(f"{installer} could not install Gazebo in {prefix}") from None
    if problem := _problem_with(prefix):
        raise ValuePlannerError(f"Gazebo is in {prefix}, but does not start: {problem}")


def _find_installer() -> str | None:
    for name in _INSTALLERS:
        if path := shutil.which(name):
            return path
    return os.environ.get("CONDA_EXE")
