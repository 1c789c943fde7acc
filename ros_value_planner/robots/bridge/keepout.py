"""The rooms that the house rules forbid at present: as a mask for Nav2, and as a reason to stop."""

import array
import asyncio
from dataclasses import replace

import numpy as np
import shapely

from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.any_type import is_installed
from ros_value_planner.messages.bus import Bus, Latest, forever
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.plugins import SkillError
from ros_value_planner.robots.bridge.robot import Robot
from ros_value_planner.robots.bridge.senses import Senses
from ros_value_planner.world.clock import DAY, time_of_day
from ros_value_planner.world.values.house_rules import HouseRules, breaches

_MASK_TYPE, _INFO_TYPE = "nav_msgs/msg/OccupancyGrid", "nav2_msgs/msg/CostmapFilterInfo"
_RESOLUTION, _MAX_SIDE = 0.05, 2000
_LETHAL = 100
_POLL_SECONDS, _REVIEW_SECONDS = 0.05, 0.5


class Keepout:
    def __init__(self, bus: Bus, robot: Robot, rules: HouseRules, senses: Senses) -> None:
        self._bus = bus
        self._robot = robot
        self._rules = rules
        self._senses = senses
        self._statuses = Latest(bus, ports.MONITOR_STATUS)
        # Each with the rule that forbids it.
        self._forbidden: dict[str, str] = {}

    async def keep_publishing(self) -> None:
        sensor, topics = self._senses.whereabouts, self._robot.file.keepout
        if sensor is None or not self._rules:
            return
        if is_installed(_INFO_TYPE):
            info = {
                "header": {"frame_id": self._robot.site.frame},
                "filter_mask_topic": self._bus.full_name(topics.mask),
            }
            self._bus.outlet(topics.info, _INFO_TYPE, latched=True)(info | {"multiplier": 1})
        publish, masked = self._bus.outlet(topics.mask, _MASK_TYPE, latched=True), None
        while True:
            self._forbidden = self._forbidden_rooms()
            # Nav2 could not lead the robot out of a room that is masked around it.
            if (rooms := self._forbidden.keys() - {sensor.exact_room}) != masked:
                publish(self._mask(masked := rooms))
            await asyncio.sleep(_REVIEW_SECONDS)

    async def trespass(self) -> Exception:
        """Returns once the robot has entered a forbidden room. It may leave one that it is in."""
        if (sensor := self._senses.whereabouts) is None or not self._rules:
            await forever()
        assert sensor is not None
        facts = self._senses.belief().facts
        excused = {room for room in self._robot.site.rooms if sensor.reading.about(room) in facts}
        while True:
            if (room := sensor.exact_room or "") in self._forbidden and room not in excused:
                sensor.settle_in(room)  # so that the next plan starts by leaving it
                cause = f"stopped in {room}, by the house rule '{self._forbidden[room]}'"
                return SkillError(cause, ErrorType.PATH_BLOCKED)
            await asyncio.sleep(_POLL_SECONDS)
            facts = self._senses.belief().facts
            excused = {room for room in excused if sensor.reading.about(room) in facts}

    def _time_of_day(self) -> float:
        if not self._statuses.available:
            return time_of_day(self._bus.now(), 0.0, None)
        status = self._statuses.message
        return (status.time_of_day + self._bus.now() - status.stamp) % DAY

    def _forbidden_rooms(self) -> dict[str, str]:
        belief, reading = self._senses.belief(), self._robot.whereabouts
        assert reading is not None
        try:
            bans = [ban for ban in self._rules.bans(belief) if ban.applies(self._time_of_day())]
        except InputError:  # the planner then does nothing, and says why
            return self._forbidden
        nowhere = replace(belief, facts=frozenset(f for f in belief.facts if not reading.covers(f)))
        anyway = set(breaches(bans, nowhere))
        return {
            room: breach.ban.says
            for room in self._robot.site.rooms
            for breach in breaches(
                bans, replace(nowhere, facts=nowhere.facts | {reading.about(room)})
            )
            if breach not in anyway
        }

    def _mask(self, rooms: set[str]) -> dict[str, object]:
        site = self._robot.site
        left, low, right, high = shapely.total_bounds(list(site.rooms.values()))
        resolution = max(_RESOLUTION, (right - left) / _MAX_SIDE, (high - low) / _MAX_SIDE)
        columns, rows = (int(np.ceil(side / resolution)) for side in (right - left, high - low))
        x, y = np.meshgrid(*((np.arange(count) + 0.5) * resolution for count in (columns, rows)))
        cells = np.zeros((rows, columns), np.int8)
        for name, outline in sorted(site.rooms.items(), key=lambda room: -room[1].area):
            cells[shapely.contains_xy(outline, x + left, y + low)] = _LETHAL * (name in rooms)
        origin = {"position": {"x": left, "y": low}}
        return {
            "header": {"frame_id": site.frame, "stamp": self._bus.now()},
            "info": {"resolution": resolution, "width": columns, "height": rows, "origin": origin},
            "data": array.array("b", cells.tobytes()),
        }
