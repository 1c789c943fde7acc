"""The TravelPlanner benchmark's episodes and figures."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.language.loading import is_no_model
from ros_value_planner.reasoner.scheduling.behavior_forest import SubtaskTree
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.intervals import Estimate, report_of, share
from ros_value_planner_benchmarks.simulated_run import shared_model
from ros_value_planner_benchmarks.travelplanner import planners
from ros_value_planner_benchmarks.travelplanner.items import read_items
from ros_value_planner_benchmarks.travelplanner.offers import Offers
from ros_value_planner_benchmarks.travelplanner.query_facts import UnreadableQueryError
from ros_value_planner_benchmarks.travelplanner.reading import read_trip
from ros_value_planner_benchmarks.travelplanner.sandbox import Sandbox
from ros_value_planner_benchmarks.travelplanner.scorer import broken_rules
from ros_value_planner_benchmarks.travelplanner.subtasks import briefs

FOREST = "forest"
NO_COORDINATOR = "no_coordinator"
JOINT = "joint_decision"
MODEL_FREE = "no_model"


@dataclass(frozen=True)
class Episode:
    """Everything that a planner is given. It includes neither the label nor the annotated plan."""

    item: str
    query: str
    offers: Offers
    states: Mapping[str, str]
    arm: str
    model: str

    @property
    def id(self) -> str:
        return f"{self.item}/{self.arm}/{self.model}"


def plan(episode: Episode) -> Row:
    """Read the query and plan the trip. If there is no valid plan, the row's `fault` says why."""
    row: Row = {"id": episode.id, "item": episode.item, "arm": episode.arm}
    row |= {"plan": [], "unclear": [], "rounds": 0}
    model = shared_model(episode.model)
    legs = episode.offers.legs()
    try:
        trip = read_trip(episode.query, episode.states, model)
    except UnreadableQueryError as error:
        return row | {"fault": str(error)}
    row["unclear"] = trip.unclear
    if not planners.is_asked_for(trip, legs, episode.states):
        return row | {"fault": "the route on offer is not the one that was read"}
    trees = [SubtaskTree(brief) for brief in briefs(trip, episode.offers)]
    if episode.arm == NO_COORDINATOR:
        result = planners.first_choices(trees)
    elif episode.arm == JOINT and model:
        result = planners.joint_decision(trip, trees, model)
    else:
        result = planners.coordinated(trip, trees)
    return row | {
        "plan": planners.itinerary(legs, result.choices.values()),
        "fault": result.fault,
        "rounds": result.rounds,
        "feedback": len(result.feedback),
    }


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Plan every item in every arm, score the plans, and return the report."""
    folder = args.data / "travelplanner"
    items = {item.id: item for item in read_items(folder)}
    sandbox = Sandbox(folder)
    models = {FOREST: args.model, NO_COORDINATOR: args.model}
    if is_no_model(args.model):
        args.note("one joint decision needs a model, so that baseline is left out")
    else:
        models |= {JOINT: args.model, MODEL_FREE: NO_MODEL}
    episodes = [
        Episode(item.id, item.query, Offers(item.reference_information), sandbox.states, arm, name)
        for item in items.values()
        for arm, name in models.items()
    ]
    by_arm: dict[str, list[Row]] = {arm: [] for arm in models}
    for row in run_episodes(episodes, plan, args.rows_file, args.note):
        broken = broken_rules(row["plan"], items[row["item"]], sandbox)
        by_arm[row["arm"]].append(row | {"broken": broken})
    annotated = [
        {"item": item.id, "broken": broken_rules(item.annotated_plan, item, sandbox)}
        for item in items.values()
    ]
    estimates = {}
    for arm, arm_rows in by_arm.items():
        suffix = "" if arm == FOREST else f"_{arm}"
        estimates[f"travelplanner_pass{suffix}"] = _pass_rate(arm_rows)
    return report_of(estimates | {"annotated_pass": _pass_rate(annotated)}) | {
        "arms": {arm: _summary(own) for arm, own in by_arm.items()},
        "missed": _failures(by_arm[FOREST]),
        "annotated_missed": _failures(annotated),
        "sample": f"{len(items)} training items, which are not the leaderboard's split",
        "models": [] if is_no_model(args.model) else [args.model],
        "seeds": [0],
    }


def _pass_rate(rows: list[Row]) -> Estimate:
    return share(not row["broken"] for row in rows)


def _summary(rows: list[Row]) -> dict[str, Any]:
    rounds = [row["rounds"] for row in rows]
    return {
        "passed": sum(not row["broken"] for row in rows),
        "broken": dict(Counter(rule for row in rows for rule in row["broken"]).most_common()),
        "unclear_readings": sum(len(row["unclear"]) for row in rows),
        "mean_rounds": round(sum(rounds) / len(rounds), 2),
        "most_rounds": max(rounds),
    }


def _failures(rows: list[Row]) -> list[str]:
    return [f"{row['item']} ({', '.join(row['broken'])})" for row in rows if row["broken"]]
