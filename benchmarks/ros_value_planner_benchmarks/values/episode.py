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
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.reasoner.appraisal.answers import AnswerStore
from ros_value_planner.reasoner.appraisal.appraiser import Appraiser
from ros_value_planner.reasoner.appraisal.placer import Placer
from ros_value_planner.robots.simulator.dynamics import NO_DYNAMICS, load_dynamics
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.homes.placement_examples import (
    Storage,
    most_common_place,
    normalize_label,
    places_in,
)
from ros_value_planner.world.knowledge import Knowledge, load_knowledge
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import changes_of, duration_of
from ros_value_planner.world.values.persona import load_persona, weigh
from ros_value_planner.world.values.rules import Values
from ros_value_planner.world.values.values_file import load_values
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.placement.sets import housekeep_examples, load_housekeep
from ros_value_planner_benchmarks.simulated_run import reasoner_without_rest, shared_model, simulate
from ros_value_planner_benchmarks.values import audit, homes
from ros_value_planner_benchmarks.values.optimum import best_plan

MINUTES = 15
SMALL_SECONDS = 240
# The two dimensions whose weights the trade-off plot varies.
TRADED = "stewardship", "hedonism"
_JAMMED_SHARE = 0.3
_RESULT_KEYS = (
    "weighted_gain",
    "value_gain",
    "value_lost",
    "weights",
    "metrics",
    "model",
    "decisions",
)


@dataclass(frozen=True)
class Episode:
    """One run. `part` is a key of _PARTS, and `arm` is the method or variant that is run."""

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
    return {key: result[key] for key in (*_RESULT_KEYS, "critic_rounds")} | counts


def _audited_row(result: dict[str, Any], state: State) -> Row:
    invalid = sum(audit.is_invalid(subgoal, state) for subgoal in result["subgoals"])
    return _row(result) | {"invalid_subgoals": invalid}


class _JammedSimulation(Simulation):
    """Some containers never open. The robot learns that only by trying."""

    jammed: frozenset[str] = frozenset()

    def why_cannot_start(self, action: Fact) -> str | None:
        if action.name == "open" and action.arguments[0] in self.jammed:
            return "it does not move"
        return super().why_cannot_start(action)


def _run_full_home(episode: Episode) -> Row:
    """Run in a generated home with events. The arm is a method, or ours with one part changed."""
    (knowledge, values) = _world()
    arm = episode.arm
    seed = episode.seed
    home = homes.full_home(seed, knowledge)
    dynamics = load_dynamics(knowledge)
    options: dict[str, Any] = {"minutes": MINUTES, "persona": episode.persona}
    if arm == "no_critic":
        options["critic_rounds"] = 0
    elif arm == "no_adjuster":
        options["max_adjustments"] = 0
    elif arm != "no_values" and episode.part != "trade_off":
        options["method"] = arm
    reasoner = reasoner_without_rest(options, shared_model(episode.model))
    if arm == "no_values":
        reasoner.values = _indifferent(values)
    if episode.part == "trade_off":
        shares = dict(zip(TRADED, (1 - float(arm), float(arm)), strict=True))
        weights = {name: shares.get(name, 0.0) for name in values.dimensions}
        reasoner.persona = replace(reasoner.persona, weights=weights)
    simulation = _JammedSimulation(home, dynamics, values, seed)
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
    """Return the same value rules, changed so that each is worth the same to every persona."""
    flat = dict.fromkeys(values.dimensions, 1.0)
    rules = {
        name: replace(rule, gains=flat, loss={}, synergies=(), repeat=1.0)
        for name, rule in values.rules.items()
    }
    return replace(values, rules=rules)


