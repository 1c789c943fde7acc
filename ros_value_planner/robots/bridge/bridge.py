"""The robot_bridge node's core: a real robot behind the same contract as any other."""

import asyncio
from dataclasses import dataclass, replace

from ros_value_planner.errors import InputError, Place
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, forever, until
from ros_value_planner.messages.common import Empty, TriggerResponse
from ros_value_planner.messages.robot import Capabilities
from ros_value_planner.robots.bridge.abilities import deadlines_of, limits_of
from ros_value_planner.robots.bridge.announcer import Announcer
from ros_value_planner.robots.bridge.concerns import Concerns
from ros_value_planner.robots.bridge.endpoints import DISCOVERY_SECONDS, Endpoints
from ros_value_planner.robots.bridge.keepout import Keepout
from ros_value_planner.robots.bridge.missing_servers import limits_for_missing_servers
from ros_value_planner.robots.bridge.outstanding import Journal
from ros_value_planner.robots.bridge.robot import Robot, check_classes
from ros_value_planner.robots.bridge.senses import STARTING_SECONDS, Senses
from ros_value_planner.robots.bridge.skills import Skills
from ros_value_planner.robots.stops import Stops
from ros_value_planner.storage.checkpoint import Checkpoint
from ros_value_planner.world.homes.newcomers import NewObjectDefaults
from ros_value_planner.world.state import State
from ros_value_planner.world.values.house_rules import HouseRules

_REVIEW_SECONDS = 0.5


@dataclass
class Bridge:
    """With no `journal`, it is a dry run: nothing is sent, and nothing is listened to."""

    robot: Robot
    home: State
    newcomers: NewObjectDefaults
    house_rules: HouseRules
    lease: float
    journal: Checkpoint[Journal] | None

    def __post_init__(self) -> None:
        check_classes(self.robot, self.newcomers, self.home.domain)
        if self.journal and (packages := self.robot.uninstalled()):
            cause = f"these packages are not installed, or not sourced: {', '.join(packages)}"
            raise InputError(Place(self.robot.document.source), cause)

    async def run(self, bus: Bus) -> None:
        concerns = Concerns(bus)
        endpoints = Endpoints(bus, self.robot, self.journal) if self.journal else None
        senses = Senses(bus, self.robot, self.home, self.newcomers, concerns)
        keepout = Keepout(bus, self.robot, self.house_rules, senses)
        skills = Skills(bus, self.robot, senses, keepout, endpoints)
        stops = Stops(bus, self.lease, lambda text: concerns.note(Stops, text, reports=False))
        bus.prepare(ports.CAPABILITIES, ports.ROBOT_CALLS, ports.ASK_PERSON)

        async def look(_: Empty) -> TriggerResponse:
            senses.report(anyway=True)
            return TriggerResponse(True)

        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._publish_capabilities(bus, senses, endpoints, concerns))
                for call in self.robot.tell:
                    tasks.create_task(Announcer(bus, call, senses, endpoints).run())
                if endpoints:
                    tasks.create_task(senses.follow())
                    tasks.create_task(keepout.keep_publishing())
                    if self.house_rules and not self.robot.whereabouts:
                        bus.report_fallback(
                            "no reading tells the room, so there is no keepout mask"
                        )
                await senses.scenes.until(lambda _: True)
                for skill_id, step in (
                    endpoints.outstanding.left_behind.items() if endpoints else ()
                ):
                    await skills.wind_up(skill_id, step)
                bus.serve(ports.LOOK, look)
                bus.serve_action(
                    ports.SKILL, lambda g, _: stops.guarding(lambda: skills.perform(g))
                )
                await forever()
        finally:
            if endpoints:
                endpoints.outstanding.close()

    async def _publish_capabilities(
        self, bus: Bus, senses: Senses, endpoints: Endpoints | None, concerns: Concerns
    ) -> None:
        loop, published = asyncio.get_running_loop(), None
        patient_until = loop.time() + STARTING_SECONDS
        if endpoints:
            # A server that has only not been discovered yet must not raise an alert.
            await until(lambda: not endpoints.missing(), DISCOVERY_SECONDS)
        while True:
            capabilities = self._capabilities(senses, endpoints)
            if capabilities != published:
                published = capabilities
                bus.publish(ports.CAPABILITIES, replace(capabilities, stamp=bus.now()))
            if loop.time() > patient_until:
                unpublished = [topic for topic in senses.topics if not bus.has_publisher(topic)]
                lacks = {"nothing serves": capabilities.missing, "nothing publishes": unpublished}
                for lack, names in lacks.items():
                    concerns.note(lack, f"{lack}: {', '.join(names)}" if names else "")
            await asyncio.sleep(_REVIEW_SECONDS)

    def _capabilities(self, senses: Senses, endpoints: Endpoints | None) -> Capabilities:
        belief, deadlines = senses.belief(), deadlines_of(self.robot)
        limits = limits_of(self.robot, belief, senses.sighted())
        if endpoints is None:
            return Capabilities(limits=limits, deadlines=deadlines)
        return Capabilities(
            limits=limits + limits_for_missing_servers(self.robot, endpoints, belief.universe),
            deadlines=deadlines,
            missing=endpoints.missing(),
            silent=senses.silence.review(),
        )
