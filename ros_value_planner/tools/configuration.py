"""What a node was started with: making the message, and reading it back."""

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
    files = (ConfigFile(_carried(_name_of(path)), _carried(text)) for path, text in texts.items())
    return Configuration(0.0, node, FORMAT_VERSION, json.dumps(parameters), tuple(files))


def parameters_of(configuration: Configuration) -> dict[str, Any]:
    try:
        return dict(json.loads(configuration.parameters))
    except (ValueError, TypeError, RecursionError):
        return {}


def text_of(configuration: Configuration, *paths: str) -> str | None:
    """That of the first of these files which the node read."""
    texts = {file.name: file.text for file in configuration.files}
    for path in paths:
        if (name := _carried(_name_of(user_path(path)))) in texts:
            return texts[name]
        # The folders that these two stood for may have been elsewhere.
        for root in ("~", BUNDLED):
            for name, text in texts.items():
                if name.startswith(f"{root}/") and path.endswith(name.removeprefix(root)):
                    return text
    return None


def config_text(configuration: Configuration, name: str) -> str | None:
    """A file of the config folder: the user's, if it replaced the bundled one."""
    folder = parameters_of(configuration).get("config") or BUNDLED
    return text_of(configuration, f"{folder}/{name}", f"{BUNDLED}/{name}")


def _name_of(path: Path) -> str:
    """The same on any machine that a bag is taken to."""
    for root, name in ((config_folder(), BUNDLED), (user_path("~"), "~")):
        if path.is_relative_to(root):
            return str(name / path.relative_to(root))
    return str(path)


def _carried(text: str) -> str:
    """What a ROS string can hold."""
    return text.replace("\0", " ").encode(errors="replace").decode()
