"""The prompts, which are files with $placeholders."""

from pathlib import Path
from string import Template

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import config_folder, read_text
from ros_value_planner.world.knowledge import Knowledge


class Prompts:
    """A prompt of the user's may have any placeholder that the bundled one of its name has."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._templates = {}
        for bundled in sorted((config_folder() / "prompts").glob("*.txt")):
            path = knowledge.path(f"prompts/{bundled.name}")
            template, known = _template(path), _template(bundled).get_identifiers()
            for name in template.get_identifiers():
                if name not in known:
                    raise InputError(Place(str(path)), unknown("placeholder", name, known))
            self._templates[bundled.stem] = template

    def fill(self, name: str, **fields: str) -> str:
        return self._templates[name].safe_substitute(fields)

    def lines(self, name: str, **fields: str) -> list[str]:
        return [line.strip() for line in self.fill(name, **fields).splitlines() if line.strip()]


def _template(path: Path) -> Template:
    if not (text := read_text(path).strip()):
        raise InputError(Place(str(path)), "the file is empty")
    return Template("\n".join(text.splitlines()))
