"""A small flat, and requests that are planned or carried out in it."""

import asyncio

from ros_value_planner.files import parse_yaml
from ros_value_planner.messages import ports
from ros_value_planner.world.requests.request_file import read_request_file
from support.loop import run_home

FLAT = """\
robot: {room: hall}
rooms:
  hall:
    charger_1:
    table_1:
  kitchen:
    counter_1: {on_top: [plate_1, bowl_1]}
    fridge_1: {inside: [milk_1]}
    dishwasher_1:
    tap_1:
  utility:
    washing_machine_1: {inside: [sock_1]}
    shelf_1: {on_top: [shirt_1]}
  bedroom:
    lamp_1:
    heater_1:
passages:
  - {between: [hall, kitchen], seconds: 10}
  - {between: [hall, utility], seconds: 10}
  - {between: [hall, bedroom], seconds: 10}
states:
  closed: [fridge_1, dishwasher_1, washing_machine_1]
  dirty: [plate_1, bowl_1, sock_1, shirt_1]
"""
# Nothing here needs doing, and there is little to plan with.
BARE = """\
robot: {room: hall}
rooms:
  hall: {charger_1: , table_1: }
  kitchen: {counter_1: , fridge_1: {inside: [milk_1]}}
  bedroom: {lamp_1: , heater_1: }
passages:
  - {between: [hall, kitchen], seconds: 10}
  - {between: [hall, bedroom], seconds: 10}
states: {closed: [fridge_1]}
"""
GOALS = {
    "plate": "(not (dirty plate_1))",
    "bowl": "(not (dirty bowl_1))",
    "sock": "(not (dirty sock_1))",
    "shirt": "(not (dirty shirt_1))",
    "milk": "(on_surface milk_1 table_1)",
    "lamp": "(switched_on lamp_1)",
    "dark": "(not (switched_on lamp_1))",
    "heater": "(switched_on heater_1)",
}
_QUICK = {"search_tries": 20, "critic_rounds": 1, "lookahead_minutes": 2, "answer_timeout": 0}


def form(goals, *constraints):
    """`goals` names some of GOALS."""
    entries = ", ".join(f"{name}: {GOALS[name]}" for name in goals.split())
    limits = ", ".join(f"{{kind: {constraint}}}" for constraint in constraints)
    return f"version: 1\ngoals: {{{entries}}}\nconstraints: [{limits}]\n"


def goal(goals, *constraints):
    return read_request_file(parse_yaml(form(goals, *constraints), "request.yaml"))


def asked(home, *goals, apart=0.5, meanwhile=None, minutes=4, **settings):
    """A run from 09:00, in which the requests come `apart` seconds after each other."""

    async def resident(bus):
        bus.subscribe(ports.FOREST, forests.append)
        bus.subscribe(ports.REQUESTS, statuses.append)
        while not bus.is_served(ports.REQUEST):
            await asyncio.sleep(0.01)
        calls = [asyncio.create_task(meanwhile(bus))] if meanwhile else []
        for each in goals:
            calls.append(asyncio.create_task(bus.call(ports.REQUEST, each)))
            await bus.sleep(apart)
        await asyncio.gather(*calls)

    forests, statuses = [], []
    settings = _QUICK | {"start_time": "09:00"} | settings
    run = run_home(home, minutes=minutes, meanwhile=resident, **settings)
    run.messages.update(forests=forests, requests=statuses)
    return run
