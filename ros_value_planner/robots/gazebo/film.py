"""Records a run as an animated GIF, with a camera above the room that the robot is in."""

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
from ros_value_planner.robots.gazebo.live_home import LiveHome

_MAX_FRAMES = 600
_FRAME_MILLISECONDS = 80
_CAPTION_HEIGHT = 24
# A GIF begins with its version and its size.
_GIF_HEADER = struct.pack("<6sHH", b"GIF89a", sdf.FRAME_WIDTH, sdf.FRAME_HEIGHT)
_FILM_FORMAT = OutputFormat("a film of a run", lambda head: head.startswith(_GIF_HEADER))


class Film:
    """The frames of a film. Creating it raises InputError if its file could not be written."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".gif" or not os.path.isdir(path.parent):
            raise InputError(Place(str(path)), "a film is a .gif file in a folder that exists")
        _FILM_FORMAT.check(path)
        self._path = path
        self._frames: list[Image.Image] = []
        self._saved_frame_count: int | None = None
        self._camera_room: str | None = None
        self._font = ImageFont.load_default(15)

    def record(self, home: LiveHome, seconds: float, caption: str) -> None:
        """Add the camera's new picture, if any, and move the camera to the robot's room."""
        image = home.gazebo.image
        home.gazebo.image = None
        if image and self._camera_room and len(self._frames) < _MAX_FRAMES:
            whole_minutes, whole_seconds = divmod(int(seconds), 60)
            text = f"{whole_minutes:02}:{whole_seconds:02}   {caption}"
            draw = ImageDraw.Draw(image)
            draw.rectangle((0, 0, image.width, _CAPTION_HEIGHT), fill="black")
            draw.text((8, 3), text, fill="white", font=self._font)
            self._frames.append(image.quantize(dither=Image.Dither.NONE))
        room = home.house.room_at(*home.hardware.base[:2])
        if room and room != self._camera_room:
            self._camera_room = room
            home.gazebo.command("teleport", sdf.CAMERA, _camera_pose(home.house.rooms[room]))

    def save(self) -> str | None:
        """Write the file if there are new frames. Return a warning if that fails, or else None."""
        if self._saved_frame_count == len(self._frames):
            return None
        self._saved_frame_count = len(self._frames)
        if not self._frames:
            return f"{self._path} was not written, as Gazebo's camera gave no picture"
        first, *rest = self._frames
        gif = io.BytesIO()
        first.save(
            gif, "GIF", save_all=True, append_images=rest, duration=_FRAME_MILLISECONDS, loop=0
        )
        try:
            _FILM_FORMAT.write(self._path, gif.getvalue())
        except InputError as error:
            return str(error)
        return None


def _camera_pose(room: Rectangle) -> tuple[float, ...]:
    """Return a position and a quaternion that look down at the room from one of its long sides."""
    width = room.east - room.west
    depth = room.north - room.south
    yaw = math.pi / 2 if width >= depth else math.pi
    distance = max(1.1 * max(width, depth), 1.6 * min(width, depth))
    horizontal_distance = distance * math.cos(sdf.CAMERA_PITCH)
    centre_x, centre_y = room.centre
    x = centre_x - horizontal_distance * math.cos(yaw)
    y = centre_y - horizontal_distance * math.sin(yaw)
    z = distance * math.sin(sdf.CAMERA_PITCH) + 0.9
    quaternion = Rotation.from_euler("ZY", (yaw, sdf.CAMERA_PITCH)).as_quat().tolist()
    return (x, y, z, *quaternion)
