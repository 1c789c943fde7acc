"""Tests readings and the tracking of detections, without ROS."""

import asyncio
import math
import random
from dataclasses import replace
from unittest.mock import Mock

import pytest
from support.guide import copy_files
from support.worlds import KNOWLEDGE, fact

from ros_value_planner.files import read_yaml
from ros_value_planner.robots.bridge import senses
from ros_value_planner.robots.bridge.active_warnings import ActiveWarnings
from ros_value_planner.robots.bridge.detections import CameraView, Detection
from ros_value_planner.robots.bridge.robot import read_robot
from ros_value_planner.robots.bridge.sensors import Findings, Sensor
from ros_value_planner.robots.bridge.tracker import Tracker
from ros_value_planner.robots.site.frames import Frames
from ros_value_planner.robots.site.poses import Pose
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults

ON_COUNTER = fact("(on_surface book_1 counter_1)")
ON_TABLE = fact("(on_surface book_1 table_1)")
AT_COUNTER = Pose.at(6, 2, 1)
AT_TABLE = Pose.at(1.9, 2, 1, yaw=math.pi)
BOOK = Detection("book", Pose.at(7.5, 2, 0.93))
MOVED_BOOK = Detection("book", Pose.at(0.4, 2, 0.73))


def load_robot(folder, **edits):
    copy_files(folder, **edits)
    home = load_home(str(folder / "home.yaml"), KNOWLEDGE).state
    return read_robot(read_yaml(folder / "robot.yaml"), home.universe), home


class TrackerHarness:
    """Feeds a tracker five pictures a second, and applies its findings to a belief."""

    def __init__(self, folder):
        robot, self.belief = load_robot(folder)
        self._camera = robot.file.detections.cameras[0]
        self._frames = 0
        new_object_defaults = NewObjectDefaults(KNOWLEDGE.vocabulary, KNOWLEDGE.kinds)
        self._tracker = Tracker(robot.file.detections, robot.site, new_object_defaults)

    def watch(self, seconds, camera_pose, *detections):
        """Return the names of new objects as soon as there are any, or else the believed places."""
        for _ in range(int(seconds * 5)):
            self._frames += 1
            view = CameraView(
                self._frames / 5, list(detections), self._camera, camera_pose, Pose.at()
            )
            self._tracker.update(view, self.belief)
            found = Findings()
            self._tracker.add_findings(found, self.belief)
            if found.objects:
                self.new_objects = found.objects
                return [thing.name for thing in found.objects]
            true_facts = {each for each, holds in found.truth.items() if holds}
            facts = (self.belief.facts - found.truth.keys()) | true_facts
            self.belief = replace(self.belief, facts=frozenset(facts))
        return [each for each in self.belief.facts if each.name == "on_surface"]


def test_out_of_view_is_not_absent_but_an_empty_place_is(tmp_path):
    harness = TrackerHarness(tmp_path)
    assert harness.watch(2, AT_COUNTER, BOOK) == [ON_COUNTER]
    assert harness.watch(20, Pose.at(6, 2, 1, yaw=math.pi)) == [ON_COUNTER]
    assert harness.watch(20, Pose.at(4.2, 2, 1)) == [ON_COUNTER]
    assert harness.watch(1, AT_COUNTER) == [ON_COUNTER]
    assert harness.watch(2, AT_COUNTER) == []


def test_a_thing_that_went_missing_is_matched_when_it_is_seen_elsewhere(tmp_path):
    harness = TrackerHarness(tmp_path)
    harness.watch(3, AT_COUNTER)
    assert harness.watch(2, AT_TABLE, MOVED_BOOK) == [ON_TABLE]


def test_a_second_one_is_new_only_once_it_has_lasted(tmp_path):
    harness = TrackerHarness(tmp_path)
    other = Detection("book", Pose.at(7.5, 2.3, 0.93))
    harness.watch(2, AT_COUNTER, BOOK)
    assert harness.watch(0.4, AT_COUNTER, BOOK, other) == [ON_COUNTER]
    assert harness.watch(2, AT_COUNTER, BOOK, other) == ["book_2"]


@pytest.mark.parametrize(("kind", "type_"), [("cup", "item"), ("ottoman", "")])
def test_the_type_of_an_unfamiliar_kind_is_left_open(tmp_path, kind, type_):
    harness = TrackerHarness(tmp_path)
    harness.watch(5, AT_COUNTER, BOOK, Detection(kind, Pose.at(7.5, 2.3, 0.93)))
    assert [(thing.kind, thing.type) for thing in harness.new_objects] == [(kind, type_)]


def test_a_rare_false_detection_never_becomes_an_object(tmp_path):
    for seed in range(10):
        harness = TrackerHarness(tmp_path)
        rng = random.Random(seed)
        for _ in range(150):
            false = [Detection("cup", Pose.at(7.5, 2.3, 0.93))] if rng.random() < 0.1 else []
            assert harness.watch(0.2, AT_COUNTER, BOOK, *false) == [ON_COUNTER]


def test_a_battery_in_percent_is_not_charged_for_ever(tmp_path):
    robot, home = load_robot(tmp_path)
    sensor = Sensor(robot.readings[-1], robot.site, Frames(), 0)
    for percentage, status, is_charged in ((100.0, 4, True), (math.nan, 4, True), (50.0, 2, False)):
        sensor.update_from_message({"percentage": percentage, "power_supply_status": status}, 0)
        found = Findings()
        sensor.add_findings(found, home, 0)
        assert found.truth == {fact("(charged)"): is_charged}


@pytest.fixture
def follow(tmp_path):
    """Give a function that feeds a reading one message a second, and yields its values."""

    def follow(entry, messages):
        robot, home = load_robot(tmp_path, robot=[("  - charged\n", f"  - charged\n  - {entry}\n")])
        sensor = Sensor(robot.readings[-1], robot.site, Frames(), 0)
        for now, message in enumerate(messages):
            if message:
                sensor.update_from_message(message, now)
            found = Findings()
            sensor.add_findings(found, home, now)
            yield found.truth[robot.readings[-1].subject]

    return follow


def test_a_threshold_has_hysteresis_and_goes_stale(follow):
    entry = "{topic: gap, fact: (hand_empty), when: data < 1, until: data > 2, stale_after: 1.5}"
    messages = [{"data": gap} for gap in (1.5, 0.5, 1.5, 2.5, 1.5)] + [None, None]
    assert list(follow(entry, messages)) == [False, True, True, False, False, False, None]


@pytest.mark.parametrize(("arrays", "reports"), [(100, 0), (150, 1)])
def test_a_flood_of_detections_is_reported_once(tmp_path, monkeypatch, arrays, reports):
    async def flood():
        subscriber = senses.Senses(bus, robot, home, Mock(), ActiveWarnings(bus))
        subscriber.listen(handlers.__setitem__)
        for _ in range(arrays):
            handlers[robot.file.detections.cameras[0].topic]({})

    monkeypatch.setattr(senses, "STARTUP_SECONDS", -1)
    robot, home = load_robot(tmp_path)
    bus = Mock(now=float)
    handlers = {}
    asyncio.run(flood())
    assert bus.report_fallback.call_count == reports
