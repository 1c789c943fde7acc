"""Builds and reads the message that says what a node was started with."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ros_value_planner.files import FORMAT_VERSION, config_folder, user_path
from ros_value_planner.messages.common import ConfigFile, Configuration

BUNDLED = "bundled"


def configuration_of(
    node: str, parameters: Mapping[str, Any], texts: Mapping[Path, str]
) -> Configuration:
    """Build the message from a node's parameters and the texts of the files that it read."""
    files = (
        ConfigFile(_as_ros_string(_portable_name(path)), _as_ros_string(text))
        for path, text in texts.items()
    )
    return Configuration(
        stamp=0.0,
        node=node,
        version=FORMAT_VERSION,
        parameters=json.dumps(parameters),
        files=tuple(files),
    )


def parameters_of(configuration: Configuration) -> dict[str, Any]:
    """Return the node's parameters. The result is empty if they cannot be parsed."""
    try:
        return dict(json.loads(configuration.parameters))
    except (ValueError, TypeError, RecursionError):
        return {}


def text_of(configuration: Configuration, *paths: str) -> str | None:
    """Return the text of the first of these files that the node read, or None."""
    texts = {file.name: file.text for file in configuration.files}
    for path in paths:
        if (name := _as_ros_string(_portable_name(user_path(path)))) in texts:
            return texts[name]
        # The home folder and the bundled folder may have had other paths when this was recorded.
        for root in ("~", BUNDLED):
            for name, text in texts.items():
                if name.startswith(f"{root}/") and path.endswith(name.removeprefix(root)):
                    return text
    return None


def config_text(configuration: Configuration, name: str) -> str | None:
    """Return the text of a config file: the user's version if there is one, else the bundled."""
    folder = parameters_of(configuration).get("config") or BUNDLED
    return text_of(configuration, f"{folder}/{name}", f"{BUNDLED}/{name}")


def _portable_name(path: Path) -> str:
    """Return a name for the file that is the same on any machine that reads the bag."""
    for root, name in ((config_folder(), BUNDLED), (user_path("~"), "~")):
        if path.is_relative_to(root):
            return str(name / path.relative_to(root))
    return str(path)


def _as_ros_string(text: str) -> str:
    """Replace the characters that a ROS string cannot hold."""
    return text.replace("\0", " ").encode(errors="replace").decode()
