"""value-planner bench: the command line of the benchmarks, which are a separate package."""

import importlib
import importlib.util
import os
import sys
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

import ros_value_planner
from ros_value_planner.app.commands.models import ModelOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.app.settings import DEFAULT_MODEL
from ros_value_planner.errors import Place, UnsupportedError

_PACKAGE = "ros_value_planner_benchmarks"
# The benchmarks need these, and the robot does not.
_DEPENDENCIES = ("matplotlib", "plado")
# The folder that the running product is in: a checkout, or a folder of installed packages.
_PRODUCT_ROOT = Path(ros_value_planner.__file__).resolve().parents[1]


class Benchmark(StrEnum):
    """The names of the benchmarks. Their table is in ros_value_planner_benchmarks.runner."""

    PDDL = auto()
    VALUES = auto()
    PLACEMENT = auto()
    RECOVERY = auto()
    PYROBOSIM = auto()
    GAZEBO = auto()
    BAGS = auto()
    MEMORY = auto()
    ROBOTOUILLE = auto()
    ALFWORLD = auto()
    FOREST = auto()
    TRAVELPLANNER = auto()
    SPEED = auto()
    SOAK = auto()
    HARM = auto()
    KNOWLEDGE = auto()
    WORDS = auto()
    HOUSEHOLD = auto()
    BRIDGE = auto()


def bench(
    name: Annotated[
        Benchmark,
        typer.Argument(metavar="NAME", help=f"One of: {', '.join(Benchmark)}."),
    ],
    data: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder that holds the public sets.")
    ] = Path("../shared/data"),
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where rows are written, and resumed from.")
    ] = Path("bench-results"),
    full: Annotated[bool, typer.Option("--full", help="Run every item, not a sample.")] = False,
    model: ModelOption = DEFAULT_MODEL,
    as_json: JsonOption = False,
) -> None:
    """Measure the package."""
    with command_output(as_json) as output:
        _make_benchmarks_importable()
        try:
            runner = importlib.import_module(f"{_PACKAGE}.runner")
            runner.run_benchmark(
                name=name.value, data=data, out=out, full=full, model=model, output=output
            )
        except ModuleNotFoundError as error:
            missing = (error.name or "").partition(".")[0]
            if missing in _DEPENDENCIES:
                raise _not_installed(missing) from None
            raise


def _make_benchmarks_importable() -> None:
    """Find the benchmarks: in the product's checkout, installed, or in the current folder.

    Raises UnsupportedError if they are in none of these places.
    """
    if _is_clone(_PRODUCT_ROOT):
        _add_to_import_path(_PRODUCT_ROOT / "benchmarks")
    elif importlib.util.find_spec(_PACKAGE):
        return
    elif _is_clone(Path()):
        _add_to_import_path(Path.cwd() / "benchmarks")
    else:
        raise _not_installed(_PACKAGE)


def _is_clone(folder: Path) -> bool:
    """Return whether the folder is the root of this project, with the benchmarks in it."""
    try:
        manifest = (folder / "package.xml").read_bytes()
    except OSError:
        return False
    has_benchmarks = os.path.isfile(folder / "benchmarks" / _PACKAGE / "__init__.py")
    return has_benchmarks and b"<name>ros_value_planner</name>" in manifest


def _add_to_import_path(folder: Path) -> None:
    """Put the folder first on the import path of this process, and of those that it starts."""
    sys.path.insert(0, str(folder))
    inherited = os.environ.get("PYTHONPATH")
    os.environ["PYTHONPATH"] = f"{folder}{os.pathsep}{inherited}" if inherited else str(folder)


def _not_installed(package: str) -> UnsupportedError:
    advice = "run `pip install ./benchmarks` in a clone of ros_value_planner"
    return UnsupportedError(Place("bench"), f"{package} is not installed; {advice}")
