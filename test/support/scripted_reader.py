"""Conversations with the real monitor, in which a script takes the place of the reader of words."""

import asyncio
from dataclasses import replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.requests import ReadResponse
from ros_value_planner.world.requests.model import Request, RequestGoal, Subtask
from support.requests import BARE, GOALS, asked

LIVED_IN = BARE.replace("table_1: ", "table_1: , resident_1: , resident_2: ")


def means(goals="", *constraints, not_understood=(), ambiguities=(), **response):
    """Return a reading. `goals` names some of GOALS, and times are on the household's clock."""
    subtasks = tuple(Subtask(name, GOALS[name]) for name in goals.split())
    request = Request("", "", subtasks, constraints, not_understood, ambiguities=ambiguities)
    return ReadResponse(request, **response)


class Talk:
    """Says things to the monitor, and keeps what the reader was given."""

    def __init__(self, bus, readings):
        self.bus, self.heard, self._readings = bus, [], readings
        self._latest, self._calls = {}, []
        bus.subscribe(ports.REQUESTS, self._keep)
        bus.serve(ports.READ_REQUEST, self._read)

    def _keep(self, status):
        self._latest[status.request.id] = status

    async def _read(self, call):
        self.heard.append(call)
        if call.request.subtasks or call.request.constraints:
            return ReadResponse(call.request)
        reading = self._readings[call.request.text]
        request = replace(reading.request, id=call.request.id, text=call.request.text)
        return replace(reading, request=request)

    async def say(self, goal, **fields):
        """Return the request's status a second later."""
        goal = RequestGoal(goal, **fields) if isinstance(goal, str) else goal
        self._calls.append(asyncio.create_task(self.bus.call(ports.REQUEST, goal)))
        await self.bus.sleep(1)
        return self._latest[max(self._latest, key=int)]

    def phase_of(self, status):
        return self._latest[status.request.id].phase


def talked(readings, script, home=LIVED_IN, **settings):
    """Run `script(talk)` from 09:00. `readings` maps each text to its meaning."""
    ended = []

    async def meanwhile(bus):
        while not bus.is_served(ports.READ_REQUEST):
            await asyncio.sleep(0.01)
        await script(Talk(bus, readings))
        ended.append(True)

    run = asked(home, meanwhile=meanwhile, **({"minutes": 2, "reader": "none"} | settings))
    assert ended, "the run ended before the script did"
    return run
