"""A message as a robot file gives it: plain values, with expressions among them."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

import yaml

from ros_value_planner.files import Document, KeyPath
from ros_value_planner.robots.bridge.expressions import VARIABLE, Expression, Functions

Template: TypeAlias = "Expression | str | list[Template] | dict[str, Template] | None"

_MAX_TEXT = 20_000


def read_template(data: Any, document: Document, path: KeyPath, functions: Functions) -> Template:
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
        for part in template.values() if isinstance(template, dict) else template:
            yield from expressions_in(part)


def rendered(template: Template, evaluate: Callable[[Expression], Any]) -> Any:
    if isinstance(template, dict):
        return {name: rendered(part, evaluate) for name, part in template.items()}
    if isinstance(template, list):
        return [rendered(part, evaluate) for part in template]
    return evaluate(template) if isinstance(template, Expression) else template


class _Unquoted(yaml.SafeDumper):
    """The file's numbers are text until they are sent, and are shown as they were written."""

    yaml_implicit_resolvers = {}  # noqa: RUF012


def _as_text(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(name): _as_text(inner) for name, inner in value.items() if inner is not None}
    if isinstance(value, list | tuple):
        return [_as_text(inner) for inner in value]
    if isinstance(value, float):
        return str(round(value, 6) + 0.0)
    return str(value).lower() if isinstance(value, bool) else "".join(str(value))


def as_yaml(fields: Mapping[str, Any]) -> str:
    text = yaml.dump(
        _as_text(fields), Dumper=_Unquoted, default_flow_style=True, sort_keys=False, width=2**30
    )
    return text.strip()[:_MAX_TEXT]
