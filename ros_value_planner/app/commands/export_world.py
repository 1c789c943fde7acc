"""The command `export-world`."""

import os.path
from pathlib import Path
from typing import Annotated

import typer

from ros_value_planner.app.commands.options import ConfigOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.app.settings import DEFAULT_HOME, DomainSettings
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files.private import make_private_folder, write_private
from ros_value_planner.world.homes.loading import load_home


def export_world(
    out: Annotated[Path, typer.Argument(metavar="DIR", help="Write the files to this new folder.")],
    home: Annotated[str, typer.Option(metavar="NAME|FILE", help="Build this home.")] = DEFAULT_HOME,
    config: ConfigOption = "",
    as_json: JsonOption = False,
) -> None:
    """Save a home as a Gazebo world with no robot, as a Nav2 map, and as a site file."""
    with command_output(as_json) as output:
        from ros_value_planner.robots.gazebo.catalogue import load_catalogue
        from ros_value_planner.robots.gazebo.export import exported_files
        from ros_value_planner.robots.gazebo.house import build_house

        if os.path.lexists(out):
            raise InputError(Place(str(out)), "exists already; give a new folder")
        knowledge = DomainSettings(config=config).knowledge()
        words = knowledge.vocabulary
        catalogue = load_catalogue(knowledge)
        house = build_house(load_home(home, knowledge).state, words, catalogue, Place(home))
        files = exported_files(house, words.on_top)
        try:
            make_private_folder(out)
            for name, content in files.items():
                write_private(out / name, content)
        except OSError as error:
            raise InputError(Place(str(out)), f"cannot be written: {error.strerror}") from None
        start = house.robot_start
        output.result = {"files": [str(out / name) for name in files], "start": start._asdict()}
        output.say(f"Wrote {', '.join(files)} to {out}.")
        output.say(f"Put your robot at x {start.x:.2f}, y {start.y:.2f}.")
