"""A small home in which standing orders are given, and a robot that can be switched off in it."""

import asyncio
from dataclasses import replace

from ros_value_planner.app.settings import MonitorSettings
from ros_value_planner.app.wiring.cores import build_monitor
from ros_value_planner.files import parse_yaml
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import until
from ros_value_planner.messages.common import Empty
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.requests.request_file import read_request_file
from support.requests import asked

MONDAY = "2026-03-09"
HOME = """\
robot: {room: hall}
rooms:
  hall: {charger_1: , table_1: , sam: }
  kitchen: {counter_1: {on_top: [milk_1]}, fridge_1: }
  bedroom: {lamp_1: , bed_1: }
passages:
  - {between: [hall, kitchen], seconds: 10}
  - {between: [hall, bedroom], seconds: 10}
states: {closed: [fridge_1]}
residents:
  sam:
    habits: []
    schedule:
      - {is: away, between: ["09:02", "09:05"]}
      - {is: away, between: ["09:08", "09:11"]}
      - {is: away, between: ["12:00", "13:00"]}
"""
# The robot has nothing to do here.
TIDY = HOME.replace("{on_top: [milk_1]}, fridge_1: ", ", fridge_1: {inside: [milk_1]}")
LAMP = "goals: {lamp: (switched_on lamp_1)}"


def order(keys):
    """Return the goal for a request file with these keys."""
    return read_request_file(parse_yaml(f"{{version: 1, {keys}}}", "order.yaml"))


class Household:
    """Gives orders to the monitor, and asks it about them."""

    def __init__(self, bus):
        self.bus = bus

    async def say(self, goal, **fields):
        """Return the request's last status."""
        goal = replace(RequestGoal(goal) if isinstance(goal, str) else goal, **fields)
        return (await self.bus.call(ports.REQUEST, goal)).status

    async def orders(self):
        return (await self.bus.call(ports.LIST_ORDERS, Empty())).standing.orders

    async def wait(self, minutes):
        await self.bus.sleep(60 * minutes)


def lived(script=None, home=TIDY, **settings):
    """Run `script(household)` from 09:00 on a Monday. Only the rules read."""
    ended = []

    async def meanwhile(bus):
        await until(lambda: bus.is_served(ports.REQUEST), 60)
        if script:
            await script(Household(bus))
        ended.append(True)

    settings = {"reader": "none", "start_date": MONDAY, "minutes": 1} | settings
    run = asked(home, meanwhile=meanwhile, **settings)
    assert ended, "the run ended before the script did"
    return run


def outcomes(run, index=0):
    """Return the local time and the outcome of each firing of an order."""
    firings = run.result["standing_orders"][index]["firings"]
    return [(firing["due"][5:16], firing["outcome"]) for firing in firings]


class OnRealClock:
    """A monitor whose clock starts at a real timestamp, so that it goes by the local zone."""

    def __init__(self, timestamp, **settings):
        self._timestamp = timestamp
        self._settings = MonitorSettings.among(settings)

    async def run(self, bus):
        bus.set_clock(self._timestamp)
        await asyncio.sleep(0.1)
        await build_monitor(self._settings).run(bus)
