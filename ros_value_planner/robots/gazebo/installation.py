"""Finding Gazebo, and installing it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from ros_value_planner.errors import InputError, Place, UnsupportedError, ValuePlannerError

SERVER = Path(__file__).with_name("server.py")
VARIABLE = "VALUE_PLANNER_GAZEBO"
OWN_PREFIX = Path(sys.prefix, "gazebo")
_PACKAGES = "python=3.11", "gz-sim9", "gz-transport14-python", "gz-msgs11-python"
_INSTALLERS = "micromamba", "mamba", "conda"
_PROBE_SECONDS, _INSTALL_SECONDS = 60, 3600
_HOW_TO_GET_IT = (
    "With micromamba or conda, `value-planner install-gazebo` installs it (3 GB). Or put the "
    f"`gz` of your own on the PATH, or set {VARIABLE} to the folder that holds its bin/"
)


def environment_for(prefix: Path) -> dict[str, str]:
    """Gazebo stays on loopback, and apart from other runs, unless the user has said otherwise."""
    defaults = {"GZ_IP": "127.0.0.1", "GZ_PARTITION": f"value_planner_{os.getpid()}"}
    if (ogre := prefix / "lib/OGRE-Next").is_dir():  # what activating a conda environment sets
        defaults["OGRE2_RESOURCE_PATH"] = str(ogre)
    environment = defaults | dict(os.environ)
    environment["PATH"] = os.pathsep.join([str(prefix / "bin"), *os.get_exec_path()])
    if (prefix / "conda-meta").is_dir():  # it has all its own libraries, which ROS's would shadow
        for name in ("LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME"):
            environment.pop(name, None)
    return environment


def server_command(prefix: Path) -> list[str]:
    return [str(prefix / "bin/python3"), "-s", str(SERVER)]


def find_gazebo() -> Path:
    """The prefix of a Gazebo whose Python has the bindings."""
    faults = []
    for prefix in _candidates():
        if (fault := _fault_in(prefix)) is None:
            return prefix
        faults.append(f"; in {prefix}, {fault}")
    cause = f"Gazebo Ionic or Harmonic, with its Python bindings, was not found{''.join(faults)}"
    raise UnsupportedError(Place("gazebo"), f"{cause}. {_HOW_TO_GET_IT}")


def _candidates() -> Iterator[Path]:
    if chosen := os.environ.get(VARIABLE):
        yield Path(chosen)
        return
    if OWN_PREFIX.is_dir():
        yield OWN_PREFIX
    if command := shutil.which("gz"):
        yield Path(command).parents[1]


def _fault_in(prefix: Path) -> str | None:
    """With no input, the server loads the bindings and ends."""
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
        return "bin/python3 does not run"
    return (probe.stderr.strip().splitlines() or ["it failed"])[-1] if probe.returncode else None


def install_gazebo(prefix: Path) -> None:
    if prefix.exists() and _fault_in(prefix) is None:
        return
    if prefix.is_file() or any(prefix.glob("*")):
        cause = "is taken, and has no Gazebo that starts; give a new folder with --prefix"
        raise InputError(Place(str(prefix)), cause)
    installer = next(filter(None, map(shutil.which, _INSTALLERS)), os.environ.get("CONDA_EXE"))
    if installer is None:
        raise UnsupportedError(Place("install-gazebo"), "put micromamba or conda on the PATH")
    options = "--quiet", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"
    try:
        command = [installer, "create", *options, str(prefix), *_PACKAGES]
        subprocess.run(command, stdout=sys.stderr, check=True, timeout=_INSTALL_SECONDS)
    except subprocess.SubprocessError:
        raise ValuePlannerError(f"{installer} could not install Gazebo in {prefix}") from None
    if fault := _fault_in(prefix):
        raise ValuePlannerError(f"Gazebo is in {prefix}, but does not start: {fault}")
