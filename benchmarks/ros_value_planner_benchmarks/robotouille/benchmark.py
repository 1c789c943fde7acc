"""The Robotouille benchmark's episodes and figures."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ros_value_planner.errors import Place, UnsupportedError
from ros_value_planner.files import read_json
from ros_value_planner.messages.bus import Core
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.reader import read_domain
from ros_value_planner.world.search_places import NO_SEARCH_PLACES
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.robotouille.cook import Cook
from ros_value_planner_benchmarks.robotouille.kitchen import Kitchen
from ros_value_planner_benchmarks.simulated_run import run_task

# A task is passed if it takes at most this many times the optimal number of steps.
ALLOWANCE = 1.5
# The figures that have no suffix are those of the default settings.
ARMS: dict[str, dict[str, Any]] = {
    "": {},
    "improved": {"planner_timeout": 60, "grounder_timeout": 90, "improve_seconds": 30},
}


@dataclass(frozen=True)
class Episode:
    """One task, run with the settings of one arm."""

    folder: Path
    task: str
    arm: str

    @property
    def id(self) -> str:
        return f"{self.task}/{self.arm}"


def domain_for(kitchen: Kitchen) -> Domain:
    """Return our domain, with a predicate for each kind of thing, which goals use."""
    domain = read_domain(Path(__file__).with_name("domain.pddl"))
    kinds = {f"is{kind}": (type_,) for type_, kind in kitchen.objects.values() if type_ != "player"}
    return replace(domain, predicates=kinds | {"iswater": ("meal",)} | dict(domain.predicates))


def cook(episode: Episode) -> Row:
    """Run one task, and return its row. Raises UnsupportedError for a task that cannot be read."""
    rules = read_json(episode.folder / "domain" / "robotouille.json").data
    file = episode.folder / "tasks" / f"{episode.task}.json"
    task = read_json(file).data
    numbers = (str(number) for part in task["goal"] for number in part["ids"])
    if task.get("meals") or len(task["players"]) != 1 or not all(map(str.isdigit, numbers)):
        cause = "only tasks of one cook are read, with no meal at the start and no named object"
        raise UnsupportedError(Place(str(file)), cause)
    kitchen = Kitchen(rules, task)
    domain = domain_for(kitchen)
    robot = Cook(kitchen, domain)
    cores: dict[str, Core] = {"scene_graph": SceneGraph(Home(robot.state()), None), "robot": robot}
    result = run_task(
        domain, robot.task(), NO_SEARCH_PLACES, ARMS[episode.arm] | {"minutes": 30}, cores
    )
    row = {"id": episode.id, "task": episode.task, "arm": episode.arm, "done": kitchen.is_done()}
    return row | {"steps": kitchen.steps} | {k: result[k] for k in ("fallbacks", "recoveries")}


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Run every task in both arms, and return the report."""
    folder = args.data / "robotouille"
    optimal = read_json(folder / "optimal_steps.json").data
    longest_first = sorted(optimal, key=lambda task: -optimal[task])
    episodes = [Episode(folder, task, arm) for arm in ARMS for task in longest_first]
    rows = run_episodes(episodes, cook, args.rows_file, args.note)
    for row in rows:
        row["passed"] = row["done"] and len(row["steps"]) <= ALLOWANCE * optimal[row["task"]]
    figures = {}
    for arm in ARMS:
        for name, prefix in (("sync", "synchronous"), ("async", "asynchronous")):
            group = [row for row in rows if row["arm"] == arm and row["task"].startswith(prefix)]
            suffix = f"_{arm}" if arm else ""
            done = [row for row in group if row["done"]]
            passed = sum(row["passed"] for row in group)
            figures[f"robotouille_{name}{suffix}"] = round(passed / len(group), 4)
            if done:
                steps = sum(len(row["steps"]) for row in done)
                optimal_steps = sum(optimal[row["task"]] for row in done)
                figures[f"steps_over_optimal_{name}{suffix}"] = round(steps / optimal_steps, 3)
    return {
        "figures": figures,
        "sets": {
            row["task"]: {"steps": len(row["steps"]), "optimal": optimal[row["task"]]}
            for row in rows
            if not row["arm"]
        },
        "missed": [row["task"] for row in rows if not (row["arm"] or row["passed"])],
        "sample": f"the base kitchens of {len(optimal)} tasks",
        "models": [],
        "seeds": [0],
    }
