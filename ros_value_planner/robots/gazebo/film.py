"""An animation of a run, from Gazebo's camera, which cuts to the room that the robot is in."""

import io
import math
import os.path
import struct
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from scipy.spatial.transform import Rotation

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files.outputs import OutputFormat
from ros_value_planner.robots.gazebo import sdf
from ros_value_planner.robots.gazebo.floor_plan import Rectangle
from ros_value_planner.robots.gazebo.home import LiveHome

MAX_FRAMES = 600
_FRAME_MILLISECONDS = 80
_CAPTION_HEIGHT = 24
# A GIF begins with its version and its size.
_GIF_HEADER = struct.pack("<6sHH", b"GIF89a", sdf.FRAME_WIDTH, sdf.FRAME_HEIGHT)
_FILM = OutputFormat("a film of a run", lambda head: head.startswith(_GIF_HEADER))


class Film:
    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".gif" or not os.path.isdir(path.parent):
            raise InputError(Place(str(path)), "a film is a .gif file in a folder that exists")
        _FILM.check(path)
        self._path = path
        self._frames: list[Image.Image] = []
        self._saved: int | None = None
        self._room: str | None = None
        self._font = ImageFont.load_default(15)

    def follow(self, home: LiveHome, seconds: float, caption: str) -> None:
        gazebo = home.gazebo
        image, gazebo.image = gazebo.image, None
        if image and self._room and len(self._frames) < MAX_FRAMES:
            draw = ImageDraw.Draw(image)
            draw.rectangle((0, 0, image.width, _CAPTION_HEIGHT), "black")
            text = f"{int(seconds) // 60:02}:{int(seconds) % 60:02}   {caption}"
            draw.text((8, 3), text, "white", self._font)
            self._frames.append(image.quantize(dither=Image.Dither.NONE))
        if (room := home.house.room_at(*home.hardware.base[:2])) and room != self._room:
            self._room = room
            gazebo.order("teleport", sdf.CAMERA, _viewpoint(home.house.rooms[room]))

    def save(self) -> str | None:
        """What went wrong, if anything did."""
        if self._saved == len(self._frames):
            return None
        self._saved = len(self._frames)
        if not self._frames:
            return f"{self._path} was not written, as Gazebo's camera gave no picture"
        first, *rest = self._frames
        gif = io.BytesIO()
        first.save(
            gif, "GIF", save_all=True, append_images=rest, duration=_FRAME_MILLISECONDS, loop=0
        )
        try:
            _FILM.write(self._path, gif.getvalue())
        except InputError as error:
            return str(error)
        return None


def _viewpoint(room: Rectangle) -> tuple[float, ...]:
    """From above a long side."""
    width, depth = room.east - room.west, room.north - room.south
    yaw = math.pi / 2 if width >= depth else math.pi
    distance = max(1.1 * max(width, depth), 1.6 * min(width, depth))
    back, up = distance * math.cos(sdf.CAMERA_PITCH), distance * math.sin(sdf.CAMERA_PITCH)
    x = (room.west + room.east) / 2 - back * math.cos(yaw)
    y = (room.south + room.north) / 2 - back * math.sin(yaw)
    return x, y, up + 0.9, *Rotation.from_euler("ZY", (yaw, sdf.CAMERA_PITCH)).as_quat().tolist()
