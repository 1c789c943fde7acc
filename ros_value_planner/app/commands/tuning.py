"""The option --set."""

from collections.abc import Iterable
from typing import Annotated

import typer

from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.errors import InputError, Place, unknown

TuningOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Set any parameter of the nodes."),
]


def tuned(tuning: list[str] | None, nodes: Iterable[str]) -> dict[str, str]:
    known, values = {name for node in nodes for name in NODES[node].settings.model_fields}, {}
    for entry in tuning or ():
        name, equals, value = (part.strip() for part in entry.partition("="))
        if not equals:
            raise InputError(Place("--set"), f"expected NAME=VALUE; found '{entry}'")
        if name.lower() not in known:
            raise InputError(Place("--set"), unknown("parameter", name, known))
        values[name.lower()] = value
    return values
