"""Readings and detections, without ROS."""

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
from ros_value_planner.robots.bridge.concerns import Concerns
from ros_value_planner.robots.bridge.robot import read_robot
from ros_value_planner.robots.bridge.sensors import Findings, Sensor
from ros_value_planner.robots.bridge.sight import Glance, Sighting
from ros_value_planner.robots.bridge.tracker import Tracker
from ros_value_planner.robots.site.frames import Frames
from ros_value_planner.robots.site.poses import Pose
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.homes.newcomers import NewObjectDefaults

ON_COUNTER, ON_TABLE = (fact(f"(on_surface book_1 {top})") for top in ("counter_1", "table_1"))
AT_COUNTER, AT_TABLE = Pose.at(6, 2, 1), Pose.at(1.9, 2, 1, yaw=math.pi)
BOOK, MOVED_BOOK = Sighting("book", Pose.at(7.5, 2, 0.93)), Sighting("book", Pose.at(0.4, 2, 0.73))


def opened(folder, **edits):
    copy_files(folder, **edits)
    home = load_home(str(folder / "home.yaml"), KNOWLEDGE).state
    return read_robot(read_yaml(folder / "robot.yaml"), home.universe), home


class Watcher:
    def __init__(self, folder):
        robot, self.belief = opened(folder)
        self._camera, self._frames = robot.file.detections.cameras[0], 0
        newcomers = NewObjectDefaults(KNOWLEDGE.vocabulary, KNOWLEDGE.kinds)
        self._tracker = Tracker(robot.file.detections, robot.site, newcomers)

    def watch(self, seconds, eye, *sightings):
        """Returns the new objects, and where each book is believed to be."""
        for _ in range(int(seconds * 5)):
            self._frames += 1
            glance = Glance(self._frames / 5, list(sightings), self._camera, eye, Pose.at())
            self._tracker.take(glance, self.belief)
            self._tracker.tell(found := Findings(), self.belief)
            if found.objects:
                return [thing.name for thing in found.objects]
            facts = (self.belief.facts - found.truth.keys()) | {
                each for each, holds in found.truth.items() if holds
            }
            self.belief = replace(self.belief, facts=frozenset(facts))
        return [each for each in self.belief.facts if each.name == "on_surface"]


def test_out_of_view_is_not_absent_but_an_empty_place_is(tmp_path):
    watcher = Watcher(tmp_path)
    assert watcher.watch(2, AT_COUNTER, BOOK) == [ON_COUNTER]
    assert watcher.watch(20, Pose.at(6, 2, 1, yaw=math.pi)) == [ON_COUNTER]
    assert watcher.watch(20, Pose.at(4.2, 2, 1)) == [ON_COUNTER]
    assert watcher.watch(1, AT_COUNTER) == [ON_COUNTER]
    assert watcher.watch(2, AT_COUNTER) == []


def test_a_thing_that_went_missing_is_the_one_that_turns_up(tmp_path):
    watcher = Watcher(tmp_path)
    watcher.watch(3, AT_COUNTER)
    assert watcher.watch(2, AT_TABLE, MOVED_BOOK) == [ON_TABLE]


def test_a_second_one_is_new_only_once_it_has_lasted(tmp_path):
    watcher, other = Watcher(tmp_path), Sighting("book", Pose.at(7.5, 2.3, 0.93))
    watcher.watch(2, AT_COUNTER, BOOK)
    assert watcher.watch(0.4, AT_COUNTER, BOOK, other) == [ON_COUNTER]
    assert watcher.watch(2, AT_COUNTER, BOOK, other) == ["book_2"]


def test_a_glint_never_becomes_an_object(tmp_path):
    for seed in range(10):
        watcher, rng = Watcher(tmp_path), random.Random(seed)
        for _ in range(150):
            glint = [Sighting("cup", Pose.at(7.5, 2.3, 0.93))] * (rng.random() < 0.1)
            assert watcher.watch(0.2, AT_COUNTER, BOOK, *glint) == [ON_COUNTER]


def test_a_battery_in_percent_is_not_charged_for_ever(tmp_path):
    robot, home = opened(tmp_path)
    sensor = Sensor(robot.readings[-1], robot.site, Frames(), 0)
    for percentage, status, is_charged in ((100.0, 4, True), (math.nan, 4, True), (50.0, 2, False)):
        sensor.take({"percentage": percentage, "power_supply_status": status}, 0)
        sensor.tell(found := Findings(), home, 0)
        assert found.truth == {fact("(charged)"): is_charged}


@pytest.fixture
def follow(tmp_path):
    def follow(entry, messages):
        robot, home = opened(tmp_path, robot=[("  - charged\n", f"  - charged\n  - {entry}\n")])
        sensor = Sensor(robot.readings[-1], robot.site, Frames(), 0)
        for now, message in enumerate(messages):
            if message:
                sensor.take(message, now)
            sensor.tell(found := Findings(), home, now)
            yield found.truth[robot.readings[-1].subject]

    return follow


def test_a_threshold_has_hysteresis_and_ages(follow):
    entry = "{topic: gap, fact: (hand_empty), when: data < 1, until: data > 2, stale_after: 1.5}"
    messages = [{"data": gap} for gap in (1.5, 0.5, 1.5, 2.5, 1.5)] + [None, None]
    assert list(follow(entry, messages)) == [False, True, True, False, False, False, None]


@pytest.mark.parametrize(("arrays", "reports"), [(100, 0), (150, 1)])
def test_a_flood_of_detections_is_reported_once(tmp_path, monkeypatch, arrays, reports):
    async def flood():
        following = senses.Senses(bus, robot, home, Mock(), Concerns(bus))
        following.listen(handlers.__setitem__)
        for _ in range(arrays):
            handlers[robot.file.detections.cameras[0].topic]({})

    monkeypatch.setattr(senses, "STARTING_SECONDS", -1)
    (robot, home), bus, handlers = opened(tmp_path), Mock(now=float), {}
    asyncio.run(flood())
    assert bus.report_fallback.call_count == reports
