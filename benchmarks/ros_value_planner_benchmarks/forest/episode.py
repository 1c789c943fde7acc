"""Carries out one request with the product's nodes, and judges it from the simulator's state."""

import time
from dataclasses import dataclass, replace

from ros_value_planner.app.settings import GrounderSettings, MonitorSettings, ReasonerSettings
from ros_value_planner.app.wiring.cores import build_grounder, build_monitor
from ros_value_planner.app.wiring.reasoners import build_reasoner
from ros_value_planner.files import parse_yaml
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.reasoner.model_client import ModelClient
from ros_value_planner.robots.simulator.dynamics import load_dynamics
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.tools.request_log import request_json
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.requests.request_file import read_request_file
from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.forest.baselines import baseline_scheduler
from ros_value_planner_benchmarks.forest.checker import kind_of_violation, violations
from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.forest.nodes import (
    SPARE_MINUTES,
    Observer,
    ReadingWithAModel,
    is_said_met,
    options_for,
    run_nodes,
    seed_of,
)
from ros_value_planner_benchmarks.forest.solver import Feasibility, feasibility
from ros_value_planner_benchmarks.forest.trace import Steps
from ros_value_planner_benchmarks.simulated_run import MODEL_SECONDS, shared_model

ORACLE = "oracle"
STRUCTURED = "structured"
WORDS = "words"
WORDS_NO_MODEL = "words_no_model"
NO_COORDINATOR = "no_coordinator"
JOINT = "joint_decision"
# The robot does its own work between the request's steps. That work is not measured, so these
# settings make it cheap to choose.
_OWN_WORK = {"search_tries": 100, "critic_rounds": 1, "lookahead_minutes": 5}


@dataclass(frozen=True)
class Episode:
    """One request, given to one arm."""

    item: Item
    arm: str
    model: str

    @property
    def id(self) -> str:
        return f"{self.item.id}/{self.arm}/{self.model}"


def run_episode(episode: Episode) -> Row:
    """Return the episode's row. The ORACLE arm runs only the exact solver."""
    item = episode.item
    began = time.process_time()
    options = {
        **_OWN_WORK,
        **options_for(item),
        "minutes": item.seconds_spanned() / 60 + SPARE_MINUTES,
        "model": episode.model if episode.arm == WORDS else NO_MODEL,
    }
    settings = ReasonerSettings.among(options)
    home = item.read_home(settings.knowledge())
    row: Row = {"id": episode.id, "item": item.id, "arm": episode.arm}
    if episode.arm == ORACLE:
        return row | {"verdict": feasibility(item, home.state).name}
    reasoner = build_reasoner(settings, None)
    model = None
    if episode.arm in (WORDS, JOINT):
        model = shared_model(episode.model)
    interpreter = reasoner.requests.interpreter
    scheduler = reasoner.requests.scheduler
    if episode.arm in (NO_COORDINATOR, JOINT):
        scheduler = baseline_scheduler(scheduler, model)
    model_client = ModelClient(model if episode.arm == WORDS else None, MODEL_SECONDS)
    reasoner.requests = ReadingWithAModel(interpreter, scheduler, model_client=model_client)
    monitor = build_monitor(MonitorSettings.among(options))
    is_in_words = episode.arm in (WORDS, WORDS_NO_MODEL)
    goal = RequestGoal(item.text)
    if not is_in_words:
        goal = read_request_file(parse_yaml(item.form(), item.id))
    monitor.request = replace(goal, speaker=item.speaker)
    dynamics = load_dynamics(reasoner.knowledge)
    observer = Observer(Simulation(home, dynamics, reasoner.values, seed_of(item)), item)
    grounder = build_grounder(GrounderSettings.among(options))
    steps = run_nodes(home, observer, reasoner=reasoner, grounder=grounder, monitor=monitor)
    row |= _judge(episode, home.state, observer, steps)
    return row | {"cpu": round(time.process_time() - began, 1)}


def _judge(episode: Episode, state: State, observer: Observer, steps: Steps) -> Row:
    """Return the fields of the row that say whether the request was met."""
    item = episode.item
    status = observer.last
    row: Row = {
        "phase": status.phase,
        "has_question": bool(status.request.ambiguities),
        "feedback": sum(len(forest.feedback) for forest in observer.forests),
    }
    row["model_calls"] = sum(len(entry.model_calls) for entry in observer.statuses)
    row["is_said_met"] = is_said_met(status)
    row["violations"] = [f"it should be {item.expect}"]
    if item.expect == "do":
        row["violations"] = violations(item, state, observer.truths, steps, observer.ended)
    if item.is_blind:
        row["violations"] = list(map(kind_of_violation, row["violations"]))
    else:
        row["request"] = request_json(status)
    if episode.arm == STRUCTURED and status.conflict:
        goals = [s.name for s in status.request.subtasks if s.description in status.conflict]
        named = [i for i, c in enumerate(status.request.constraints) if c.says in status.conflict]
        row["is_true_conflict"] = feasibility(item, state, goals, named) is Feasibility.INFEASIBLE
    return row
