"""The option --set, which sets any parameter of the nodes."""

from collections.abc import Iterable
from typing import Annotated

import typer

from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.errors import InputError, Place, unknown

SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="Set any parameter of the nodes. You can repeat this option.",
    ),
]


def tuned(assignments: list[str] | None, nodes: Iterable[str]) -> dict[str, str]:
    """Parse the values of --set. Raise InputError for a name that none of these nodes has."""
    known = {name for node in nodes for name in NODES[node].settings.model_fields}
    values = {}
    for entry in assignments or ():
        name, equals, value = (part.strip() for part in entry.partition("="))
        if not equals:
            raise InputError(Place("--set"), f"expected NAME=VALUE; found '{entry}'")
        if name.lower() not in known:
            raise InputError(Place("--set"), unknown("parameter", name, known))
        values[name.lower()] = value
    return values
