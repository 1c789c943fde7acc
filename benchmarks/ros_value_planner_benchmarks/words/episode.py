"""Gives one item to one arm, with the product's nodes in a home where nothing else happens."""

import time
import traceback
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.reasoner.model_client import ModelClient
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.tools.request_log import request_json
from ros_value_planner.world.clock import seconds_since_midnight
from ros_value_planner.world.requests.model import Constraint, RequestGoal, Subtask
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.forest.checker import kind_of_violation
from ros_value_planner_benchmarks.forest.items import Condition, Item
from ros_value_planner_benchmarks.forest.nodes import (
    options_for,
    run_nodes,
    seed_of,
)
from ros_value_planner_benchmarks.simulated_run import MODEL_SECONDS, shared_model
from ros_value_planner_benchmarks.words.conversation import Conversation
from ros_value_planner_benchmarks.words.judge import Execution, judge, only_went_to_a_named_room
from ros_value_planner_benchmarks.words.still_nodes import (
    bundled_knowledge,
    grounder_for,
    resting_monitor,
    resting_reasoner,
    still_dynamics,
)


@dataclass(frozen=True)
class Arm:
    """A way to read requests. `suffix` is added to the names of its figures."""

    suffix: str
    # The settings that differ from the defaults. A model is used only to read.
    options: Mapping[str, Any] = field(default_factory=dict)
    model: str = NO_MODEL
    # Whether the robot is given the label in the structured form, instead of the words.
    is_structured: bool = False


READER = Arm("")
RULES = Arm("_rules", {"reader": "none"})
LABELS = Arm("_ceiling", {"reader": "none"}, is_structured=True)


def prompted(model: str) -> Arm:
    return Arm("_prompted", {"reader": "none", "model_writes": True}, model)


@dataclass(frozen=True)
class Episode:
    """One item, given to one arm."""

    item: Item
    arm: Arm

    @property
    def id(self) -> str:
        """The checksum keeps an edited item, or other settings, from resuming an old row."""
        checksum = zlib.crc32(f"{self.item.model_dump_json()} {self.arm}".encode())
        return f"{self.item.id}/words{self.arm.suffix}/{checksum:08x}"


def run_episode(episode: Episode) -> Row:
    """Return the episode's row. For a blind item it has no words, and only the kinds of cause."""
    item = episode.item
    model = shared_model(episode.arm.model)
    began = time.process_time()
    row: Row = {"id": episode.id, "item": item.id, "sort": item.sort, "expect": item.expect}
    try:
        figures, details = _run(item, episode.arm, ModelClient(model, MODEL_SECONDS))
    except Exception as error:  # A sentence that crashes the product is a miss.
        figures = {"is_right": False, "is_wrong_action": False, "phase": "error"}
        details = {"causes": [f"{type(error).__name__}: {traceback.format_exc()}"]}
    row |= figures | {"cpu": round(time.process_time() - began, 2)}
    if item.is_blind:
        return row | {"causes": list(dict.fromkeys(map(kind_of_violation, details["causes"])))}
    return row | {"earlier": item.earlier, "text": item.text, **details}


def _run(item: Item, arm: Arm, model_client: ModelClient) -> tuple[Row, Row]:
    """Return the fields that the figures need, and those that explain a miss."""
    options = {**options_for(item), "model": NO_MODEL, **arm.options}
    reasoner = resting_reasoner(options, model_client)
    home = item.read_home(bundled_knowledge())
    simulation = Simulation(home, still_dynamics(), reasoner.reasoner.values, seed_of(item))
    goals = [RequestGoal(text, speaker=item.speaker) for text in (*item.earlier, item.text)]
    if arm.is_structured:
        goals = [_labelled_goal(item)]
    conversation = Conversation(simulation, item, goals=goals)
    steps = run_nodes(
        home,
        conversation,
        reasoner=reasoner,
        grounder=grounder_for(options),
        monitor=resting_monitor(options),
    )

    status = conversation.last
    execution = Execution(home.state, conversation.truths, steps, conversation.ended, status)
    verdict = judge(item, execution)
    figures = {
        "is_right": not verdict.causes,
        "is_wrong_action": verdict.is_wrong_action,
        "only_went": only_went_to_a_named_room(item, execution),
        "phase": status.phase,
        "reading_cpu": reasoner.reading_seconds[-1] if reasoner.reading_seconds else None,
    }
    details = {
        "understood": request_json(status),
        "detail": status.detail,
        "steps": [str(action) for _, _, action in steps],
        "causes": verdict.causes,
    }
    return figures, details


def _labelled_goal(item: Item) -> RequestGoal:
    """Return the label in the structured form. Unlike a file, this can name a later day."""
    start = seconds_since_midnight(item.start)

    def constraint_of(condition: Condition) -> Constraint:
        opens, until = item.span_of(condition)
        return Constraint(
            kind=condition.kind,
            subtasks=condition.goals,
            things=condition.things,
            resource=condition.resource or "",
            amount=condition.amount or 0.0,
            # Zero would mean that no time is given.
            start=max(start + opens, 1.0) if condition.opens else 0.0,
            end=start + until if condition.until else 0.0,
        )

    subtasks = tuple(Subtask(name, goal) for name, goal in item.goals.items())
    constraints = tuple(map(constraint_of, item.constraints))
    return RequestGoal(subtasks=subtasks, constraints=constraints, speaker=item.speaker)
