"""Measures the time to find things in a household with habits, with and without memory."""

import random
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from ros_value_planner.app.settings import SightSettings
from ros_value_planner.app.wiring.robots import build_room_sight
from ros_value_planner.messages.bus import Bus, Core
from ros_value_planner.messages.latest_scene import LatestScene
from ros_value_planner.robots.embedded.robot import EmbeddedRobot
from ros_value_planner.robots.simulator.dynamics import NO_DYNAMICS
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.search_places import SearchPlaces
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.rules import NO_VALUES
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.simulated_run import run_task
from ros_value_planner_benchmarks.values.homes import full_home

DAYS = 10
THINGS_A_DAY = 8
TESTS = 20
# How often a thing is in each of its three usual places, and how often in a random place.
_PLACE_WEIGHTS = 0.6, 0.25, 0.1, 0.05
# The share of things whose most usual place is where they belong.
_TIDY_SHARE = 0.5
_MINUTES = 60
_OPTIONS = {"sight": "room", "search_minutes": _MINUTES, "minutes": _MINUTES}


class Household:
    """A home in which each thing has three usual places."""

    def __init__(self, seed: int) -> None:
        self._settings = SightSettings.among(_OPTIONS)
        self._rng = random.Random(f"habits {seed}")
        self._home = full_home(seed, self._settings.knowledge())
        self.spots = self._settings.spots()
        state = self._home.state
        rng = self._rng
        self._places = self.spots.of(state)
        self.things = state.universe.members[self.spots.thing_type]
        self._usual_places = {}
        for thing in self.things:
            usual_places = rng.sample(self._places, len(_PLACE_WEIGHTS) - 1)
            weights = self.spots.weights(thing, self._places, state)
            if max(weights) > 1 and rng.random() < _TIDY_SHARE:
                usual_places[0] = self._places[weights.index(max(weights))]
            self._usual_places[thing] = usual_places

    def next_day(self, things: int) -> tuple[Home, list[str]]:
        """Move everything to a new place. Return the home, and `things` things to fetch."""
        state = self._home.state
        rng = self._rng
        facts = {fact for fact in state.facts if fact.name not in self.spots.predicates}
        for thing, usual_places in self._usual_places.items():
            (spot,) = rng.choices([*usual_places, rng.choice(self._places)], _PLACE_WEIGHTS)
            facts.add(spot.holding(thing))
        home = replace(self._home, state=replace(state, facts=frozenset(facts)))
        return home, rng.sample(self.things, things)

    def seconds_to_find(self, home: Home, things: list[str], memory: Path | None) -> float:
        """Return the seconds until the robot has seen all these things."""
        simulation = Simulation(home, NO_DYNAMICS, NO_VALUES, 0)
        known = self._settings.initially_known(home)
        timer = _SearchTimer(self.spots, things, home)
        cores: dict[str, Core] = {
            "scene_graph": SceneGraph(known, None, None, memory, self.spots),
            "robot": EmbeddedRobot(
                simulation, 1, sight=build_room_sight(simulation, self._settings)
            ),
            "watch": timer,
        }
        goal = tuple(Literal(Fact("holding", (thing,))) for thing in things)
        run_task(home.state.domain, Subgoal("", goal, "fetch"), self.spots, _OPTIONS, cores)
        return timer.seconds


class _SearchTimer:
    """A core that ends the run when the robot has seen all the things."""

    def __init__(self, spots: SearchPlaces, things: list[str], home: Home) -> None:
        self._spots = spots
        self._things = set(things)
        self._domain = home.state.domain
        self.seconds = 60.0 * _MINUTES

    async def run(self, bus: Bus) -> None:
        scenes = LatestScene(bus)
        missing = self._spots.missing
        await scenes.until(
            lambda scene: self._things.isdisjoint(missing(scene.state(self._domain)))
        )
        self.seconds = round(bus.now(), 1)


def search_episode(seed: int) -> Row:
    """Let the robot learn for DAYS days. Then time TESTS searches, with its memory and without."""
    household = Household(seed)
    with tempfile.TemporaryDirectory(prefix="value-planner-") as name:
        learning = Path(name, "learning")
        for _ in range(DAYS):
            home, things = household.next_day(THINGS_A_DAY)
            household.seconds_to_find(home, things, learning / "memory.sqlite")
        with_memory = []
        without = []
        for test in range(TESTS):
            # Each test starts from a copy of the memory of the last day.
            copy = shutil.copytree(learning, Path(name, str(test))) / "memory.sqlite"
            home, things = household.next_day(1)
            with_memory.append(household.seconds_to_find(home, things, copy))
            without.append(household.seconds_to_find(home, things, None))
    return {"with_memory": with_memory, "without": without}
