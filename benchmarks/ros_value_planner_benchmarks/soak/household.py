"""The home and the settings that every soak episode uses. No model is loaded."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import yaml

from ros_value_planner.files import read_text
from ros_value_planner.world.knowledge import config_file

FAULT_RATE = 0.1
_HOME = Path(__file__).with_name("bedsit.yaml")
_SEARCH_TRIES = 50


@contextlib.contextmanager
def household(activity: float) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Yield a temporary folder for all that a run writes, and the run's options.

    Events happen, and needs grow, at `activity` times their usual rates.
    """
    dynamics = yaml.safe_load(read_text(config_file(None, "simulation.yaml")))
    dynamics["needs"] = {need: rate * activity for need, rate in dynamics["needs"].items()}
    events = (event | {"per_hour": event["per_hour"] * activity} for event in dynamics["events"])
    dynamics["events"] = [event for event in events if event["per_hour"]]
    with (
        tempfile.TemporaryDirectory(prefix="value-planner-") as name,
        patch.dict(os.environ, ROS_HOME=name, TMPDIR=name),
    ):
        config = Path(name, "config")
        config.mkdir()
        (config / "simulation.yaml").write_text(yaml.safe_dump(dynamics), encoding="utf-8")
        files = {"home": str(_HOME), "config": str(config), "state_folder": f"{name}/state"}
        no_models = {"model": "none", "encoder": "none"}
        yield Path(name), files | no_models | {"search_tries": _SEARCH_TRIES}
