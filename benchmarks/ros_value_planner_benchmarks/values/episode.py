"""One episode of the values benchmark."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from ros_value_planner.app.settings import DEFAULT_KIND_ENCODER
from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.language.port import NO_MODEL
from ros_value_planner.reasoner.appraisal.appraiser import Appraiser
from ros_value_planner.reasoner.appraisal.placer import Placer
from ros_value_planner.robots.dynamics import STILL, load_dynamics
from ros_value_planner.robots.simulation import Simulation
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.knowledge import Knowledge, load_knowledge
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import changes_of, duration_of
from ros_value_planner.world.values.persona import load_persona, weigh
from ros_value_planner.world.values.rules import Values
from ros_value_planner.world.values.values_file import load_values
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.placement.sets import housekeep_examples, load_housekeep
from ros_value_planner_benchmarks.simulated_run import shared_model, simulate, tireless_reasoner
from ros_value_planner_benchmarks.values import audit, homes
from ros_value_planner_benchmarks.values.optimum import best_plan

MINUTES = 15
SMALL_SECONDS = 240
TRADED = "stewardship", "hedonism"
_JAMMED_SHARE = 0.3
_KEPT = ("weighted_gain", "value_gain", "value_lost", "weights", "metrics", "model", "decisions")


@dataclass(frozen=True)
class Episode:
    part: str
    arm: str
    seed: int
    persona: str
    model: str = NO_MODEL
    data: Path = Path()

    @property
    def id(self) -> str:
        return f"{self.part}/{self.arm}/{self.seed}/{self.persona}/{self.model}"


@cache
def _world() -> tuple[Knowledge, Values]:
    knowledge = load_knowledge()
    return knowledge, load_values(knowledge)


def run_episode(episode: Episode) -> Row:
    about = {name: getattr(episode, name) for name in ("id", "part", "arm", "seed", "persona")}
    return about | _PARTS[episode.part](episode)


def _row(result: dict[str, Any]) -> Row:
    done = sum(subgoal["outcome"] == "succeeded" for subgoal in result["subgoals"])
    counts = {"subgoals": done, "fallbacks": len(result["fallbacks"])}
    return {key: result[key] for key in (*_KEPT, "critic_rounds")} | counts


def _audited_row(result: dict[str, Any], state: State) -> Row:
    invalid = sum(audit.is_invalid(subgoal, state) for subgoal in result["subgoals"])
    return _row(result) | {"invalid_subgoals": invalid}


class _Jammed(Simulation):
    """Some containers never open. The robot learns that only by trying."""

    jammed: frozenset[str] = frozenset()

    def obstacle_to(self, action: Fact) -> str | None:
        if action.name == "open" and action.arguments[0] in self.jammed:
            return "it does not move"
        return super().obstacle_to(action)


def _full(episode: Episode) -> Row:
    """A generated home with events. The arm is a method, or our own with a part changed."""
    (knowledge, values), arm, seed = _world(), episode.arm, episode.seed
    home, dynamics = homes.full_home(seed, knowledge), load_dynamics(knowledge)
    options: dict[str, Any] = {"minutes": MINUTES, "persona": episode.persona}
    options |= {
        "no_critic": {"critic_rounds": 0},
        "no_adjuster": {"max_adjustments": 0},
        "no_values": {},
    }.get(arm, {} if episode.part == "trade_off" else {"method": arm})
    reasoner = tireless_reasoner(options, shared_model(episode.model))
    if arm == "no_values":
        reasoner.values = _indifferent(values)
    if episode.part == "trade_off":
        shares = dict(zip(TRADED, (1 - float(arm), float(arm)), strict=True))
        weights = {name: shares.get(name, 0.0) for name in values.dimensions}
        reasoner.persona = replace(reasoner.persona, weights=weights)
    simulation = _Jammed(home, dynamics, values, seed)
    if episode.part == "jammed":
        containers = sorted(f.arguments[0] for f in home.state.facts if f.name == "receptacle")
        count = round(_JAMMED_SHARE * len(containers))
        simulation.jammed = frozenset(random.Random(seed).sample(containers, count))
    row = _audited_row(simulate(home, simulation, reasoner, options), home.state)
    idle = Simulation(home, dynamics, values, seed)
    for time in range(5, MINUTES * 60 + 1, 5):
        idle.advance(time)
    return row | {"idle_gain": weigh(idle.ledger.gains, reasoner.persona.weights)}


def _indifferent(values: Values) -> Values:
    """The same things to do, each worth the same to any persona."""
    flat = dict.fromkeys(values.dimensions, 1.0)
    rules = {
        name: replace(rule, gains=flat, loss={}, synergies=(), repeat=1.0)
        for name, rule in values.rules.items()
    }
    return replace(values, rules=rules)


def _small(episode: Episode) -> Row:
    """Nothing is left to chance here, and thinking takes no time, as in the exact solver."""
    knowledge, values = _world()
    values = replace(values, recovery_seconds=math.inf)
    home = homes.small_home(episode.seed, knowledge)
    simulation, seconds = Simulation(home, STILL, values, 0), SMALL_SECONDS + 0.01
    if episode.arm != "optimum":
        options = {"minutes": seconds / 60, "thinking_seconds": 0, "method": episode.arm}
        reasoner = tireless_reasoner(options | {"persona": episode.persona}, None)
        return _row(simulate(home, simulation, reasoner, options, slowness=0))
    weights = load_persona(episode.persona, values.dimensions).weights
    optimum, plan = best_plan(home.state, values, weights, SMALL_SECONDS)
    for action in plan:
        simulation.advance(simulation.time + duration_of(action, simulation.state))
        if obstacle := simulation.obstacle_to(action):
            raise ValuePlannerError(f"{episode.id}: the optimal plan fails: {obstacle}")
        simulation.apply(changes_of(action, simulation.state))
    simulation.advance(SMALL_SECONDS)
    replayed = weigh(simulation.ledger.gains, weights)
    if abs(replayed - optimum) > 1e-3:
        raise ValuePlannerError(f"{episode.id}: the optimum is {optimum}, and replayed {replayed}")
    return {"weighted_gain": replayed, "plan": list(map(str, plan))}


_placers: dict[tuple[str, str], Placer] = {}


def _cluttered(episode: Episode) -> Row:
    (knowledge, values), things = _world(), load_housekeep(episode.data)
    told, true = homes.cluttered_home(episode.seed, things, knowledge)
    encoder = NO_MODEL if episode.arm == "no_model" else DEFAULT_KIND_ENCODER
    options = {"minutes": MINUTES, "persona": episode.persona, "kind_encoder": encoder}
    reasoner = tireless_reasoner(options, shared_model(episode.model))
    appraiser = reasoner.appraiser
    assert isinstance(appraiser, Appraiser)
    appraiser.examples = housekeep_examples(things)
    # What the model has read about a thing holds in any home.
    appraiser.placer = _placers.setdefault((episode.model, encoder), appraiser.placer)
    simulation = Simulation(true, STILL, values, episode.seed)
    return _row(simulate(told, simulation, reasoner, options))


def _random(episode: Episode) -> Row:
    knowledge, values = _world()
    home = homes.full_home(episode.seed, knowledge)
    options = {"minutes": MINUTES, "persona": episode.persona, "method": episode.arm}
    options |= {"house_rules": audit.RULES, "start_time": audit.START_TIME, "model_writes": True}
    options |= {"kind_encoder": NO_MODEL, "search_tries": 300}
    reasoner = tireless_reasoner(options, audit.RandomModel(home.state, episode.seed))
    simulation = audit.Watched(home, load_dynamics(knowledge), values, episode.seed)
    row = _audited_row(simulate(home, simulation, reasoner, options), home.state)
    return row | {"violations": simulation.violations}


_PARTS: dict[str, Callable[[Episode], Row]] = {
    "full": _full,
    "sample": _full,
    "jammed": _full,
    "trade_off": _full,
    "small": _small,
    "cluttered": _cluttered,
    "random": _random,
}
