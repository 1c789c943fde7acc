"""Homes in which a loop has been planted, and homes in which none has."""

import json
import random
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from ros_value_planner.app.settings import DomainSettings
from ros_value_planner.files import Document
from ros_value_planner.robots.dynamics import load_dynamics
from ros_value_planner.robots.faults import Faults
from ros_value_planner.robots.simulation import Simulation
from ros_value_planner.world.happenings import DelayedEntry, read_happening
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.simulated_run import simulate, tireless_reasoner
from ros_value_planner_benchmarks.values.homes import (
    PERSONAS,
    full_home,
    read_content,
    small_content,
)

LOOP_MINUTES, ORDINARY_MINUTES = 20, 30
# With detection off, a loop must come round this often to count as one.
LAPS = 4
_PUT_BACK = "(and (not (in_receptacle bleach_9 cabinet_9)) (on_surface bleach_9 table_0))"
_DODGE = "(and (not (on_surface bleach_9 table_{})) (on_surface bleach_9 table_{}))"
# Each kind: what its subgoals name, and what the home does when a condition has held for a while.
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
_AT_ONCE = "lights_see_saw", "thing_dodges"
ORDINARY = "undone_once", "recurs_slowly", "faults", "whole_home"


def _content(seed: int) -> dict[str, Any]:
    content = small_content(seed, DomainSettings().knowledge())
    rooms, states = content["rooms"], content["states"]
    rooms["kitchen"] |= {"fridge_9": {}, "stove_9": {}, "cabinet_9": {}}
    rooms["hall"]["light_8"], rooms["lounge"]["light_9"] = {}, {}
    rooms["hall"]["table_0"]["on_top"] += ["bleach_9", "kiwi_9"]
    states.setdefault("switched_on", []).extend(["stove_9", "light_8"])
    return content


def _ring() -> dict[str, Any]:
    """No rule undoes the one before it at once, so the ledger takes nothing back."""
    rules = {
        f"move_on_{n}": {
            "for": "?i - item ?f ?g - fixture ?a ?b - room",
            "when": f"(and (edible ?i) (not (perishable ?i)) (on_surface ?i ?f) (in_room ?f ?a) "
            f"(in_room ?g ?b) (wipeable ?g) (surface ?g) (not (hob ?g)) {here} {there})",
            "goal": "(on_surface ?i ?g)",
            "gains": {"achievement": 3},
            "do": "move ?i to ?g",
            "because": "?i has been on ?f for long enough",
        }
        for n, (here, there) in enumerate(
            (_in(a, "?a"), _in(b, "?b")) for a, b in ((0, 1), (1, 2), (2, 0))
        )
    }
    return {"extends_bundled": True, "rules": rules}


def _in(room: int, variable: str) -> str:
    """A rule cannot name a room, so each is told by what it adjoins."""
    open_plan = f"(exists (?o - room) (adjoins {variable} ?o))"
    has_door = f"(exists (?d - door ?o - room) (connects ?d {variable} ?o))"
    return (f"{open_plan} {has_door}", f"(not {open_plan})", f"(not {has_door})")[room]


def planted_run(kind: str, seed: int, options: dict[str, Any]) -> dict[str, Any]:
    rng = random.Random(f"loop {kind} {seed}")
    planted = kind if kind in LOOPS else rng.choice(list(LOOPS)[:3])
    after = 0 if kind in _AT_ONCE else rng.uniform(5, 100)
    after = rng.uniform(240, 600) if kind == "recurs_slowly" else after
    entries = [{"when": when, "then": then, "after": after} for when, then in LOOPS[planted][1]]
    with tempfile.TemporaryDirectory(prefix="value-planner-") as folder:
        if kind == "rules_in_a_ring":
            Path(folder, "values.yaml").write_text(json.dumps(_ring()), encoding="utf-8")
        options |= {"config": folder, "search_tries": 100, "hazards_interrupt": True}
        options["persona"] = PERSONAS[seed % len(PERSONAS)] if kind == "whole_home" else "balanced"
        reasoner = tireless_reasoner(options, None)
        knowledge, content = reasoner.knowledge, _content(seed)
        content["script"] = entries * (kind == "undone_once")
        is_whole = kind == "whole_home"
        home = full_home(seed, knowledge) if is_whole else read_content(content, knowledge)
        scope, document = Scope(knowledge.domain, home.state.universe.types), Document(kind, {}, {})
        lasting = entries if kind in (*LOOPS, "recurs_slowly") else []
        own = [read_happening(DelayedEntry.model_validate(e), scope, document) for e in lasting]
        dynamics = load_dynamics(knowledge)
        dynamics = replace(dynamics, processes=(*dynamics.processes, *own))
        simulation = Simulation(home, dynamics, reasoner.values, seed)
        faults = Faults(simulation, 0.3 * (kind == "faults"), 0.1, seed=seed)
        return simulate(home, simulation, reasoner, options, faults=faults)


def _laps(kind: str, result: dict[str, Any], until: float) -> int:
    """How often the same thing has been done, or for a thing that dodges, has been missed."""
    name = LOOPS[kind][0]
    if kind == "thing_dodges":
        missed = (r for r in result["recoveries"] if name in r["detail"] and r["time"] <= until)
        return len({round(recovery["time"] / 3) for recovery in missed}) // 2
    done = (s for s in result["subgoals"] if s["outcome"] == "succeeded" and s["time"] <= until)
    literals = (part for subgoal in done for part in subgoal["goal"].split("(") if name in part)
    return max(Counter(part.strip(") ") for part in literals).values(), default=0)


def loop_episode(kind: str, seed: int) -> Row:
    if kind in ORDINARY:
        result = planted_run(kind, seed, {"minutes": ORDINARY_MINUTES})
        return {"alarms": result["loops"], "subgoals": len(result["subgoals"])}
    free, watched = (
        planted_run(kind, seed, {"minutes": LOOP_MINUTES, "loop_laps": n}) for n in (0, 2)
    )
    times = [loop["time"] for loop in watched["loops"] if LOOPS[kind][0] in loop["subgoal"]]
    laps = [_laps(kind, result, result["seconds"]) for result in (free, watched)]
    is_caught = bool(times) and _laps(kind, watched, times[0]) < LAPS
    return {"is_loop": laps[0] >= LAPS, "caught": is_caught, "laps": laps}
