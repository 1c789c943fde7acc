"""Tests how a real robot's sensor topics change the belief, over real DDS."""

import math
import random

import pytest
from geometry_msgs.msg import PoseWithCovarianceStamped
from support.probe import LATCHED
from support.stand_in_robot import StandInRobot, Thing

NO_BOOK = {"home": [("{on_top: [book_1]}", "")]}
ON_THE_COUNTER = ["(on_surface cup_1 counter_1)", "(on_surface cup_2 counter_1)"]


def test_a_battery_of_nan_is_unknown_and_one_of_15_is_flagged(rig):
    robot = StandInRobot(rig.probe, percentage=0.4)
    rig.open()
    rig.probe.until(lambda: rig.level("battery") == pytest.approx(0.4))
    robot.percentage = math.nan
    rig.probe.until(lambda: rig.level("battery") is None)
    robot.percentage = 0.15
    rig.probe.until(lambda: rig.level("battery") == pytest.approx(0.15))
    assert rig.reported("percentage") == []
    robot.percentage = 15.0
    rig.probe.until(lambda: rig.reported("percentage is 15, not from 0 to 1"))
    rig.probe.until(lambda: rig.level("battery") is None)
    assert rig.facts("charged") == []


def test_two_cups_a_flicker_and_a_jump_in_localisation_make_no_false_objects(rig):
    cups = [Thing("cup", (7.5, 1.9, 0.94)), Thing("cup", (7.5, 2.1, 0.94))]
    robot = StandInRobot(rig.probe, (6, 2, 0), cups)
    rng = random.Random(0)

    def detect_with_noise(things):
        seen = [t for t in things if rng.random() < 0.7]
        seen = [Thing(t.label, [rng.gauss(x, 0.01) for x in t.position]) for t in seen]
        if rng.random() < 0.1:
            seen.append(Thing("cup", (7.7, 2.3, 0.94)))  # This is a false detection.
        return rng.sample(seen, len(seen))

    robot.detects = detect_with_noise
    rig.open(edits=NO_BOOK)
    rig.probe.until(lambda: rig.facts("on_surface") == ON_THE_COUNTER)
    settled = len(rig.scenes) - 1
    for drift in ((0.0, 0.0), (0.3, 0.25), (0.0, 0.0)):
        robot.drift = drift
        rig.probe.spin_for(4)
    robot.place = 6, 2, math.pi
    rig.probe.spin_for(4)
    for scene in rig.scenes[settled:]:
        assert {thing.name for thing in scene.objects if thing.type == "item"} == {"cup_1", "cup_2"}
        assert sum(fact.name == "on_surface" for fact in scene.facts) == 2

    robot.things.pop()
    robot.place = 6, 2, 0
    rig.probe.until(lambda: len(rig.facts("on_surface")) == 1, 20)


def test_a_latched_pose_gives_the_room_until_it_is_stale(rig):
    pose = PoseWithCovarianceStamped()
    pose.header.frame_id = "map"
    pose.pose.pose.position.x = 6.0
    pose.pose.pose.position.y = 2.0
    rig.probe.node.create_publisher(type(pose), "amcl_pose", LATCHED).publish(pose)
    rig.open(edits={"robot": [("frame: base_link", "topic: amcl_pose")]})
    rig.probe.until(lambda: rig.reported("nothing from 'amcl_pose' for 5 s"))
    assert any(
        f.arguments == ["kitchen"] for s in rig.scenes for f in s.facts if f.name == "agent_at"
    )
    rig.probe.until(lambda: rig.facts("agent_at") == [])
