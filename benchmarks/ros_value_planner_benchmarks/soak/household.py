"""The home of every episode, with no model."""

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
def household(bustle: float) -> Iterator[tuple[Path, dict[str, Any]]]:
    """A folder for all that a run writes, and the run's options.

    Events come, and needs grow, at `bustle` times their usual rates.
    """
    dynamics = yaml.safe_load(read_text(config_file(None, "simulation.yaml")))
    dynamics["needs"] = {need: rate * bustle for need, rate in dynamics["needs"].items()}
    events = (event | {"per_hour": event["per_hour"] * bustle} for event in dynamics["events"])
    dynamics["events"] = [event for event in events if event["per_hour"]]
    with (
        tempfile.TemporaryDirectory(prefix="value-planner-") as name,
        patch.dict(os.environ, ROS_HOME=name, TMPDIR=name),
    ):
        (config := Path(name, "config")).mkdir()
        (config / "simulation.yaml").write_text(yaml.safe_dump(dynamics), encoding="utf-8")
        files = {"home": str(_HOME), "config": str(config), "state_folder": f"{name}/state"}
        no_models = {"model": "none", "encoder": "none"}
        yield Path(name), files | no_models | {"search_tries": _SEARCH_TRIES}
