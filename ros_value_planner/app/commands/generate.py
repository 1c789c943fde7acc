"""The command `generate`, which makes a random home."""

from typing import Annotated

import typer
import yaml

from ros_value_planner.app.commands.options import ConfigOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.app.settings import DomainSettings
from ros_value_planner.world.homes.generator import generate_home


def generate(
    objects: Annotated[
        int, typer.Option(metavar="N", help="Make this many objects, including rooms and doors.")
    ] = 94,
    seed: Annotated[
        int,
        typer.Option(metavar="N", help="Use this random seed. The same seed gives the same home."),
    ] = 0,
    config: ConfigOption = "",
    as_json: JsonOption = False,
) -> None:
    """Print a random home file."""
    with command_output(as_json) as output:
        output.result = generate_home(objects, seed, DomainSettings(config=config).knowledge())
        if not as_json:
            text = yaml.safe_dump(
                output.result, sort_keys=False, default_flow_style=None, width=100
            )
            print(text, end="")
