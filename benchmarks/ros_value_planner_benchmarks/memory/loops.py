"""Runs in homes that make the robot repeat itself, and in ordinary homes that do not."""

import json
import random
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from ros_value_planner.app.settings import DomainSettings
from ros_value_planner.files import Document
from ros_value_planner.robots.simulator.dynamics import load_dynamics
from ros_value_planner.robots.simulator.fault_injection import FaultInjector
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.events import DelayedEventEntry, read_world_event
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.simulated_run import reasoner_without_rest, simulate
from ros_value_planner_benchmarks.values.homes import (
    PERSONAS,
    full_home,
    read_content,
    small_content,
)

LOOP_MINUTES = 20
ORDINARY_MINUTES = 30
# With detection off, the robot must repeat itself this often for the run to count as a loop.
LAPS = 4
_PUT_BACK = "(and (not (in_receptacle bleach_9 cabinet_9)) (on_surface bleach_9 table_0))"
_DODGE = "(and (not (on_surface bleach_9 table_{})) (on_surface bleach_9 table_{}))"
# For each kind of loop: the object that its subgoals name, and the home's processes. A process is a
# condition, and the effect that follows when it has held for a while.
LOOPS: dict[str, tuple[str, list[tuple[str, str]]]] = {
    "door_swings_open": ("fridge_9", [("(closed fridge_9)", "(not (closed fridge_9))")]),
    "hazard_returns": ("stove_9", [("(not (switched_on stove_9))", "(switched_on stove_9)")]),
    "thing_is_put_back": ("bleach_9", [("(in_receptacle bleach_9 cabinet_9)", _PUT_BACK)]),
    "lights_see_saw": (
        "light_",
        [
            ("(and (not (switched_on light_8)) (agent_at hall))", "(switched_on light_9)"),
            ("(and (not (switched_on light_9)) (agent_at lounge))", "(switched_on light_8)"),
        ],
    ),
    "thing_dodges": (
        "bleach_9",
        [
            ("(and (on_surface bleach_9 table_0) (agent_at hall))", _DODGE.format(0, 2)),
            ("(and (on_surface bleach_9 table_2) (agent_at lounge))", _DODGE.format(2, 0)),
        ],
    ),
    "rules_in_a_ring": ("kiwi_9", []),
}
# The processes of these loops have no delay.
_AT_ONCE = "lights_see_saw", "thing_dodges"
ORDINARY = "undone_once", "recurs_slowly", "faults", "whole_home"


def _content(seed: int) -> dict[str, Any]:
    """Return a small home, with the objects that the loops need."""
    content = small_content(seed, DomainSettings().knowledge())
    rooms = content["rooms"]
    states = content["states"]
    rooms["kitchen"] |= {"fridge_9": {}, "stove_9": {}, "cabinet_9": {}}
    rooms["hall"]["light_8"] = {}
    rooms["lounge"]["light_9"] = {}
    rooms["hall"]["table_0"]["on_top"] += ["bleach_9", "kiwi_9"]
    states.setdefault("switched_on", []).extend(["stove_9", "light_8"])
    return content


def _ring_of_rules() -> dict[str, Any]:
    """Return three value rules that move a fruit from room to room in a circle.

    No rule directly undoes the one before it, so the ledger takes no gain back.
    """
    rules = {}
    for room in range(3):
        here = _room_condition(room, "?a")
        there = _room_condition((room + 1) % 3, "?b")
        rules[f"move_on_{room}"] = {
            "for": "?i - item ?f ?g - fixture ?a ?b - room",
            "when": f"(and (edible ?i) (not (perishable ?i)) (on_surface ?i ?f) (in_room ?f ?a) "
            f"(in_room ?g ?b) (wipeable ?g) (surface ?g) (not (hob ?g)) {here} {there})",
            "goal": "(on_surface ?i ?g)",
            "gains": {"achievement": 3},
            "do": "move ?i to ?g",
            "because": "?i has been on ?f for long enough",
        }
    return {"extends_bundled": True, "rules": rules}


