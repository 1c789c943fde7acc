"""The core of the robot_bridge node."""

import asyncio
from dataclasses import dataclass, replace

from ros_value_planner.errors import InputError, Place
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, until, wait_forever
from ros_value_planner.messages.common import Empty, TriggerResponse
from ros_value_planner.messages.robot import Capabilities, SkillGoal, SkillResult
from ros_value_planner.robots.bridge.active_warnings import ActiveWarnings
from ros_value_planner.robots.bridge.announcer import Announcer
from ros_value_planner.robots.bridge.capabilities import (
    limits_for_missing_servers,
    limits_of,
    skill_deadlines,
)
from ros_value_planner.robots.bridge.endpoints import DISCOVERY_SECONDS, Endpoints
from ros_value_planner.robots.bridge.journal import Journal
from ros_value_planner.robots.bridge.keepout import Keepout
from ros_value_planner.robots.bridge.robot import Robot, check_classes
from ros_value_planner.robots.bridge.senses import STARTUP_SECONDS, Senses
from ros_value_planner.robots.bridge.skills import SkillExecutor
from ros_value_planner.robots.safety_stops import SafetyStops
from ros_value_planner.storage.database import Checkpoint
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.state import State
from ros_value_planner.world.values.house_rules import HouseRules

_CAPABILITIES_PERIOD_SECONDS = 0.5
_CLOCK_TOPIC = "/clock"


@dataclass
class Bridge:
    """Gives a real robot the same topics, services and actions as a simulated one.

    With no `journal`, this is a dry run: nothing is sent to the robot, and no sensor is read.
    """

    robot: Robot
    home: State
    new_object_defaults: NewObjectDefaults
    house_rules: HouseRules
    lease: float
    journal: Checkpoint[Journal] | None

    def __post_init__(self) -> None:
        check_classes(self.robot, self.new_object_defaults, self.home.domain)
        if self.journal and (packages := self.robot.missing_packages()):
            cause = f"these packages are not installed, or not sourced: {', '.join(packages)}"
            raise InputError(Place(self.robot.document.source), cause)

    async def run(self, bus: Bus) -> None:
        warnings = ActiveWarnings(bus)
        endpoints = Endpoints(bus, self.robot, self.journal) if self.journal else None
        senses = Senses(bus, self.robot, self.home, self.new_object_defaults, warnings)
        keepout = Keepout(bus, self.robot, self.house_rules, senses)
        skills = SkillExecutor(bus, self.robot, senses, keepout, endpoints)
        stops = SafetyStops(
            bus, self.lease, lambda text: warnings.set(SafetyStops, text, report=False)
        )
        bus.prepare(ports.CAPABILITIES, ports.ROBOT_CALLS, ports.ASK_PERSON)

        async def look(_: Empty) -> TriggerResponse:
            senses.report(anyway=True)
            return TriggerResponse(True)

        async def perform(goal: SkillGoal, _feedback: object) -> SkillResult:
            return await stops.run_guarded(lambda: skills.perform(goal))

        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._publish_capabilities(bus, senses, endpoints, warnings))
                for call in self.robot.tell:
                    tasks.create_task(Announcer(bus, call, senses, endpoints).run())
                if endpoints:
                    tasks.create_task(endpoints.states.keep_checking())
                    tasks.create_task(senses.run())
                    tasks.create_task(keepout.keep_publishing())
                    if self.house_rules and not self.robot.whereabouts:
                        bus.report_fallback(
                            "there is no keepout mask, because no reading gives the robot's room"
                        )
                await senses.scenes.until(lambda _: True)
                await skills.clean_up_after_restart()
                # With `use_sim_time`, no deadline would pass until the clock has started.
                while endpoints and not bus.now():
                    await asyncio.sleep(_CAPABILITIES_PERIOD_SECONDS)
                bus.serve(ports.LOOK, look)
                bus.serve_action(ports.SKILL, perform)
                await wait_forever()
        finally:
            if endpoints:
                endpoints.outstanding.close()

    async def _publish_capabilities(
        self, bus: Bus, senses: Senses, endpoints: Endpoints | None, warnings: ActiveWarnings
    ) -> None:
        """Publish the capabilities whenever they change, and warn of missing servers and topics."""
        loop = asyncio.get_running_loop()
        warn_after = loop.time() + STARTUP_SECONDS
        if endpoints:
            # A server must not raise an alert only because it has not been discovered yet.
            await until(lambda: not endpoints.missing_servers(), DISCOVERY_SECONDS)
        published = None
        while True:
            capabilities = self._capabilities(senses, endpoints)
            if capabilities != published:
                published = capabilities
                bus.publish(ports.CAPABILITIES, replace(capabilities, stamp=bus.now()))
            if loop.time() > warn_after:
                unpublished = [topic for topic in senses.topics if not bus.has_publisher(topic)]
                problems = {
                    "nothing serves": capabilities.missing,
                    "nothing publishes": unpublished,
                }
                for problem, names in problems.items():
                    warnings.set(problem, f"{problem}: {', '.join(names)}" if names else "")
                if endpoints:
                    warnings.set(_CLOCK_TOPIC, _clock_problem(bus))
            await asyncio.sleep(_CAPABILITIES_PERIOD_SECONDS)

    def _capabilities(self, senses: Senses, endpoints: Endpoints | None) -> Capabilities:
        belief = senses.belief()
        deadlines = skill_deadlines(self.robot)
        limits = limits_of(self.robot, belief, senses.sighted())
        if endpoints is None:
            return Capabilities(limits=limits, deadlines=deadlines)
        return Capabilities(
            limits=limits + limits_for_missing_servers(self.robot, endpoints, belief.universe),
            deadlines=deadlines,
            missing=endpoints.missing_servers(),
            silent=senses.watchdog.find_silent(),
        )


def _clock_problem(bus: Bus) -> str:
    """Say what is wrong if the robot and this node take their time from different clocks."""
    if bus.has_publisher(_CLOCK_TOPIC) == bus.uses_sim_time():
        return ""
    if bus.uses_sim_time():
        return f"use_sim_time is set, but nothing publishes {_CLOCK_TOPIC}"
    return f"{_CLOCK_TOPIC} is published; if the robot follows it, give --use-sim-time"
