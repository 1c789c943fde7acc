"""The pip build. It runs rosidl through CMake and ships the result inside the Python package."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

PACKAGE = "ros_value_planner"
INTERFACE_FOLDERS = ("msg", "srv", "action")
TF = "tf2_msgs"
GENERATED = [*(f"{PACKAGE}.{folder}" for folder in INTERFACE_FOLDERS), "*._native*"]
UNWANTED = shutil.ignore_patterns("*.c", "__pycache__")


def generate_interfaces(source: str, scratch: Path) -> Path:
    """Build the messages, services and actions, and return the prefix they were installed in."""
    import ament_package

    # pip's isolated build environment is not sys.prefix; find it from a package that is in it.
    ros_prefix = Path(ament_package.__file__).parents[4]
    build, install = scratch / "build", scratch / "install"
    definitions = {
        "INTERFACES_ONLY": "ON",
        "BUILD_TESTING": "OFF",
        "CMAKE_PREFIX_PATH": ros_prefix,
        "CMAKE_INSTALL_PREFIX": install,
        "CMAKE_INSTALL_RPATH": "$ORIGIN;$ORIGIN/_native",
        "PYTHON_INSTALL_DIR": "python",
        "Python3_EXECUTABLE": sys.executable,
    }
    configure = [
        f"-S{source}",
        f"-B{build}",
        "-GNinja",
        *(f"-D{k}={v}" for k, v in definitions.items()),
    ]
    for arguments in (configure, ["--build", str(build), "--target", "install/strip"]):
        environment = os.environ | {"AMENT_PREFIX_PATH": str(ros_prefix)}
        subprocess.run(["cmake", *arguments], env=environment, check=True)
    return install


def add_tf_message(folder: Path, scratch: Path) -> None:
    install = generate_interfaces(f"wheel_support/{TF}", scratch)
    shutil.copytree(install / "python" / TF, folder, ignore=UNWANTED)
    for library in install.glob("lib/*.so"):
        shutil.copy(library, folder)


class BuildInterfaces(build_ext):
    def run(self) -> None:
        package = Path(PACKAGE) if self.editable_mode else Path(self.build_lib, PACKAGE)
        for folder in (*INTERFACE_FOLDERS, "_native"):
            shutil.rmtree(package / folder, ignore_errors=True)
        (package / "_native").mkdir(parents=True)
        with tempfile.TemporaryDirectory() as scratch:
            install = generate_interfaces(".", Path(scratch, PACKAGE))
            generated = install / "python" / PACKAGE
            for library in install.glob("lib/*.so"):
                shutil.copy(library, package / "_native")
            for module in generated.glob("*.so"):
                shutil.copy(module, package)
            for folder in INTERFACE_FOLDERS:
                shutil.copytree(generated / folder, package / folder, ignore=UNWANTED)
                init = package / folder / "__init__.py"
                init.write_text(f"import {PACKAGE}._type_support\n{init.read_text()}")
            add_tf_message(package / "_native" / TF, Path(scratch, TF))

    # The extension below is a marker and has no output of its own.
    def get_outputs(self) -> list[str]:
        return []

    def get_output_mapping(self) -> dict[str, str]:
        return {}


class DistributionWithData(Distribution):
    def has_data(self) -> bool:
        """Editable installs copy `data_files` only when this method exists."""
        return True


def shared(*folders: str) -> list[tuple[str, list[str]]]:
    files = (path for folder in folders for path in sorted(Path(folder).rglob("*.*")))
    return [(f"share/{PACKAGE}/{path.parent}", [str(path)]) for path in files]


setup(
    packages=[*find_packages(include=[PACKAGE, f"{PACKAGE}.*"], exclude=GENERATED), TF],
    package_dir={TF: f"wheel_support/python/{TF}"},
    distclass=DistributionWithData,
    ext_modules=[Extension(f"{PACKAGE}._interfaces", [])],  # marks the wheel as platform-specific
    cmdclass={"build_ext": BuildInterfaces},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
        (f"lib/{PACKAGE}", sorted(map(str, Path("scripts").iterdir()))),
        *shared("config", "launch", *INTERFACE_FOLDERS),
    ],
)
