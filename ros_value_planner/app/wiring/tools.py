"""Building the cores of the recorder, the live page and the bag player."""

import os
import sys
from typing import IO, TYPE_CHECKING

from ros_value_planner.app.settings import AUTO, PageSettings, PlayerSettings, RecorderSettings
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import read_yaml, user_path
from ros_value_planner.messages.bus import Core

if TYPE_CHECKING:
    from ros_value_planner.tools.bags.bag import Bag
    from ros_value_planner.tools.bags.recorder import Recorder

_MEGABYTE = 1e6


def build_recorder(settings: RecorderSettings) -> "Recorder":
    from ros_value_planner.tools.bags.recorder import Recorder

    folder = settings.bag_folder()
    if folder is None:
        raise InputError(Place("record"), "give a new folder")
    split_bytes = settings.split_megabytes * _MEGABYTE
    limit_bytes = settings.record_megabytes * _MEGABYTE
    return Recorder(folder, split_bytes, limit_bytes)


def build_page(settings: PageSettings, screen: IO[str] | None = None) -> Core:
    """Build the live page. It prints its address on `screen`, or else on standard output."""
    from ros_value_planner.tools.pages.access import TOKEN_VARIABLE, AccessControl
    from ros_value_planner.tools.pages.live import LivePage

    address = None if settings.page_address.lower() == AUTO else settings.page_address
    access = AccessControl.at(address, os.environ.get(TOKEN_VARIABLE, "").strip())
    return LivePage(access, screen or sys.stdout)


def build_player(settings: PlayerSettings, bag: "Bag | None" = None) -> Core:
    """Build the bag player. It plays observations, or sensor topics if it has a robot file."""
    from ros_value_planner.robots.bridge.robot import check_classes, read_robot
    from ros_value_planner.tools.bags.bag import Bag
    from ros_value_planner.tools.bags.planner_topics import PlannerTopics
    from ros_value_planner.tools.replay.feeds import Feed, ObservationFeed, SensorFeed
    from ros_value_planner.tools.replay.player import Player

    if not settings.bag:
        raise InputError(Place("bag"), "give a bag")
    bag = bag or Bag(user_path(settings.bag))
    feed: Feed
    namespace = None if settings.bag_namespace == AUTO else settings.bag_namespace
    robot_file = settings.robot_file()
    if robot_file is None:
        feed = ObservationFeed(PlannerTopics(bag, namespace), settings.pddl_domain())
    elif settings.home.lower() in ("", "none") and not settings.task():
        raise InputError(Place("home"), "give the home that the bag was recorded in")
    else:
        home = settings.initial_home()
        robot = read_robot(read_yaml(robot_file), home.state.universe)
        check_classes(robot, home.new_object_defaults, home.state.domain)
        feed = SensorFeed(
            bag, robot, home.state, home.new_object_defaults, (namespace or "").strip("/")
        )
    return Player(feed, settings.speed, settings.reasoner_timeout)
