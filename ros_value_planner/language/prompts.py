"""The prompts, which are files with $placeholders."""

from pathlib import Path
from string import Template

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import config_folder, read_text
from ros_value_planner.world.knowledge import Knowledge


class Prompts:
    """The prompt templates in config/prompts, or the user's replacements.

    A replacement may use any placeholder of the bundled prompt with the same name.
    """

    def __init__(self, knowledge: Knowledge) -> None:
        self._templates = {}
        for bundled in sorted((config_folder() / "prompts").glob("*.txt")):
            path = knowledge.path(f"prompts/{bundled.name}")
            template = _read_template(path)
            known = _read_template(bundled).get_identifiers()
            for name in template.get_identifiers():
                if name not in known:
                    raise InputError(Place(str(path)), unknown("placeholder", name, known))
            self._templates[bundled.stem] = template

    def fill(self, name: str, **fields: str) -> str:
        """Return the named prompt, with its placeholders replaced by `fields`."""
        return self._templates[name].safe_substitute(fields)

    def lines(self, name: str, **fields: str) -> list[str]:
        """Return the non-empty lines of the filled prompt."""
        return [line.strip() for line in self.fill(name, **fields).splitlines() if line.strip()]


def _read_template(path: Path) -> Template:
    text = read_text(path).strip()
    if not text:
        raise InputError(Place(str(path)), "the file is empty")
    return Template("\n".join(text.splitlines()))
