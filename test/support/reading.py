"""Reading requests in words, in one small home, without the other nodes."""

import asyncio
from functools import cache

from ros_value_planner.app.settings import ReasonerSettings
from ros_value_planner.app.wiring.reasoners import build_reasoner
from ros_value_planner.messages.requests import ReadRequest
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.world.clock import DAY, clock_text, seconds_since_midnight
from ros_value_planner.world.requests.model import Request
from support.worlds import home

STATE = home("""\
    robot: {room: hall}
    rooms:
      hall: {charger_1: , plant_1: , lamp_1: }
      kitchen:
        resident_1:
        counter_1: {on_top: [milk_1, plate_1, bowl_1, bleach_1, medicine_1, egg_1, kettle_1]}
        table_1: {on_top: [juice_1, lemonade_1, cake_1, cup_1]}
        fridge_1:
        stove_1:
        tap_1:
        dishwasher_1:
        cabinet_1:
        bin_1:
      bedroom:
        bed_1: {on_top: [sock_1]}
        lamp_2:
        tv_1:
        bathtub_1:
    passages:
      - {between: [hall, kitchen], seconds: 10}
      - {between: [hall, bedroom], seconds: 10}
    states:
      dirty: [plate_1, bowl_1, sock_1, table_1, bathtub_1]
      dry: [plant_1]
      switched_on: [stove_1, lamp_1, lamp_2, tv_1]
    """).state
# It is ten in the morning, on a Tuesday.
NOW = seconds_since_midnight("10:00")
DATE = "2027-03-02"
MILK, PLANT = "(in_receptacle milk_1 fridge_1)", "(not (dry plant_1))"
PLATE, BOWL, TABLE = (f"(not (dirty {thing}_1))" for thing in ("plate", "bowl", "table"))
STOVE, HALL_LAMP = "(not (switched_on stove_1))", "(not (switched_on lamp_1))"
JUICE = "(served juice_1 resident_1)"


class InstantBus:
    def __init__(self):
        self.fallbacks = []

    async def compute(self, work, *, latency):
        return work()

    def report_fallback(self, cause):
        self.fallbacks.append(cause)


@cache
def interpreter(**options):
    settings = ReasonerSettings.among({"model": "none", **options})
    return build_reasoner(settings, None).requests.interpreter


def understood(text, *, state=STATE, model=None, bus=None, options=None, scene=None, **given):
    """Return the reasoner's response. `given` has further fields of the ReadRequest."""
    asked = ReadRequest(scene or Scene.of(state), NOW, Request("1", text), date=DATE, **given)
    bus = bus or InstantBus()
    consultation = Consultation(ModelClient(model, 5.0), bus)
    response = asyncio.run(interpreter(**options or {}).understand(asked, state, consultation))
    assert not [cause for cause in bus.fallbacks if "could not be read" in cause]
    return response


def is_acted_on(response):
    request = response.request
    is_held = request.not_understood or request.ambiguities or response.confirmation
    return bool(request.subtasks or request.constraints) and not (is_held or response.refusal)


def goals(response):
    """Return the goals that the robot would work on without asking."""
    return [subtask.goal for subtask in response.request.subtasks if is_acted_on(response)]


def constraints(response):
    """Describe the constraints in one line, with the subtasks by their index."""
    request = response.request
    indexes = {subtask.name: str(index) for index, subtask in enumerate(request.subtasks)}

    def line(c):
        times = [("from", c.start), ("to", c.end)]
        span = (f"{key} {'+' * int(t // DAY)}{clock_text(t)}" for key, t in times if t)
        budget = [c.resource, f"{c.amount:g}"] if c.resource else []
        return " ".join([c.kind, *map(indexes.get, c.subtasks), *c.things, *budget, *span])

    assert is_acted_on(response), response
    return "; ".join(sorted(map(line, request.constraints)))
