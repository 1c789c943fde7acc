"""The generated homes, none of which was used for tuning."""

import json
from pathlib import Path

from ros_value_planner.app.settings import DomainSettings
from ros_value_planner.world.homes.generator import generate_home

HOME, LARGE, BUILDING = 94, 940, 9_400


def write_home(folder: Path, objects: int, seed: int) -> Path:
    content = generate_home(objects, seed, DomainSettings().knowledge())
    (path := folder / "home.yaml").write_text(json.dumps(content, indent=1), encoding="utf-8")
    return path
