"""Small homes with something dangerous in them."""

import asyncio
import json

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Latest
from ros_value_planner.world.requests.model import RequestGoal
from support.loop import run_home
from support.worlds import fact

_QUICK = {"search_tries": 20, "critic_rounds": 1, "start_time": "09:00"}


def flat(
    kitchen, *, lounge="resident_1: , sofa_1: ", robot="kitchen", battery=1, more="", **states
):
    """A kitchen with a counter and a charger, and a lounge that is twelve seconds away."""
    return f"""\
robot: {{room: {robot}, battery: {battery}}}
rooms:
  kitchen: {{charger_1: , counter_1: , {kitchen}}}
  lounge: {{{lounge}}}
passages: [{{between: [kitchen, lounge], seconds: 12}}]
states: {json.dumps({state: names.split() for state, names in states.items()})}
{more}
"""


def cooking(appliance="stove_1: ", hunger=0.8, **more):
    """A hungry resident, and an egg to cook."""
    needs = f"needs: {{resident_1: {{hunger: {hunger}, thirst: 0, boredom: 0}}}}\n"
    text = needs + more.pop("more", "")
    return flat(f"fridge_1: {{inside: [egg_1]}}, {appliance}", more=text, closed="fridge_1", **more)


def lived_in(home, **settings):
    return run_home(home, **_QUICK | settings)


def script(*entries):
    """Each entry is a condition, the seconds for which it must hold, and what then happens."""
    parts = (f"{{when: '{when}', after: {after}, then: '{then}'}}" for when, after, then in entries)
    return f"script: [{', '.join(parts)}]\n"


async def once_it_holds(bus, text):
    await Latest(bus, ports.SCENE).until(lambda scene: fact(text) in scene.facts)


async def request(bus, text):
    """Send a request, and return the task that waits for its end."""
    while not bus.is_served(ports.REQUEST):
        await asyncio.sleep(0.01)
    return asyncio.create_task(bus.call(ports.REQUEST, RequestGoal(text)))


def steps_of(run, *words):
    """The steps that succeeded, and that have one of these words if any is given."""
    done = [entry["action"] for entry in run.result["actions"] if entry["outcome"] == "succeeded"]
    return [step for step in done if not words or any(word in step for word in words)]


def alerts_of(run):
    return [(alert["rule"], alert["cleared"] is not None) for alert in run.result["alerts"]]


def phases(run):
    return [entry["phase"] for entry in run.result["requests"]]


def left_on(run):
    return [text for text in run.result["final_state"] if text.startswith("(switched_on")]