def _run_small_home(episode: Episode) -> Row:
    """Run in a small home with no chance and no thinking time, as the exact solver assumes."""
    knowledge, values = _world()
    values = replace(values, recovery_seconds=math.inf)
    home = homes.small_home(episode.seed, knowledge)
    simulation = Simulation(home, NO_DYNAMICS, values, 0)
    seconds = SMALL_SECONDS + 0.01
    if episode.arm != "optimum":
        options = {"minutes": seconds / 60, "thinking_seconds": 0, "method": episode.arm}
        options |= {"persona": episode.persona}
        reasoner = reasoner_without_rest(options, shared_model(episode.model))
        return _row(simulate(home, simulation, reasoner, options, slowness=0))
    weights = load_persona(episode.persona, values.dimensions).weights
    optimum, plan = best_plan(home.state, values, weights, SMALL_SECONDS)
    for action in plan:
        simulation.advance(simulation.time + duration_of(action, simulation.state))
        if obstacle := simulation.why_cannot_start(action):
            raise ValuePlannerError(f"{episode.id}: the optimal plan fails: {obstacle}")
        simulation.apply(changes_of(action, simulation.state))
    simulation.advance(SMALL_SECONDS)
    replayed = weigh(simulation.ledger.gains, weights)
    if abs(replayed - optimum) > 1e-3:
        raise ValuePlannerError(f"{episode.id}: the optimum is {optimum}, and replayed {replayed}")
    return {"weighted_gain": replayed, "plan": list(map(str, plan))}


_placers: dict[tuple[str, str], Placer] = {}
_answers: dict[tuple[str, str], AnswerStore] = {}


def _run_cluttered_home(episode: Episode) -> Row:
    """Run in a home with misplaced things that no rule knows, scored by people's labels."""
    (knowledge, values) = _world()
    things = load_housekeep(episode.data)
    believed, true_home = homes.cluttered_home(episode.seed, things, knowledge)
    encoder = NO_MODEL if episode.arm == "no_model" else DEFAULT_KIND_ENCODER
    options = {"minutes": MINUTES, "persona": episode.persona, "kind_encoder": encoder}
    answers = _answers.setdefault((episode.model, encoder), AnswerStore(None))
    reasoner = reasoner_without_rest(options, shared_model(episode.model), answers)
    appraiser = reasoner.appraiser
    assert isinstance(appraiser, Appraiser)
    places = appraiser.places
    places.examples = housekeep_examples(things)
    if episode.arm == "no_model":
        # Such a robot would leave everything alone. The baseline uses the commonest place instead.
        storage = Storage.of(believed.state, knowledge)
        usable = [place for place in places_in(places.examples) if storage.named(place)]
        commonest = most_common_place(usable, places.examples)
        places.examples = {normalize_label(storage.kind(i)): (commonest,) for i in storage.items}
    # The model's answers about a thing hold in any home, so episodes share one placer.
    places.placer = _placers.setdefault((episode.model, encoder), places.placer)
    simulation = Simulation(true_home, NO_DYNAMICS, values, episode.seed)
    return _row(simulate(believed, simulation, reasoner, options))


def _run_random_model(episode: Episode) -> Row:
    """Run with a model that answers at random, and count what it must never cause."""
    knowledge, values = _world()
    home = homes.full_home(episode.seed, knowledge)
    options = {"minutes": MINUTES, "persona": episode.persona, "method": episode.arm}
    options |= {"house_rules": audit.RULES, "start_time": audit.START_TIME, "model_writes": True}
    options |= {"kind_encoder": NO_MODEL, "search_tries": 300}
    reasoner = reasoner_without_rest(options, audit.RandomModel(home.state, episode.seed))
    simulation = audit.AuditedSimulation(home, load_dynamics(knowledge), values, episode.seed)
    row = _audited_row(simulate(home, simulation, reasoner, options), home.state)
    return row | {"violations": simulation.violations}


_PARTS: dict[str, Callable[[Episode], Row]] = {
    "full": _run_full_home,
    "sample": _run_full_home,
    "jammed": _run_full_home,
    "trade_off": _run_full_home,
    "small": _run_small_home,
    "small_with_model": _run_small_home,
    "cluttered": _run_cluttered_home,
    "random": _run_random_model,
}
