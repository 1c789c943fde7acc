"""The arguments and options that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.errors import InputError, Place, unknown

ConfigOption = Annotated[
    str,
    typer.Option(
        metavar="DIR",
        show_default=False,
        help="Use this folder's files instead of the bundled configuration files.",
    ),
]

# These are for the commands that talk to running nodes.
NamespaceOption = Annotated[
    str, typer.Option(metavar="NAME", help="Connect to the nodes in this namespace.")
]
DomainIdOption = Annotated[
    int | None, typer.Option(metavar="N", min=0, max=232, help="Use this ROS domain ID.")
]

# These are for the commands that run a robot.
SpeakerOption = Annotated[
    str,
    typer.Option(metavar="NAME", show_default=False, help="Make the request as this resident."),
]
AgreeOption = Annotated[
    bool,
    typer.Option("--agree", help="Accept the robot's offer if the request cannot be met as it is."),
]
DryRunOption = Annotated[
    bool,
    typer.Option(
        "--dry-run",
        help="Show what would be sent to the robot, and send nothing. This needs a robot file.",
    ),
]
UseSimTimeOption = Annotated[
    bool,
    typer.Option(
        "--use-sim-time", help="With a robot file, take the time from your simulator's /clock."
    ),
]
FaultsOption = Annotated[
    float, typer.Option(metavar="RATE", help="Make this fraction of actions fail, from 0 to 1.")
]
LastingOption = Annotated[
    float,
    typer.Option(metavar="SHARE", help="Make this fraction of the faults persist, from 0 to 1."),
]
FaultScriptOption = Annotated[
    str,
    typer.Option(
        metavar="FILE", show_default=False, help="Inject this file's faults at particular steps."
    ),
]

# These are for the commands that read a bag.
BagArgument = Annotated[
    Path,
    typer.Argument(metavar="BAG", help="Read this rosbag2 folder, or this .mcap or .db3 file."),
]
BagNamespaceOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        show_default="the first",
        help="Read the robot that has this namespace in the bag.",
    ),
]
RunOption = Annotated[
    int, typer.Option(metavar="N", min=1, help="Read this run, if the bag has several.")
]

SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="Set any parameter of the nodes. You can repeat this option.",
    ),
]


def parse_set_options(assignments: list[str] | None, nodes: Iterable[str]) -> dict[str, str]:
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
