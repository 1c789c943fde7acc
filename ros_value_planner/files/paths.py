"""Finding bundled files, files that the user names, and the package's data folder."""

import os.path
from functools import cache
from pathlib import Path

from ros_value_planner.errors import InputError, Place, unknown


@cache
def config_folder() -> Path:
    """Return the bundled config/ folder, in the checkout or under the pip or colcon prefix."""
    package = Path(__file__).parents[1]
    if (package.parent / "package.xml").is_file():
        return package.parent / "config"
    shared = (prefix / "share" / package.name / "config" for prefix in package.parents)
    return next(folder for folder in shared if folder.is_dir())


def user_path(text: str) -> Path:
    """Expand `~` in a path.

    Path.expanduser raises for an unknown user. This leaves the `~`, so that the code that reads the
    file reports the error.
    """
    return Path(os.path.expanduser(text))


def own_folder() -> Path:
    """Return the folder in which the package keeps its own files."""
    return user_path(os.environ.get("ROS_HOME") or "~/.ros") / "value_planner"


def bundled_or_path(name: str, folder: str, what: str) -> Path:
    """Return the bundled file config/`folder`/`name`.yaml, or else `name` as a path.

    Raise InputError, which calls it a `what`, if `name` is not bundled and does not look like a
    path.
    """
    bundled = {path.stem: path for path in (config_folder() / folder).glob("*.yaml")}
    if name.lower() in bundled:
        return bundled[name.lower()]
    path = user_path(name)
    if not (os.path.isfile(path) or path.suffix or "/" in name):
        raise InputError(Place(what), unknown(what, name, bundled))
    return path
