"""A PDDL file, split into its sections."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ros_value_planner.errors import InputError, Place, UnsupportedError, unknown
from ros_value_planner.files import read_text
from ros_value_planner.world.pddl.syntax import Expression, Group, as_group, as_word, parse_one

_SECTIONS = {
    "domain": (
        ":requirements",
        ":types",
        ":constants",
        ":predicates",
        ":functions",
        ":action",
        ":durative-action",
        ":derived",
    ),
    "problem": (":domain", ":requirements", ":objects", ":init", ":goal", ":metric"),
}
_UNSUPPORTED = {
    ":constraints": "trajectory constraints",
    **dict.fromkeys((":event", ":process"), "PDDL+ events and processes"),
    **dict.fromkeys((":task", ":method", ":htn"), "hierarchical tasks"),
    **dict.fromkeys((":axiom", ":timeless", ":extends", ":situation"), "PDDL 1.2 extensions"),
}


@dataclass(frozen=True)
class Definition:
    """A file's `(define (domain|problem NAME) ...)`, split into sections."""

    kind: str
    name: str
    place: Place
    sections: dict[str, list[Group]]

    def items(self, section: str) -> list[Expression]:
        """Return the entries of all the sections with this keyword."""
        return [item for group in self.sections[section] for item in group.items[1:]]

    def only(self, section: str) -> Expression:
        """Return the single entry of a section. Raise InputError if it has none, or several."""
        items = self.items(section)
        if len(items) == 1:
            return items[0]
        if items:
            place = items[1].place
        elif self.sections[section]:
            place = self.sections[section][0].place
        else:
            place = self.place
        raise InputError(place, f"expected ({section} ...) with one entry; found {len(items)}")


def read_definition(path: Path, expected: str | None = None) -> Definition:
    """Read a PDDL file into sections. `expected` is "domain", "problem", or None for either."""
    root = as_group(parse_one(read_text(path), Place(str(path))), "(define ...)")
    header = root.items[1] if root.head == "define" and len(root.items) > 1 else None
    if not isinstance(header, Group) or header.head not in _SECTIONS:
        raise InputError(root.place, f"expected (define ({expected or 'domain'} NAME) ...)")
    if expected not in (None, header.head):
        raise InputError(header.place, f"expected a {expected}; this file is a {header.head}")
    sections: dict[str, list[Group]] = defaultdict(list)
    for item in root.items[2:]:
        section = as_group(item, "a section in parentheses")
        if section.head in _UNSUPPORTED:
            raise UnsupportedError(item.place, f"{_UNSUPPORTED[section.head]} are not supported")
        if section.head not in _SECTIONS[header.head]:
            raise InputError(item.place, unknown("section", section.head, _SECTIONS[header.head]))
        sections[section.head].append(section)
    return Definition(header.head, as_word(header.operands(1)[0], "a name"), root.place, sections)
