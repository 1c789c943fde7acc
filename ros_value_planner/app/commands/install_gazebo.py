"""The command `install-gazebo`."""

from pathlib import Path
from typing import Annotated

import typer

from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.robots.gazebo import installation


def install_gazebo(
    prefix: Annotated[
        Path,
        typer.Option(
            metavar="DIR",
            show_default="gazebo/ in this Python environment",
            help="Install Gazebo in this folder.",
        ),
    ] = installation.OWN_PREFIX,
    as_json: JsonOption = False,
) -> None:
    """Install Gazebo from conda-forge, with micromamba or conda. It needs 3 GB of disk space."""
    with command_output(as_json) as output:
        prefix = prefix.absolute()
        installation.install_gazebo(prefix)
        output.result["prefix"] = str(prefix)
        output.say(f"Gazebo is in {prefix}.")
        if prefix != installation.OWN_PREFIX:
            output.say(f"To use it, set {installation.VARIABLE} to that folder.")
