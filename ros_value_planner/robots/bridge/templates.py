"""Message templates: a message's fields in a robot file, of which some may be expressions."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

import yaml

from ros_value_planner.files import Document, KeyPath
from ros_value_planner.robots.bridge.expressions import VARIABLE, Expression, Functions

Template: TypeAlias = "Expression | str | list[Template] | dict[str, Template] | None"

_MAX_YAML_LENGTH = 20_000


def read_template(data: Any, document: Document, path: KeyPath, functions: Functions) -> Template:
    """Parse each value that starts with "=", or is a parameter, as an expression."""
    if isinstance(data, dict):
        return {k: read_template(v, document, (*path, k), functions) for k, v in data.items()}
    if isinstance(data, list):
        return [read_template(v, document, (*path, i), functions) for i, v in enumerate(data)]
    if data and (data.startswith("=") or VARIABLE.fullmatch(data)):
        return Expression(data.removeprefix("="), document.place(*path), functions)
    return None if data is None else str(data)


def expressions_in(template: Template) -> Iterator[Expression]:
    if isinstance(template, Expression):
        yield template
    elif isinstance(template, dict | list):
        parts = template.values() if isinstance(template, dict) else template
        for part in parts:
            yield from expressions_in(part)


def render_template(template: Template, evaluate: Callable[[Expression], Any]) -> Any:
    """Return a copy of the template in which each expression is replaced by its value."""
    if isinstance(template, dict):
        return {name: render_template(part, evaluate) for name, part in template.items()}
    if isinstance(template, list):
        return [render_template(part, evaluate) for part in template]
    return evaluate(template) if isinstance(template, Expression) else template


def as_yaml(fields: Mapping[str, Any]) -> str:
    """Return a message's fields as one line of YAML, for people to read. Long text is cut off."""
    text = yaml.dump(
        _as_text(fields),
        Dumper=_UnquotedDumper,
        default_flow_style=True,
        sort_keys=False,
        width=2**30,
    )
    return text.strip()[:_MAX_YAML_LENGTH]


class _UnquotedDumper(yaml.SafeDumper):
    """Writes "0.5" without quotes, because a robot file's numbers are text until they are sent."""

    yaml_implicit_resolvers = {}  # noqa: RUF012


def _as_text(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(name): _as_text(inner) for name, inner in value.items() if inner is not None}
    if isinstance(value, list | tuple):
        return [_as_text(inner) for inner in value]
    if isinstance(value, float):
        return str(round(value, 6) + 0.0)  # Adding zero turns -0.0 into 0.0.
    if isinstance(value, bool):
        return str(value).lower()
    return "".join(str(value))  # The dumper refuses a subclass of str, and join never returns one.
