"""Finding a home by name or path, and reading it in whichever format it has."""

from dataclasses import replace
from pathlib import Path

from ros_value_planner.files import bundled_or_path, read_yaml
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.homes.home_file import read_home_file
from ros_value_planner.world.homes.pyrobosim_world import is_pyrobosim_world, read_pyrobosim
from ros_value_planner.world.homes.virtualhome import read_virtualhome
from ros_value_planner.world.knowledge import Knowledge


def load_home(name: str, knowledge: Knowledge) -> Home:
    """Load a bundled home by its name, or a file by its path. Raise InputError if it is wrong."""
    path = bundled_or_path(name, "homes", "home")
    return replace(_read_home(path, knowledge), source=str(path.resolve()))


def _read_home(path: Path, knowledge: Knowledge) -> Home:
    if path.suffix.lower() == ".json":
        return read_virtualhome(path, knowledge)
    document = read_yaml(path)
    if is_pyrobosim_world(document):
        return read_pyrobosim(path, knowledge)
    return read_home_file(document, knowledge)
