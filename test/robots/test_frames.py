"""Tests the buffer of TF transforms."""

import math

import pytest

from ros_value_planner.robots.site.frames import FrameError, Frames


def transform(parent, child, stamp=0, x=0.0, yaw=0.0):
    header = {"frame_id": parent, "stamp": {"sec": stamp, "nanosec": 0}}
    rotation = {"x": 0, "y": 0, "z": math.sin(yaw / 2), "w": math.cos(yaw / 2)}
    moved = {"translation": {"x": x, "y": 0, "z": 0}, "rotation": rotation}
    return {"transforms": [{"header": header, "child_frame_id": child, "transform": moved}]}


@pytest.fixture
def frames():
    frames = Frames()
    frames.add_transforms(transform("base", "camera", x=1), is_static=True)
    frames.add_transforms(transform("/map", "base", 12, x=2, yaw=math.pi), is_static=False)
    frames.add_transforms(transform("map", "base", 10), is_static=False)
    return frames


@pytest.mark.parametrize(("stamp", "expected"), [(10, (1, 0)), (12, (1, 0)), (0, (1, 0))])
def test_a_frame_is_located_at_a_stamp(frames, stamp, expected):
    assert tuple(frames.locate("camera", "map", stamp).position[:2]) == pytest.approx(expected)
    assert frames.locate("base", "map", stamp).position[0] == (0 if stamp == 10 else 2)


def test_a_pose_between_two_stamps_is_interpolated(frames):
    x, y, _ = frames.locate("camera", "map", 11).position
    assert (x, abs(y)) == pytest.approx((1, 1))


@pytest.mark.parametrize(
    ("frame", "stamp", "cause"),
    [("camera", 13, "1.0 s behind"), ("camera", 9, "newer than"), ("lidar", 0, "no transform")],
)
def test_an_unknown_transform_is_not_extrapolated_or_guessed(frames, frame, stamp, cause):
    with pytest.raises(FrameError, match=cause):
        frames.locate(frame, "map", stamp)


def test_a_loop_is_reported(frames):
    frames.add_transforms(transform("camera", "map"), is_static=True)
    with pytest.raises(FrameError, match="loop"):
        frames.locate("camera", "map")
