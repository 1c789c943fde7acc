"""value-planner generate"""

from typing import Annotated

import typer
import yaml

from ros_value_planner.app.commands.output import ConfigOption, JsonOption, command_output
from ros_value_planner.app.settings import DomainSettings
from ros_value_planner.world.homes.generator import generate_home


def generate(
    objects: Annotated[
        int, typer.Option(metavar="N", help="How many, rooms and doors included.")
    ] = 94,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same home.")] = 0,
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
