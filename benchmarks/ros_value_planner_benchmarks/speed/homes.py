"""The generated homes of the speed benchmark. None of them was used for tuning."""

import json
from pathlib import Path

from ros_value_planner.app.settings import DomainSettings
from ros_value_planner.world.homes.generator import generate_home

# The numbers of objects in the three sizes of home.
HOME = 94
LARGE = 940
BUILDING = 9_400


def write_home(folder: Path, objects: int, seed: int) -> Path:
    content = generate_home(objects, seed, DomainSettings().knowledge())
    path = folder / "home.yaml"
    path.write_text(json.dumps(content, indent=1), encoding="utf-8")
    return path
