"""Parsing PDDL text into nested lists that remember their place in the file."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ros_value_planner.errors import InputError, Place, UnsupportedError, unknown
from ros_value_planner.files import MAX_NESTING, TOO_DEEP, fold_case, read_text


@dataclass(frozen=True)
class Word:
    """A name, a keyword or a number."""

    text: str
    place: Place


@dataclass(frozen=True)
class Group:
    """A list of expressions in parentheses."""

    place: Place
    items: list[Word | Group] = field(default_factory=list)

    @property
    def head(self) -> str:
        """The first item if it is a word, and otherwise an empty string."""
        return self.items[0].text if self.items and isinstance(self.items[0], Word) else ""

    def operands(self, count: int) -> list[Word | Group]:
        """Return the items after the head. Raise InputError unless there are `count` of them."""
        if len(self.items) != count + 1:
            cause = f"'{self.head}' takes {count} operand(s); found {len(self.items) - 1}"
            raise InputError(self.place, cause)
        return self.items[1:]


Expression = Word | Group


def as_word(expression: Expression, expected: str) -> str:
    """Return a word's text. For a group, raise InputError that says what was `expected`."""
    if isinstance(expression, Group):
        raise InputError(expression.place, f"expected {expected}; found '({expression.head}'")
    return expression.text


def as_group(expression: Expression, expected: str) -> Group:
    """Return the group. For a word, raise InputError that says what was `expected`."""
    if isinstance(expression, Word):
        raise InputError(expression.place, f"expected {expected}; found '{expression.text}'")
    return expression


def mentions(expression: Expression, word: str) -> bool:
    """Return whether the word occurs anywhere in the expression."""
    if isinstance(expression, Word):
        return expression.text == word
    return any(mentions(item, word) for item in expression.items)


def parse_all(text: str, start: Place) -> list[Expression]:
    """Read every expression in `text`, folding case. `start` is where the text begins."""
    open_groups = [Group(start)]
    for offset, line in enumerate(re.split(r"\r\n?|\n", text)):
        place = Place(start.source, (start.line or 1) + offset)
        for token in re.findall(r"[()]|[^\s()][^\s()?]*", fold_case(line.partition(";")[0])):
            if token == "(":
                if len(open_groups) > MAX_NESTING:
                    raise InputError(place, TOO_DEEP)
                group = Group(place)
                open_groups[-1].items.append(group)
                open_groups.append(group)
            elif token != ")":
                open_groups[-1].items.append(Word(token, place))
            elif len(open_groups) > 1:
                open_groups.pop()
            else:
                raise InputError(place, "this ')' closes nothing")
    if len(open_groups) > 1:
        group = _likeliest_unclosed(open_groups[-1])
        raise InputError(group.place, f"'({group.head}' is never closed; expected ')'")
    return open_groups[0].items


def _likeliest_unclosed(group: Group) -> Group:
    """Guess which group lacks its ')': the first section that contains another section.

    The parser itself notices a missing ')' only at the end of the file.
    """
    for section in group.items:
        if isinstance(section, Group) and any(
            isinstance(item, Group) and item.head.startswith(":") for item in section.items
        ):
            return section
    return group


def parse_one(text: str, start: Place) -> Expression:
    """Read exactly one expression from `text`. `start` is where the text begins."""
    expressions = parse_all(text, start)
    if not expressions:
        raise InputError(start, "expected PDDL; found nothing")
    if len(expressions) > 1:
        cause = "expected one expression, but more follows here; look for a ')' too many above"
        raise InputError(expressions[1].place, cause)
    return expressions[0]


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
