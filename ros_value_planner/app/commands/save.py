"""The command `save`, which adds a pose or an outline to a robot's site file."""

import math
import os
from collections.abc import Callable
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, Any

import typer

from ros_value_planner.app.commands.options import DomainIdOption, NamespaceOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import checked_name, read_yaml

# A click this near to the first corner closes an outline.
_CLOSING_METRES = 0.15

# This asks the user to click the described point in RViz, and returns its x and y.
_AskForClick = Callable[[str], list[float]]


class EntryKind(StrEnum):
    """The kinds of entry in a site file."""

    POSE = auto()
    ROOM = auto()
    TOP = auto()
    INSIDE = auto()


def save(
    what: Annotated[
        EntryKind,
        typer.Argument(
            case_sensitive=False, help="Choose what to save: pose, room, top or inside."
        ),
    ],
    name: Annotated[
        str, typer.Argument(help="Name the room or the fixture. A pose can have any name.")
    ],
    robot: Annotated[
        Path,
        typer.Option(metavar="FILE", help="Write to the site file that this robot file names."),
    ] = Path("robot.yaml"),
    click: Annotated[
        bool,
        typer.Option(
            "--click", help="Click a pose in RViz, instead of using the robot's present pose."
        ),
    ] = False,
    height: Annotated[
        float | None,
        typer.Option(
            metavar="M", help="Give the height in metres of a top, or of the bottom of an inside."
        ),
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(metavar="S", min=1, max=3600, help="Wait this many seconds for each click."),
    ] = 120,
    namespace: NamespaceOption = "/",
    domain_id: DomainIdOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the robot's present pose, or what you click in RViz, into the site file."""
    with command_output(as_json) as output:
        from ros_value_planner.robots.bridge.robot_file import RobotFile
        from ros_value_planner.robots.site.editing import read_site_or_empty, save_entry
        from ros_value_planner.robots.site.site_file import path_relative_to

        try:
            name = checked_name(name)
        except ValueError as error:
            raise InputError(Place("NAME"), str(error)) from None
        if height is None and what in (EntryKind.TOP, EntryKind.INSIDE):
            raise InputError(Place("--height"), "give it, because a click on the map has no height")
        document = read_yaml(robot)
        file = document.parse(RobotFile)
        if not file.site:
            raise InputError(document.place(), "it names no site file; add 'site: site.yaml'")
        path = path_relative_to(document, file.site)
        frame = read_site_or_empty(path).frame
        if domain_id is not None:
            os.environ["ROS_DOMAIN_ID"] = str(domain_id)
        from ros_value_planner.ros.pose_reader import pose_reader

        value: Any
        with pose_reader(namespace, file.frames, frame) as survey:

            def ask_for_click(prompt: str) -> list[float]:
                output.note(f"in RViz, with Publish Point, click {prompt}")
                return [_rounded(number) for number in survey.click(timeout).position[:2]]

            if what is EntryKind.POSE and click:
                value = _clicked_pose(ask_for_click)
            elif what is EntryKind.POSE:
                pose = survey.robot()
                x, y = pose.position[:2]
                value = {"x": _rounded(x), "y": _rounded(y), "yaw": _rounded(pose.yaw)}
            elif what is EntryKind.ROOM:
                value = _clicked_outline(ask_for_click)
            else:
                value = {"outline": _clicked_outline(ask_for_click), "height": height}
        save_entry(path, f"{what}s", name, value)
        output.result = {"file": str(path), "section": f"{what}s", "name": name, "value": value}
        output.say(f"{path}: saved the {what} {name}: {value}")


def _clicked_pose(ask_for_click: _AskForClick) -> dict[str, float]:
    x, y = ask_for_click("where it is to stand")
    target_x, target_y = ask_for_click("what it is to face")
    return {"x": x, "y": y, "yaw": _rounded(math.atan2(target_y - y, target_x - x))}


def _clicked_outline(ask_for_click: _AskForClick) -> list[list[float]]:
    corners = [ask_for_click("a corner")]
    while True:
        corner = ask_for_click("the next corner, or the first to end")
        if math.dist(corner, corners[0]) <= _CLOSING_METRES:
            return corners
        corners.append(corner)


def _rounded(number: float) -> float:
    return round(float(number), 3) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
