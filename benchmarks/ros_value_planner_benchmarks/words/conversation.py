"""Says an item's words to the robot, and follows the requests until the robot has finished."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest, with_robot_timeout
from ros_value_planner.messages.execution import Activity, MonitorStatus
from ros_value_planner.messages.requests import Phase, RequestStatus
from ros_value_planner.world.clock import seconds_since_midnight
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner_benchmarks.forest.nodes import Observer

_POLL_SECONDS = 0.05
# The home is at rest once the robot and the appliances have done nothing for this long.
_REST_SECONDS = 200.0
# A skipped wait ends this long before the next time at which the robot may act.
_WAKING_SECONDS = 300.0
_APPLIANCES_AT_WORK = ("running", "boiling")
# A robot that is still busy after this many periods of _REST_SECONDS is stopped.
_MAX_PERIODS = 100


@dataclass
class Conversation(Observer):
    """Sends each of `goals` as soon as the one before it is accepted or final."""

    goals: Sequence[RequestGoal] = ()

    async def follow(self, bus: Bus) -> None:
        latest = Latest(bus, ports.REQUESTS)
        monitor = Latest(bus, ports.MONITOR_STATUS)
        while not bus.is_served(ports.REQUEST):
            await bus.sleep(_POLL_SECONDS)
        # The end of the run cancels the calls that are still open.
        calls = []
        for goal in self.goals:
            calls.append(asyncio.create_task(bus.call(ports.REQUEST, goal)))
            await latest.until(lambda _: self._is_decided(len(calls)))

        is_finished = await self._wait_until_finished(bus, latest, monitor)
        self.last = self._requests()[-1]
        self.ended = bus.now()
        # The robot may have dropped a prohibition, and then stay where it must not be.
        while is_finished and self.has_accepted and bus.now() < self.prohibitions_end:
            if await self._stays_at_rest(bus, monitor):
                bus.set_clock(max(self.prohibitions_end, bus.now()))

    def _requests(self) -> list[RequestStatus]:
        """Return the latest status of each request, in the order of their arrival."""
        return list({status.request.id: status for status in self.statuses}.values())

    def _is_decided(self, number: int) -> bool:
        requests = self._requests()
        undecided = Phase.READING, Phase.UNDERSTOOD
        return len(requests) >= number and requests[number - 1].phase not in undecided

    def _are_all_final(self) -> bool:
        return all(status.phase.is_final for status in self._requests())

    async def _wait_until_finished(
        self, bus: Bus, latest: Latest[RequestStatus], monitor: Latest[MonitorStatus]
    ) -> bool:
        """Wait until every request is final or nothing more is planned. False if that never is."""
        for _ in range(_MAX_PERIODS):
            facts = self.simulation.state.facts
            with contextlib.suppress(TimeoutError):
                all_final = latest.until(lambda _: self._are_all_final())
                await with_robot_timeout(bus, _REST_SECONDS, all_final)
                return True
            if facts == self.simulation.state.facts and self._is_at_rest(monitor):
                ahead = [time for time in self._planned_times() if time > bus.now()]
                if not ahead:
                    return True
                bus.set_clock(max(min(ahead) - _WAKING_SECONDS, bus.now()))
        return False

    async def _stays_at_rest(self, bus: Bus, monitor: Latest[MonitorStatus]) -> bool:
        await bus.sleep(min(_REST_SECONDS, self.prohibitions_end - bus.now()) + _POLL_SECONDS)
        return self._is_at_rest(monitor)

    def _is_at_rest(self, monitor: Latest[MonitorStatus]) -> bool:
        facts = self.simulation.state.facts
        is_running = any(fact.name in _APPLIANCES_AT_WORK for fact in facts)
        return monitor.message.activity is Activity.IDLE and not is_running

    def _planned_times(self) -> list[float]:
        """Return the times in the open requests and their timetable, in seconds after the start."""
        times = [
            time
            for status in self._requests()
            if not status.phase.is_final
            for constraint in status.request.constraints
            for time in (constraint.start, constraint.end)
        ]
        for forest in [forest for forest in self.forests if not forest.fault][-1:]:
            times += [time for stage in forest.stages for time in (stage.start, stage.end)]
        start = seconds_since_midnight(self.item.start)
        return [time - start for time in times]
