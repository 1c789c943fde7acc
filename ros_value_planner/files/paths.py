"""Finding a file that the user names, or that is bundled."""

import os.path
from functools import cache
from pathlib import Path

from ros_value_planner.errors import InputError, Place, unknown


@cache
def config_folder() -> Path:
    """The bundled config/: in the checkout, or under the prefix that pip or colcon installed to."""
    package = Path(__file__).parents[1]
    if (package.parent / "package.xml").is_file():
        return package.parent / "config"
    shared = (prefix / "share" / package.name / "config" for prefix in package.parents)
    return next(folder for folder in shared if folder.is_dir())


def user_path(text: str) -> Path:
    """Unlike Path.expanduser, this leaves a `~` that names nobody for the reader to complain of."""
    return Path(os.path.expanduser(text))


def own_folder() -> Path:
    """Return the folder in which the package keeps its own files."""
    return user_path(os.environ.get("ROS_HOME") or "~/.ros") / "value_planner"


def bundled_or_path(name: str, folder: str, what: str) -> Path:
    """Resolve `name` as one of the bundled files in config/`folder`, or else as a path."""
    bundled = {path.stem: path for path in (config_folder() / folder).glob("*.yaml")}
    if name.lower() in bundled:
        return bundled[name.lower()]
    path = user_path(name)
    if not (os.path.isfile(path) or path.suffix or "/" in name):
        raise InputError(Place(what), unknown(what, name, bundled))
    return path