def _room_condition(room: int, variable: str) -> str:
    """Return a condition that identifies a room by its passages. A rule cannot name a room."""
    open_plan = f"(exists (?o - room) (adjoins {variable} ?o))"
    has_door = f"(exists (?d - door ?o - room) (connects ?d {variable} ?o))"
    return (f"{open_plan} {has_door}", f"(not {open_plan})", f"(not {has_door})")[room]


def planted_run(kind: str, seed: int, options: dict[str, Any]) -> dict[str, Any]:
    """Run in a home of this kind, from LOOPS or ORDINARY, and return the JSON result."""
    rng = random.Random(f"loop {kind} {seed}")
    planted = kind if kind in LOOPS else rng.choice(list(LOOPS)[:3])
    after = 0 if kind in _AT_ONCE else rng.uniform(5, 100)
    after = rng.uniform(240, 600) if kind == "recurs_slowly" else after
    entries = [{"when": when, "then": then, "after": after} for when, then in LOOPS[planted][1]]
    with tempfile.TemporaryDirectory(prefix="value-planner-") as folder:
        if kind == "rules_in_a_ring":
            Path(folder, "values.yaml").write_text(json.dumps(_ring_of_rules()), encoding="utf-8")
        options |= {"config": folder, "search_tries": 100, "hazards_interrupt": True}
        options["persona"] = PERSONAS[seed % len(PERSONAS)] if kind == "whole_home" else "balanced"
        reasoner = reasoner_without_rest(options, None)
        knowledge = reasoner.knowledge
        content = _content(seed)
        content["script"] = entries if kind == "undone_once" else []
        is_whole = kind == "whole_home"
        home = full_home(seed, knowledge) if is_whole else read_content(content, knowledge)
        scope = Scope(knowledge.domain, home.state.universe.types)
        document = Document(kind, {}, {})
        lasting = entries if kind in (*LOOPS, "recurs_slowly") else []
        happenings = [
            read_world_event(DelayedEventEntry.model_validate(e), scope, document) for e in lasting
        ]
        dynamics = load_dynamics(knowledge)
        dynamics = replace(dynamics, processes=(*dynamics.processes, *happenings))
        simulation = Simulation(home, dynamics, reasoner.values, seed)
        faults = FaultInjector(simulation, 0.3 if kind == "faults" else 0.0, 0.1, seed=seed)
        return simulate(home, simulation, reasoner, options, faults=faults)


def _laps(kind: str, result: dict[str, Any], until: float) -> int:
    """Return how often the same thing was done by `until`.

    For a thing that dodges, return how often the robot missed it.
    """
    name = LOOPS[kind][0]
    if kind == "thing_dodges":
        missed = (r for r in result["recoveries"] if name in r["detail"] and r["time"] <= until)
        return len({round(recovery["time"] / 3) for recovery in missed}) // 2
    done = (s for s in result["subgoals"] if s["outcome"] == "succeeded" and s["time"] <= until)
    literals = (part for subgoal in done for part in subgoal["goal"].split("(") if name in part)
    return max(Counter(part.strip(") ") for part in literals).values(), default=0)


def loop_episode(kind: str, seed: int) -> Row:
    """Return the false alarms of an ordinary run, or compare a loop with and without detection."""
    if kind in ORDINARY:
        result = planted_run(kind, seed, {"minutes": ORDINARY_MINUTES})
        return {"alarms": result["loops"], "subgoals": len(result["subgoals"])}
    undetected = planted_run(kind, seed, {"minutes": LOOP_MINUTES, "loop_laps": 0})
    detected = planted_run(kind, seed, {"minutes": LOOP_MINUTES, "loop_laps": 2})
    times = [loop["time"] for loop in detected["loops"] if LOOPS[kind][0] in loop["subgoal"]]
    laps = [_laps(kind, result, result["seconds"]) for result in (undetected, detected)]
    is_caught = bool(times) and _laps(kind, detected, times[0]) < LAPS
    return {"is_loop": laps[0] >= LAPS, "caught": is_caught, "laps": laps}
