"""The options that make the embedded robot fail."""

from typing import Annotated

import typer

FaultsOption = Annotated[
    float, typer.Option(metavar="RATE", help="The share of actions that fail, from 0 to 1.")
]
LastingOption = Annotated[
    float, typer.Option(metavar="SHARE", help="The share of those faults that do not pass.")
]
FaultScriptOption = Annotated[
    str,
    typer.Option(metavar="FILE", show_default=False, help="Faults that strike particular steps."),
]
