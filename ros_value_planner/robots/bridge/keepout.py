"""Keeps the robot out of the rooms that the house rules forbid."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest, wait_forever
from ros_value_planner.messages.dynamic_messages import is_installed
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.plugins import SkillError
from ros_value_planner.robots.bridge.keepout_mask import Grid, draw_mask
from ros_value_planner.robots.bridge.readings import Reading
from ros_value_planner.robots.bridge.robot import Robot
from ros_value_planner.robots.bridge.senses import Senses
from ros_value_planner.world.clock import DAY, time_of_day
from ros_value_planner.world.values.house_rules import HouseRules, breaches

_MASK_TYPE = "nav_msgs/msg/OccupancyGrid"
_INFO_TYPE = "nav2_msgs/msg/CostmapFilterInfo"
_POSITION_POLL_SECONDS = 0.05
_RULES_POLL_SECONDS = 0.5


class Keepout:
    """Publishes the forbidden rooms as a Nav2 keepout mask, and detects when one is entered."""

    def __init__(self, bus: Bus, robot: Robot, rules: HouseRules, senses: Senses) -> None:
        self._bus = bus
        self._robot = robot
        self._rules = rules
        self._senses = senses
        self._monitor_status = Latest(bus, ports.MONITOR_STATUS)
        # For each room that is forbidden now, the text of the rule that forbids it.
        self._forbidden: dict[str, str] = {}
        self._map_grid: Grid | None = None

    async def keep_publishing(self) -> None:
        """Publish the mask whenever it changes. With no rules or no room sensor, return at once."""
        sensor = self._senses.room_sensor
        if sensor is None or not self._rules:
            return
        self._publish_filter_info()
        publish_mask = self._bus.foreign_publisher(
            self._robot.file.keepout.mask, _MASK_TYPE, latched=True
        )
        self._bus.watch(self._robot.file.keepout.map, self._on_map)
        site = self._robot.site
        masked = None
        while True:
            self._forbidden = self._find_forbidden_rooms(sensor.reading)
            # Nav2 could not drive the robot out of a masked room, so its own room is left open.
            rooms = self._forbidden.keys() - {sensor.exact_room}
            grid = self._map_grid or Grid.around(site)
            if (rooms, grid) != masked:
                masked = rooms, grid
                draw = partial(draw_mask, site, rooms, grid, self._robot.file.radius)
                mask = await self._bus.compute(draw, latency=0.0)
                publish_mask({"header": {"frame_id": site.frame, "stamp": self._bus.now()}, **mask})
            await asyncio.sleep(_RULES_POLL_SECONDS)

    async def wait_for_violation(self) -> Exception:
        """Wait until the robot enters a forbidden room, and return the error for its step.

        A robot that starts in a forbidden room may drive out of it.
        """
        sensor = self._senses.room_sensor
        if sensor is None or not self._rules:
            await wait_forever()
        assert sensor is not None
        allowed = set(self._robot.site.rooms)
        while True:
            # Only a room that the robot has been believed to be in since the start stays allowed.
            facts = self._senses.belief().facts
            allowed = {room for room in allowed if sensor.reading.about(room) in facts}
            room = sensor.exact_room or ""
            if room in self._forbidden and room not in allowed:
                sensor.set_room(room)  # The next plan must start by leaving this room.
                cause = f"stopped in {room}, by the house rule '{self._forbidden[room]}'"
                return SkillError(cause, ErrorType.PATH_BLOCKED)
            await asyncio.sleep(_POSITION_POLL_SECONDS)

    def _on_map(self, message: Mapping[str, Any]) -> None:
        """The mask takes the size of the map.

        When a mask changes, Nav2 updates only as many cells as the mask has, counted from the
        corner of the costmap. With a smaller mask, a new ban could be missing from the costmap.
        """
        if message.get("header", {}).get("frame_id", "").lstrip("/") == self._robot.site.frame:
            self._map_grid = Grid.of_map(message)

    def _publish_filter_info(self) -> None:
        if not is_installed(_INFO_TYPE):
            return
        topics = self._robot.file.keepout
        info = {
            "header": {"frame_id": self._robot.site.frame},
            "filter_mask_topic": self._bus.full_name(topics.mask),
            "multiplier": 1,
        }
        publish = self._bus.foreign_publisher(topics.info, _INFO_TYPE, latched=True)
        publish(info)

    def _time_of_day(self) -> float:
        if not self._monitor_status.available:
            return time_of_day(self._bus.now(), 0.0, None)
        status = self._monitor_status.message
        return (status.time_of_day + self._bus.now() - status.stamp) % DAY

    def _find_forbidden_rooms(self, reading: Reading) -> dict[str, str]:
        """Return each room in which the robot would break a rule that it does not break already."""
        belief = self._senses.belief()
        try:
            bans = [ban for ban in self._rules.bans(belief) if ban.applies(self._time_of_day())]
        except InputError:  # With such rules, the planner does nothing, and reports the error.
            return self._forbidden
        other_facts = frozenset(fact for fact in belief.facts if not reading.covers(fact))
        broken_anywhere = set(breaches(bans, replace(belief, facts=other_facts)))
        forbidden = {}
        for room in self._robot.site.rooms:
            in_room = replace(belief, facts=other_facts | {reading.about(room)})
            for breach in breaches(bans, in_room):
                if breach not in broken_anywhere:
                    forbidden[room] = breach.ban.says
        return forbidden
