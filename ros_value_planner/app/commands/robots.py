"""Choosing a robot, and starting the nodes with it."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Self

import typer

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

EMBEDDED, PYROBOSIM, GAZEBO = "embedded", "pyrobosim", "gazebo"
_SIMULATORS = {EMBEDDED: "embedded_robot", PYROBOSIM: "pyrobosim_robot", GAZEBO: "gazebo_robot"}
_NOT_FOR_ALL = "faults", "lasting", "fault_script", "scenario", "gui", "film"

DryRunOption = Annotated[
    bool, typer.Option("--dry-run", help="With a robot file: show what would be sent to it.")
]


@dataclass(frozen=True)
class RobotNodes:
    """The planner's nodes, and a robot."""

    # A simulator's name, or a robot file.
    robot: str
    dry_run: bool = False

    @classmethod
    def of(cls, robot: str, dry_run: bool) -> Self:
        name = robot.lower()
        if name in _SIMULATORS and dry_run:
            raise InputError(Place("--dry-run"), "give a robot file, with --robot")
        if not (name in _SIMULATORS or Path(robot).suffix or user_path(robot).exists()):
            raise InputError(Place("--robot"), unknown("robot", robot, [*_SIMULATORS, "FILE.yaml"]))
        return cls(name if name in _SIMULATORS else robot, dry_run)

    @property
    def is_simulated(self) -> bool:
        return self.robot in _SIMULATORS

    @property
    def is_real(self) -> bool:
        return not (self.is_simulated or self.dry_run)

    @property
    def nodes(self) -> tuple[str, ...]:
        return (*ports.PLANNER_NODES, _SIMULATORS.get(self.robot, ports.ROBOT_BRIDGE))

    def options(self, given: Mapping[str, Any]) -> dict[str, Any]:
        taken = NODES[self.nodes[-1]].settings.model_fields
        for name in _NOT_FOR_ALL:
            if given.get(name) and name not in taken:
                raise InputError(Place(f"--{name.replace('_', '-')}"), "not for this robot")
        own: dict[str, Any] = {"awaits_capabilities": self.robot != EMBEDDED}
        own |= {} if self.is_simulated else {"robot": self.robot}
        if self.is_real:
            own |= {"start_paused": True, "launch_id": uuid.uuid4().hex}
            own["state_folder"] = str(own_folder() / "state")
        return own | dict(given)

    def check(self, options: Mapping[str, Any]) -> None:
        """Here, a bad file is reported at once; its node would take longer."""
        spec = NODES[self.nodes[-1]]
        if self.robot != EMBEDDED and not self.dry_run:
            spec.build(spec.settings.among(options, "option"))

    def start(
        self,
        options: Mapping[str, Any],
        narrator: Narrator,
        output: Output,
        *,
        in_process: bool,
        domain: int | None = None,
        network: bool = False,
        onlookers: Mapping[str, Core] | None = None,
    ) -> None:
        """The `onlookers` run in this process, beside the narrator."""
        beside = dict(onlookers or {})
        settings = {name: NODES[name].settings.among(options, "option") for name in self.nodes}
        if self.dry_run:
            specs = NODES | {
                ports.ROBOT_BRIDGE: NodeSpec(BridgeSettings, partial(build_bridge, dry_run=True))
            }
            cores = {name: specs[name].described(name, own) for name, own in settings.items()}
            output.note("a dry run: nothing is sent, and every step is taken to work")
            run_in_process(beside | cores | {"narrator": narrator})
        elif in_process and not self.is_real:
            cores = {name: NODES[name].described(name, own) for name, own in settings.items()}
            run_in_process(beside | cores | {"narrator": narrator})
        else:
            from ros_value_planner.app.commands.over_ros import run_over_ros

            if self.is_real:
                output.note(f"what the robot believes is kept in {options['state_folder']}")
            network |= self.is_real
            output.exit_code = run_over_ros(
                settings, narrator, [*beside.values()], domain, network, output.note
            )
