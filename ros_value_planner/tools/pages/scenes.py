"""Scenes for the pages: each as what differs from the one before."""

import contextlib
from collections.abc import Iterator
from typing import Any

from ros_value_planner.errors import InputError
from ros_value_planner.files import config_folder, parse_yaml, read_yaml
from ros_value_planner.messages.common import Configuration
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.tools.configuration import config_text
from ros_value_planner.tools.pages.layout import Skeleton, layout_of, skeleton_of
from ros_value_planner.world.facts import Fact, SceneObject
from ros_value_planner.world.knowledge import KindsFile

_KINDS = "kinds.yaml"

# True, None for unknown, or a level; who told of it; and when, unless in the latest telling.
_Belief = tuple[bool | float | None, str, float | None]


class Scenes:
    def __init__(self) -> None:
        self._words = read_yaml(config_folder() / _KINDS).parse(KindsFile).vocabulary
        self._skeleton: Skeleton | None = None
        self._objects: set[SceneObject] = set()
        self._beliefs: dict[Fact, _Belief] = {}

    def configure(self, configuration: Configuration) -> None:
        with contextlib.suppress(InputError):
            if text := config_text(configuration, _KINDS):
                words = parse_yaml(text, _KINDS).parse(KindsFile).vocabulary
                if words != self._words:
                    self._words, self._skeleton = words, None

    def entries(self, scene: Scene) -> Iterator[dict[str, Any]]:
        if (skeleton := skeleton_of(scene, self._words)) != self._skeleton:
            self._skeleton = skeleton
            yield {"kind": "layout", "t": scene.stamp} | layout_of(scene, self._words)
        latest = max((origin.stamp for origin in scene.origins), default=scene.stamp)
        told = {
            fact: (origin.source, None if origin.stamp == latest else origin.stamp)
            for origin in scene.origins
            for fact in origin.facts
        }
        values: dict[Fact, bool | float | None] = dict.fromkeys(scene.facts, True)
        values |= dict.fromkeys(scene.unknown)
        values |= {term: round(level, 2) for term, level in scene.quantities.items()}
        beliefs = {f: (value, *told.get(str(f), ("", None))) for f, value in values.items()}
        earlier, self._beliefs = self._beliefs, beliefs
        known, self._objects = self._objects, set(scene.objects)
        yield {
            "kind": "scene",
            "t": scene.stamp,
            "told": latest,
            "objects": [entry for entry in scene.objects if entry not in known],
            "changes": [
                *((_flat(f), *belief) for f, belief in beliefs.items() if earlier.get(f) != belief),
                *((_flat(fact), False) for fact in sorted(earlier.keys() - beliefs.keys())),
            ],
        }


def merged(entries: list[dict[str, Any]]) -> dict[str, Any]:
    """One scene entry that says what these say together."""
    objects = {entry[0]: entry for scene in entries for entry in scene["objects"]}
    changes = {change[0]: change for scene in entries for change in scene["changes"]}
    held = [change for change in changes.values() if change[1] is not False]
    return entries[-1] | {"objects": list(objects.values()), "changes": held}


def _flat(fact: Fact) -> tuple[str, ...]:
    return fact.name, *fact.arguments
