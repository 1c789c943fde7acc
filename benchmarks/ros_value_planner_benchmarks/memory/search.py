"""Finding things in a household that has habits, before and after ten days in it."""

import random
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from ros_value_planner.app.settings import SightSettings
from ros_value_planner.app.wiring.robots import sight_of
from ros_value_planner.messages.bus import Bus, Core
from ros_value_planner.messages.latest_scene import LatestScene
from ros_value_planner.robots.dynamics import STILL
from ros_value_planner.robots.embedded.robot import EmbeddedRobot
from ros_value_planner.robots.simulation import Simulation
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.spots import Spots
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.rules import NO_VALUES
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.simulated_run import run_task
from ros_value_planner_benchmarks.values.homes import full_home

DAYS, THINGS_A_DAY, TESTS = 10, 8, 20
# How often a thing is in each of its three haunts, and how often just anywhere.
_HABIT = 0.6, 0.25, 0.1, 0.05
# The share of things whose first haunt is where they belong.
_TIDY = 0.5
_MINUTES = 60
_OPTIONS = {"sight": "room", "search_minutes": _MINUTES, "minutes": _MINUTES}


class Household:
    def __init__(self, seed: int) -> None:
        self._settings, self._rng = SightSettings.among(_OPTIONS), random.Random(f"habits {seed}")
        self._home, self.spots = full_home(seed, self._settings.knowledge()), self._settings.spots()
        state, rng = self._home.state, self._rng
        self._places = self.spots.of(state)
        self.things = state.universe.members[self.spots.thing_type]
        self._haunts = {}
        for thing in self.things:
            haunts = rng.sample(self._places, len(_HABIT) - 1)
            weights = self.spots.weights(thing, self._places, state)
            if max(weights) > 1 and rng.random() < _TIDY:
                haunts[0] = self._places[weights.index(max(weights))]
            self._haunts[thing] = haunts

    def morning(self, things: int) -> tuple[Home, list[str]]:
        """Everything has been moved overnight, and some things are wanted."""
        state, rng = self._home.state, self._rng
        facts = {fact for fact in state.facts if fact.name not in self.spots.predicates}
        for thing, haunts in self._haunts.items():
            (spot,) = rng.choices([*haunts, rng.choice(self._places)], _HABIT)
            facts.add(spot.holding(thing))
        home = replace(self._home, state=replace(state, facts=frozenset(facts)))
        return home, rng.sample(self.things, things)

    def seconds_to_find(self, home: Home, things: list[str], memory: Path | None) -> float:
        simulation = Simulation(home, STILL, NO_VALUES, 0)
        known, watch = self._settings.as_first_known(home), _Watch(self.spots, things, home)
        cores: dict[str, Core] = {
            "scene_graph": SceneGraph(known, None, None, memory, self.spots),
            "robot": EmbeddedRobot(simulation, 1, sight=sight_of(simulation, self._settings)),
            "watch": watch,
        }
        goal = tuple(Literal(Fact("holding", (thing,))) for thing in things)
        run_task(home.state.domain, Subgoal("", goal, "fetch"), self.spots, _OPTIONS, cores)
        return watch.seconds


class _Watch:
    """It ends the run when the robot has seen them all."""

    def __init__(self, spots: Spots, things: list[str], home: Home) -> None:
        self._spots, self._things, self._domain = spots, set(things), home.state.domain
        self.seconds = 60.0 * _MINUTES

    async def run(self, bus: Bus) -> None:
        scenes, missing = LatestScene(bus), self._spots.missing
        await scenes.until(
            lambda scene: self._things.isdisjoint(missing(scene.state(self._domain)))
        )
        self.seconds = round(bus.now(), 1)


def search_episode(seed: int) -> Row:
    household = Household(seed)
    with tempfile.TemporaryDirectory(prefix="value-planner-") as name:
        learning = Path(name, "learning")
        for _ in range(DAYS):
            household.seconds_to_find(*household.morning(THINGS_A_DAY), learning / "memory.sqlite")
        times = []
        for test in range(TESTS):
            # Each starts from the tenth day's memory.
            copy = shutil.copytree(learning, Path(name, str(test))) / "memory.sqlite"
            errand = household.morning(1)
            times.append([household.seconds_to_find(*errand, memory) for memory in (copy, None)])
    return {"with_memory": [pair[0] for pair in times], "without": [pair[1] for pair in times]}
