"""value-planner save"""

import math
import os
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, Any

import typer

from ros_value_planner.app.commands.control import DomainIdOption, NamespaceOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import checked_name, read_yaml

# A click this near the first one closes an outline.
_CLOSING_METRES = 0.15


class What(StrEnum):
    POSE = auto()
    ROOM = auto()
    TOP = auto()
    INSIDE = auto()


def save(
    what: Annotated[What, typer.Argument(case_sensitive=False, help="pose, room, top or inside.")],
    name: Annotated[str, typer.Argument(help="A room's or a fixture's name, or any for a pose.")],
    robot: Annotated[
        Path, typer.Option(metavar="FILE", help="The robot file, which names the site file.")
    ] = Path("robot.yaml"),
    click: Annotated[
        bool, typer.Option("--click", help="Click a pose in RViz, and do not take the robot's.")
    ] = False,
    height: Annotated[
        float | None, typer.Option(metavar="M", help="Of a top, or of an inside's bottom.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="S", min=1, max=3600, help="How long to wait for each click.")
    ] = 120,
    namespace: NamespaceOption = "/",
    domain_id: DomainIdOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the robot's present pose, or what you click in RViz, into the site file."""
    with command_output(as_json) as output:
        from ros_value_planner.robots.bridge.robot_file import RobotFile
        from ros_value_planner.robots.site.editing import save_entry, site_so_far
        from ros_value_planner.robots.site.site_file import beside

        try:
            name = checked_name(name)
        except ValueError as error:
            raise InputError(Place("NAME"), str(error)) from None
        if height is None and what in (What.TOP, What.INSIDE):
            raise InputError(Place("--height"), "give it, as a click on the map is at floor level")
        file = (document := read_yaml(robot)).parse(RobotFile)
        if not file.site:
            raise InputError(document.place(), "it names no site file; add 'site: site.yaml'")
        frame = site_so_far(path := beside(document, file.site)).frame
        if domain_id is not None:
            os.environ["ROS_DOMAIN_ID"] = str(domain_id)
        from ros_value_planner.ros.surveyor import surveyor

        value: Any
        with surveyor(namespace, file.frames, frame) as survey:

            def clicked(prompt: str) -> list[float]:
                output.note(f"in RViz, with Publish Point, click {prompt}")
                return _rounded(*survey.click(timeout).position[:2])

            if what is What.POSE and click:
                (x, y), (far_x, far_y) = (
                    clicked("where it is to stand"),
                    clicked("what it is to face"),
                )
                value = {"x": x, "y": y, "yaw": _rounded(math.atan2(far_y - y, far_x - x))[0]}
            elif what is What.POSE:
                pose = survey.robot()
                value = dict(
                    zip(("x", "y", "yaw"), _rounded(*pose.position[:2], pose.yaw), strict=True)
                )
            else:
                corners = [clicked("a corner")]
                while (
                    math.dist(corner := clicked("the next corner, or the first to end"), corners[0])
                    > _CLOSING_METRES
                ):
                    corners.append(corner)
                value = corners if what is What.ROOM else {"outline": corners, "height": height}
        save_entry(path, f"{what}s", name, value)
        output.result = {"file": str(path), "section": f"{what}s", "name": name, "value": value}
        output.say(f"{path}: saved the {what} {name}: {value}")


def _rounded(*numbers: float) -> list[float]:
    return [round(float(number), 3) + 0.0 for number in numbers]
