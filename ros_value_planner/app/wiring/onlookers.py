"""Building the recorder, the live page and the bag player."""

import os
import sys
from typing import IO, TYPE_CHECKING

from ros_value_planner.app.settings import AUTO, PageSettings, PlayerSettings, RecorderSettings
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import read_yaml, user_path
from ros_value_planner.messages.bus import Core

if TYPE_CHECKING:
    from ros_value_planner.tools.bags.bag import Bag

_MEGABYTE = 1e6


def build_recorder(settings: RecorderSettings) -> Core:
    from ros_value_planner.tools.bags.recorder import Recorder

    if (folder := settings.bag_folder()) is None:
        raise InputError(Place("record"), "give a new folder")
    sizes = settings.split_megabytes * _MEGABYTE, settings.record_megabytes * _MEGABYTE
    return Recorder(folder, *sizes)


def build_page(settings: PageSettings, screen: IO[str] | None = None) -> Core:
    from ros_value_planner.tools.pages.access import TOKEN_VARIABLE, AccessControl
    from ros_value_planner.tools.pages.live import LivePage

    address = None if settings.page_address.lower() == AUTO else settings.page_address
    door = AccessControl.at(address, os.environ.get(TOKEN_VARIABLE, "").strip())
    return LivePage(door, screen or sys.stdout)


def build_player(settings: PlayerSettings, bag: "Bag | None" = None) -> Core:
    from ros_value_planner.robots.bridge.robot import check_classes, read_robot
    from ros_value_planner.tools.bags.bag import Bag
    from ros_value_planner.tools.bags.our_topics import OurTopics
    from ros_value_planner.tools.replay.feeds import Feed, ObservationFeed, SensorFeed
    from ros_value_planner.tools.replay.player import Player

    if not settings.bag:
        raise InputError(Place("bag"), "give a bag")
    bag = bag or Bag(user_path(settings.bag))
    feed: Feed
    namespace = None if settings.bag_namespace == AUTO else settings.bag_namespace
    if (path := settings.robot_file()) is None:
        feed = ObservationFeed(OurTopics(bag, namespace), settings.pddl_domain())
    elif settings.home.lower() in ("", "none") and not settings.task():
        raise InputError(Place("home"), "give the home that the bag was recorded in")
    else:
        home = settings.starting_point()
        robot, newcomers = read_robot(read_yaml(path), home.state.universe), home.newcomers
        check_classes(robot, newcomers, home.state.domain)
        feed = SensorFeed(bag, robot, home.state, newcomers, (namespace or "").strip("/"))
    return Player(feed, settings.speed, settings.reasoner_timeout)
