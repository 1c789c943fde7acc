"""Choosing the robot for `run` and `execute`, and running the nodes with it."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

from ros_value_planner.app.commands.output import Output
from ros_value_planner.app.settings import BridgeSettings
from ros_value_planner.app.wiring.cores import NODES, NodeSpec
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.app.wiring.robots import build_bridge
from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import own_folder, user_path
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Core
from ros_value_planner.tools.narrator import Narrator

EMBEDDED = "embedded"
PYROBOSIM = "pyrobosim"
GAZEBO = "gazebo"
_SIMULATORS = {EMBEDDED: "embedded_robot", PYROBOSIM: "pyrobosim_robot", GAZEBO: "gazebo_robot"}
# Only some robots accept these options.
_ROBOT_OPTIONS = ("faults", "lasting", "fault_script", "scenario", "gui", "film")


@dataclass(frozen=True)
class RobotNodes:
    """The planner's four nodes, and the node of one robot."""

    # This is a simulator's name, or the path of a robot file.
    robot: str
    dry_run: bool = False
    # Whether the robot of a robot file is in a simulator of the user's own.
    use_sim_time: bool = False

    @classmethod
    def from_options(cls, robot: str, dry_run: bool, use_sim_time: bool) -> Self:
        """Read the options about the robot. Raise InputError if they are not valid together."""
        name = robot.lower()
        if name in _SIMULATORS and dry_run:
            raise InputError(Place("--dry-run"), "give a robot file, with --robot")
        if name in _SIMULATORS and use_sim_time:
            raise InputError(Place("--use-sim-time"), "give a robot file, with --robot")
        if not (name in _SIMULATORS or Path(robot).suffix or user_path(robot).exists()):
            raise InputError(Place("--robot"), unknown("robot", robot, [*_SIMULATORS, "FILE.yaml"]))
        return cls(name if name in _SIMULATORS else robot, dry_run, use_sim_time)

    @property
    def is_simulated(self) -> bool:
        return self.robot in _SIMULATORS

    @property
    def is_real(self) -> bool:
        """Whether commands are sent to a real robot."""
        return not (self.is_simulated or self.dry_run)

    @property
    def robot_node(self) -> str:
        return _SIMULATORS.get(self.robot, ports.ROBOT_BRIDGE)

    @property
    def names(self) -> tuple[str, ...]:
        return (*ports.PLANNER_NODES, self.robot_node)

    def complete_options(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Add this robot's defaults. Raise InputError for an option that it does not accept."""
        accepted = NODES[self.robot_node].settings.model_fields
        for name in _ROBOT_OPTIONS:
            if given.get(name) and name not in accepted:
                raise InputError(Place(f"--{name.replace('_', '-')}"), "not for this robot")
        defaults: dict[str, Any] = {"awaits_capabilities": self.robot != EMBEDDED}
        if not self.is_simulated:
            defaults["robot"] = self.robot
        if self.is_real:
            defaults["start_paused"] = True
            defaults["launch_id"] = uuid.uuid4().hex
        # A simulated home starts afresh, and must not change what the real robot believes.
        if self.is_real and not self.use_sim_time:
            defaults["state_folder"] = str(own_folder() / "state")
        return defaults | dict(given)

    def check_robot_files(self, options: Mapping[str, Any]) -> None:
        """Build the robot's core once, so that a bad file is reported before any node starts."""
        spec = NODES[self.robot_node]
        if self.robot != EMBEDDED and not self.dry_run:
            spec.build(spec.settings.among(options, "option"))

    def run(
        self,
        options: Mapping[str, Any],
        narrator: Narrator,
        output: Output,
        *,
        in_process: bool,
        domain: int | None = None,
        network: bool = False,
        extra_cores: Mapping[str, Core] | None = None,
    ) -> None:
        """Run the nodes until the run ends. The narrator and `extra_cores` run in this process."""
        extra = dict(extra_cores or {})
        settings = {name: NODES[name].settings.among(options, "option") for name in self.names}
        if self.dry_run or (in_process and not self.is_real):
            cores = {name: self._spec(name).described(name, settings[name]) for name in self.names}
            if self.dry_run:
                output.note("a dry run: nothing is sent, and every step is assumed to succeed")
            run_in_process(extra | cores | {"narrator": narrator})
            return
        from ros_value_planner.app.commands.over_ros import run_over_ros

        if self.is_real and options.get("state_folder"):
            output.note(f"what the robot believes is kept in {options['state_folder']}")
        output.exit_code = run_over_ros(
            settings,
            narrator,
            extra_cores=list(extra.values()),
            domain=domain,
            use_network=network or self.is_real,
            use_sim_time=self.is_simulated or self.use_sim_time,
            note=output.note,
        )

    def _spec(self, name: str) -> NodeSpec:
        if self.dry_run and name == ports.ROBOT_BRIDGE:
            return NodeSpec(BridgeSettings, partial(build_bridge, dry_run=True))
        return NODES[name]
