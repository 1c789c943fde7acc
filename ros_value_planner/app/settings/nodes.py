"""One class of settings for each node. To add a ROS parameter, add a field to the node's class."""

import datetime
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from ros_value_planner.app.settings.shared import (
    AUTO,
    DEFAULT_SPEED,
    GrounderClientSettings,
    HomeSettings,
    LeaseSettings,
    ModelSettings,
    PacedSettings,
    RuleSettings,
    Settings,
    SightSettings,
    StateSettings,
    optional_path,
)
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import config_folder, read_yaml
from ros_value_planner.monitor.config import MonitorParameters
from ros_value_planner.monitor.recovery.error_matrix import ErrorMatrix
from ros_value_planner.robots.simulator.fault_script import ScriptedFault, read_fault_script
from ros_value_planner.world.clock import parse_date, seconds_since_midnight
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.knowledge import config_file
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.requests.request_file import request_goal_for
from ros_value_planner.world.state import State, Universe

DEFAULT_PERSONA = "balanced"
DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_METHOD = "agenda"
DEFAULT_READER = "bundled"
DEFAULT_MEGABYTES = 2000


class SceneGraphSettings(HomeSettings, StateSettings, SightSettings):
    """The parameters of scene_graph."""

    memory: str = Field(
        "", description="A file for the robot's experience. If empty, it is in the state folder."
    )
    memory_megabytes: float = Field(
        20,
        ge=1,
        le=2000,
        description="Megabytes that the memory may use. Then the oldest scenes are deleted.",
    )
    recalled_scenes: int = Field(
        3, ge=0, le=20, description="The maximum number of past scenes to recall for a decision."
    )
    recall_distance: float = Field(
        1,
        ge=0,
        le=2,
        description="The maximum distance, from 0 to 2, between this scene and a recalled one.",
    )
    learns_routines: bool = Field(
        True, description="Whether to keep a history of the home, and learn its routines from it."
    )
    encoder_weights: str = Field(
        "", description="A weights file from `train`, to use instead of the bundled one."
    )
    encoder: str = Field(
        DEFAULT_ENCODER, description="The sentence encoder for scenes: a name, a folder, or 'none'."
    )

    def initial_home(self) -> Home:
        """Return the first belief. With no home it is empty, and only observations fill it."""
        if optional_path(self.home) or self.has_task:
            return self.initially_known(super().initial_home())
        empty = State(Universe(self.pddl_domain(), ()), frozenset(), {})
        return Home(empty, new_object_defaults=NewObjectDefaults.of(self.knowledge()))

    def weights_file(self) -> Path | None:
        return optional_path(self.encoder_weights)

    def memory_file(self) -> Path | None:
        return optional_path(self.memory) or self.state_file("memory")


class ReasonerSettings(GrounderClientSettings, ModelSettings, StateSettings):
    """The parameters of value_reasoner."""

    persona: str = Field(
        DEFAULT_PERSONA,
        description="The name of a bundled persona, a persona file, or a few sentences.",
    )
    method: str = Field(
        DEFAULT_METHOD,
        description="The decision method: 'agenda', 'paper', or the name of a baseline.",
    )
    critics: str = Field(
        "none", description="The names of the critic plug-ins to use, separated by commas."
    )
    critic_rounds: int = Field(
        3,
        ge=0,
        le=20,
        description="The maximum number of reviews of one decision. 0 turns the critic off.",
    )
    tolerance: float = Field(
        0.1,
        ge=0,
        description="The margin by which an agenda must beat another to count as better, "
        "as a fraction of what one subgoal gains.",
    )
    reader: str = Field(
        DEFAULT_READER,
        description="The reader of requests in words: 'bundled', a folder from "
        "`train-reader`, or 'none' for rules alone.",
    )
    model_writes: bool = Field(
        False, description="Whether the model writes whole agendas, and the meaning of requests."
    )
    shows_consequences: bool = Field(
        True, description="Whether the model is told what each option would lead to."
    )
    lookahead_minutes: float = Field(
        20, gt=0, le=240, description="Minutes of robot time that an agenda covers."
    )
    search_tries: int = Field(
        3000, ge=0, le=10**6, description="The number of subgoal orders to try in each review."
    )
    thinking_seconds: float = Field(
        1, ge=0, description="Seconds that an agenda allows for deciding before each subgoal."
    )

    def reader_weights(self) -> Path | None:
        """Return the trained reader's folder, or None if only the rules are to read."""
        if self.reader == DEFAULT_READER:
            return config_folder() / "reader"
        return optional_path(self.reader)


class GrounderSettings(RuleSettings):
    """The parameters of pddl_grounder."""

    planner_timeout: float = Field(
        20, gt=0, le=1e6, description="Seconds that the planner may spend on one goal."
    )
    improve_seconds: float = Field(
        0, ge=0, description="Seconds to spend looking for a cheaper plan for a large goal."
    )
    planner_megabytes: int = Field(
        DEFAULT_MEGABYTES, gt=0, description="Megabytes of memory that the planner may use."
    )
    engine: str = Field(
        "auto",
        description="A unified-planning engine, or 'auto' to choose one that suits the problem.",
    )


