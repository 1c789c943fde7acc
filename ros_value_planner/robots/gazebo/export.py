"""Saves a house for a simulation of the user's own: an SDF world, a Nav2 map and a site file."""

import io
import math
from dataclasses import replace
from typing import Any

import numpy as np
import shapely
import yaml
from PIL import Image
from shapely.geometry.base import BaseGeometry

from ros_value_planner.robots.gazebo.bodies import Body
from ros_value_planner.robots.gazebo.house import House
from ros_value_planner.robots.gazebo.sdf import empty_world_text

_RESOLUTION_METRES = 0.05
_BORDER_METRES = 0.5
# These are the shades that Nav2's map saver writes.
_OCCUPIED = 0
_UNKNOWN = 205
_FREE = 254
# A pose is this far from all obstacles, which suits a base with a radius of up to 0.35 m.
_CLEARANCE_METRES = 0.42
_DECIMALS = 3


def exported_files(house: House, on_top: str) -> dict[str, bytes]:
    """Return the content of each file by its name. Nav2 opens no doors, so they stand open."""
    house = _with_open_doors(house)
    solids = (solid for body in house.bodies.values() for solid in body.solids(house.start_joints))
    obstacles = shapely.union_all([solid.outline for solid in solids if solid.top > 0.05])
    floor = shapely.union_all([shapely.box(*room) for room in house.rooms.values()])
    image, map_file = _map_of(floor, obstacles)
    site_file = _site_of(house, on_top, floor.difference(obstacles.buffer(_CLEARANCE_METRES)))
    return {
        "world.sdf": empty_world_text(house).encode(),
        "map.pgm": image,
        "map.yaml": yaml.safe_dump(map_file, sort_keys=False, default_flow_style=None).encode(),
        "site.yaml": yaml.safe_dump(site_file, sort_keys=False, default_flow_style=None).encode(),
    }


def _with_open_doors(house: House) -> House:
    doors = (house.bodies[name] for name in house.doors)
    opened = {
        door.joint(part): part.position_for(False) for door in doors for part in door.moving_parts
    }
    return replace(house, start_joints={**house.start_joints, **opened})


def _map_of(floor: BaseGeometry, obstacles: BaseGeometry) -> tuple[bytes, dict[str, Any]]:
    west, south, east, north = floor.buffer(_BORDER_METRES).bounds
    half_cell = _RESOLUTION_METRES / 2
    x, y = np.meshgrid(
        np.arange(west + half_cell, east, _RESOLUTION_METRES),
        np.arange(south + half_cell, north, _RESOLUTION_METRES),
    )
    shades = np.where(shapely.contains_xy(floor, x, y), _FREE, _UNKNOWN).astype(np.uint8)
    # Without the buffer, a board that is thinner than a cell could fall between two cells.
    shades[shapely.contains_xy(obstacles.buffer(0.99 * half_cell), x, y)] = _OCCUPIED
    image = io.BytesIO()
    Image.fromarray(shades[::-1]).save(image, "PPM")
    return image.getvalue(), {
        "image": "map.pgm",
        "mode": "trinary",
        "resolution": _RESOLUTION_METRES,
        "origin": _rounded(west, south, 0.0),
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,
    }


def _site_of(house: House, on_top: str, free: BaseGeometry) -> dict[str, Any]:
    """Return the rooms, a pose in each room and before each fixture, and the fixtures' tops."""
    # The small patches between pieces of furniture cannot be reached.
    free = max(shapely.get_parts(free), key=lambda part: part.area)
    poses = {}
    tops = {}

    def add_pose(name: str, room: str, near: tuple[float, ...], yaw: float) -> None:
        region = free.intersection(shapely.box(*house.rooms[room]))
        if not region.is_empty:
            line = shapely.shortest_line(region, shapely.Point(near[:2]))
            x, y = shapely.get_coordinates(line)[0]
            poses[name] = dict(zip(("x", "y", "yaw"), _rounded(x, y, yaw), strict=True))

    for name, room in house.rooms.items():
        add_pose(name, name, room.centre, 0.0)
    for name, room_name in house.room_of.items():
        body = house.bodies[name]
        before_it = body.frame.to_world((body.swing + _CLEARANCE_METRES, 0, 0))
        add_pose(name, room_name, before_it, math.remainder(body.frame.yaw + math.pi, math.tau))
        if top := _top_of(body, on_top):
            tops[name] = top
    rooms = {name: [_rounded(*room[:2]), _rounded(*room[2:])] for name, room in house.rooms.items()}
    return {"version": 1, "map": "map.yaml", "rooms": rooms, "poses": poses, "tops": tops}


def _top_of(body: Body, on_top: str) -> dict[str, Any] | None:
    surfaces = (surface for surface in body.surfaces if surface.relation == on_top)
    top = max(surfaces, key=lambda surface: surface.height, default=None)
    if top is None:
        return None
    corners = (body.frame.to_world((*corner, 0))[:2] for corner in (top.low, top.high))
    return {"outline": [_rounded(*each) for each in corners], "height": _rounded(top.height)[0]}


def _rounded(*numbers: float) -> list[float]:
    return [round(float(number), _DECIMALS) + 0.0 for number in numbers]
