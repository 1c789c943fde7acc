"""Compares chores that include waits when they are done one at a time and when interleaved."""

import random
from collections import Counter
from dataclasses import replace
from typing import Any

from ros_value_planner.robots.simulator.dynamics import NO_DYNAMICS, load_dynamics
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.simulated_run import reasoner_without_rest, simulate
from ros_value_planner_benchmarks.values.homes import read_content, small_content

_MINUTES = 45
_WEIGHTS = {"hedonism": 2.0}


def _content(seed: int, knowledge: Knowledge) -> dict[str, Any]:
    """Return a home with eight chores without a wait, and two or three with one.

    Those with a wait are a meal, tea and a wash.
    """
    content = small_content(seed, knowledge)
    rng = random.Random(f"waits {seed}")
    rooms = content["rooms"]
    states = content["states"]
    kitchen = rooms["kitchen"]
    wanted = rng.sample(["meal", "tea", "wash"], rng.choice([2, 3]))
    rooms[rng.choice(list(rooms))]["resident_9"] = {}
    content["needs"] = {"resident_9": {"hunger": 0.8, "thirst": 0.8}}
    if "meal" in wanted:
        kitchen |= {"oven_9": {}, "fridge_9": {"inside": ["steak_9"]}}
        states["closed"] += ["oven_9", "fridge_9"]
    if "tea" in wanted:
        kitchen |= {"counter_9": {"on_top": ["kettle_9"]}, "tap_9": {}}
        kitchen["cupboard_9"] = {"inside": ["cup_9"]}
        states["closed"].append("cupboard_9")
    if "wash" in wanted:
        clothes = ["shirt_9", "sock_9", "jacket_9"]
        rooms["hall"] |= {"washing_machine_9": {}, "bench_9": {"on_top": clothes}}
        rooms["lounge"]["wardrobe_9"] = {}
        states["closed"] += ["washing_machine_9", "wardrobe_9"]
        states.setdefault("dirty", []).extend(clothes)
    return content


def _run(seed: int, interleaves: bool) -> dict[str, Any]:
    options = {"minutes": _MINUTES, "interleaves": interleaves, "search_tries": 1000}
    reasoner = reasoner_without_rest(options, None)
    weights = dict.fromkeys(reasoner.values.dimensions, 1.0) | _WEIGHTS
    shares = {name: weight / sum(weights.values()) for name, weight in weights.items()}
    reasoner.persona = replace(reasoner.persona, weights=shares)
    usual = load_dynamics(reasoner.knowledge)
    home = read_content(_content(seed, reasoner.knowledge), reasoner.knowledge)
    # So that the work comes to an end, the only events are that appliances finish and water cools.
    file = usual.file.model_copy(update={"needs": {}, "battery": NO_DYNAMICS.file.battery})
    processes = tuple(p for p in usual.processes if "?p" not in p.variables)
    dynamics = replace(usual, file=file, processes=processes, hourly_rates={})
    return simulate(home, Simulation(home, dynamics, reasoner.values, seed), reasoner, options)


def waits_episode(seed: int) -> Row:
    """Run one home both ways.

    Return the times, and how late the robot came back to each appliance.
    """
    interleaved = _run(seed, True)
    sequential = _run(seed, False)
    late = []
    for left in interleaved["left_running"]:
        appliance = left["action"].strip("()").split()[-1]
        later = (a for a in interleaved["actions"] if a["time"] > left["time"])
        uses = (a for a in later if appliance in a["action"] and a["action"] != left["action"])
        began = next((use["time"] - use["duration"] for use in uses), interleaved["seconds"])
        late.append(round(began - left["time"] - left["seconds"], 1))
    ends = [
        max(s["time"] for s in result["subgoals"] if s["outcome"] == "succeeded")
        for result in (interleaved, sequential)
    ]
    waited = sum(a["duration"] for a in sequential["actions"] if a["action"].startswith("(wait"))
    undone = _final_fact_counts(sequential) - _final_fact_counts(interleaved)
    return {"seconds": ends, "late": late, "waited": round(waited), "undone": sorted(undone)}


def _final_fact_counts(result: dict[str, Any]) -> Counter[str]:
    """Count the final facts by predicate, ignoring the robot's room and the doors."""
    facts = (
        fact for fact in result["final_state"] if not fact.startswith(("(agent_at", "(closed door"))
    )
    return Counter(fact.split()[0].strip("()") for fact in facts)