def _time_from_yaml(value: object) -> object:
    """The ROS tools read 21:50 by YAML 1.1, in which it is the number 1310, in base 60."""
    if isinstance(value, int) and 60 <= value <= 24 * 60:
        return f"{value // 60:02}:{value % 60:02}"
    return value


def _checked_time(text: str) -> str:
    if text != AUTO:
        seconds_since_midnight(text)
    return text


def _checked_date(text: str) -> str:
    if text != AUTO:
        parse_date(text)
    return text


class MonitorSettings(MonitorParameters, GrounderClientSettings, StateSettings, SightSettings):
    """The parameters of execution_monitor: its own, and those that name its files."""

    start_time: Annotated[str, BeforeValidator(_time_from_yaml), AfterValidator(_checked_time)] = (
        Field(
            AUTO, description="The time of day at the start, as HH:MM, or 'auto' to read the clock."
        )
    )
    start_date: Annotated[str, AfterValidator(_checked_date)] = Field(
        AUTO, description="The date at the start, as YYYY-MM-DD, or 'auto' for the local date."
    )
    request: str = Field(
        "", description="A request to carry out at the start, in words or as a file."
    )
    speaker: str = Field("", description="The name of the resident who makes that request.")
    agree: bool = Field(
        False, description="Whether to accept the robot's offer if that request cannot be met."
    )

    def first_request(self) -> RequestGoal | None:
        """Return the request to carry out at the start, if there is one."""
        if self.request in ("", "none"):
            return None
        if self.has_task:
            raise InputError(Place("request"), "it needs a home, and not a PDDL problem")
        speaker = "" if self.speaker == "none" else self.speaker
        return replace(request_goal_for(self.request), agrees=self.agree, speaker=speaker)

    def start_seconds(self) -> float | None:
        """Return the start time in seconds since midnight, or None if the clock gives it."""
        return None if self.start_time == AUTO else seconds_since_midnight(self.start_time)

    def first_date(self) -> datetime.date | None:
        """Return the date at the start, or None if the clock gives it."""
        return None if self.start_date == AUTO else parse_date(self.start_date)

    def error_matrix(self) -> ErrorMatrix:
        return read_yaml(config_file(self.config_folder(), "recovery.yaml")).parse(ErrorMatrix)


class BridgeSettings(LeaseSettings, RuleSettings, StateSettings):
    """The parameters of robot_bridge."""

    robot: str = Field(
        "", description="The robot file, which maps skills and facts to the robot's ROS interfaces."
    )


class GazeboSettings(PacedSettings):
    """The parameters of gazebo_robot."""

    scenario: str = Field("", description="A file of disturbances to inject during the run.")
    gui: bool = Field(False, description="Whether to open Gazebo's window.")
    film: str = Field("", description="A GIF file to record the run in.")

    def scenario_file(self) -> Path | None:
        return optional_path(self.scenario)

    def film_file(self) -> Path | None:
        return optional_path(self.film)


class SimulatorSettings(PacedSettings):
    """The parameters of pyrobosim_robot. The embedded robot has them too."""

    faults: float = Field(
        0, ge=0, le=1, description="The fraction of actions that fail, from 0 to 1."
    )


class RobotSettings(SimulatorSettings, SightSettings):
    """The parameters of embedded_robot."""

    lasting: float = Field(
        0, ge=0, le=1, description="The fraction of faults that persist, from 0 to 1."
    )
    fault_script: str = Field("", description="A file of faults to inject at particular steps.")

    def scripted_faults(self, universe: Universe) -> tuple[ScriptedFault, ...]:
        path = optional_path(self.fault_script)
        return read_fault_script(read_yaml(path), universe) if path else ()


class NarratorSettings(Settings):
    """The parameters of narrator."""

    simulated: bool = Field(
        False, description="Whether to report the simulator's score instead of the monitor's."
    )


class RecorderSettings(Settings):
    """The parameters of recorder."""

    record: str = Field("", description="A new folder to write the bag to.")
    split_megabytes: float = Field(
        100, ge=0.1, description="Megabytes after which the bag starts a new file."
    )
    record_megabytes: float = Field(
        2000, ge=1, description="Megabytes that the bag may use. Then its oldest files are deleted."
    )

    def bag_folder(self) -> Path | None:
        return optional_path(self.record)


class PageSettings(Settings):
    """The parameters of live_page."""

    page_address: str = Field(
        AUTO,
        description="The page's address, as [HOST:]PORT, or 'auto' for a free port on loopback.",
    )


class PlayerSettings(HomeSettings):
    """The parameters of bag_player."""

    bag: str = Field("", description="The bag to play: a rosbag2 folder, or one data file.")
    bag_namespace: str = Field(
        AUTO, description="The namespace of the robot in the bag, or 'auto' for the first one."
    )
    robot: str = Field(
        "", description="A robot file. If it is set, facts are read from the bag's sensor topics."
    )
    speed: float = Field(
        DEFAULT_SPEED, gt=0, le=1e4, description="Seconds of the bag to play per real second."
    )
    reasoner_timeout: float = Field(180, gt=0, description="Seconds to wait for a decision.")

    def robot_file(self) -> Path | None:
        return optional_path(self.robot)
