"""The true state of a simulated home, and how it changes."""

import itertools
import random
from dataclasses import replace
from functools import partial

from ros_value_planner.messages.robot import SimulationReport
from ros_value_planner.robots.dynamics import Dynamics
from ros_value_planner.world.facts import Binding, Fact, Literal
from ros_value_planner.world.happenings import Happening
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.pddl.model import Comparison, leaves
from ros_value_planner.world.pddl.snippets import fill_in
from ros_value_planner.world.transitions import Changes, changes_from, duration_of, obstacle_to
from ros_value_planner.world.values.ledger import Ledger
from ros_value_planner.world.values.rules import Values

HOUR = 3600
# In a building, any thing could be moved to any surface: millions of ways.
_WAYS_LISTED = 10_000

_Timer = tuple[Happening, tuple[tuple[str, str], ...]]


class Simulation:
    def __init__(self, home: Home, dynamics: Dynamics, values: Values, seed: int) -> None:
        self.state = home.state
        self.ledger = Ledger(values)
        self.time = 0.0
        self.skills_running = 0
        self.dynamics = dynamics
        # True, but out of the robot's sight.
        self.hidden: set[Fact] = set()
        self._script = list(home.script)
        self._due: dict[_Timer, float] = {}
        self._fitting: dict[Happening, tuple[frozenset[Fact], list[Binding]]] = {}
        self._rng = random.Random(f"{seed} robot")
        # Each kind of event has its own stream, so that its times do not depend on the robot.
        self._streams = {
            event: random.Random(f"{seed} event {index}")
            for index, event in enumerate(dynamics.hourly_rates)
        }
        self._next_time = {event: self._interval(event) for event in self._streams}
        happenings = (*dynamics.processes, *self._streams, *self._script)
        changes = (effect.change for happening in happenings for effect in happening.effects)
        self.changeable = self.state.domain.changeable.union(
            change.fact.name for change in changes if isinstance(change, Literal)
        )

    def advance(self, time: float) -> list[str]:
        """Bring the home up to `time`, and return what happened in it."""
        self._drift(max(time - self.time, 0.0))
        self.time = time
        news = self._fire_events() + self._run_processes()
        return [sentence for sentence in news if sentence]

    def obstacle_to(self, action: Fact) -> str | None:
        return self.lack_of_power(action) or obstacle_to(action, self.state)

    def lack_of_power(self, action: Fact) -> str | None:
        battery, level = self.dynamics.file.battery, self.state.value(self.dynamics.battery_level)
        if level <= 0 and action.name not in battery.works_when_flat:
            return "the battery is flat"
        if level <= battery.low and self.needs_power(action):
            return "the battery is too low"
        return None

    def needs_power(self, action: Fact) -> bool:
        """Whether a low battery stops it."""
        battery = self.dynamics.file.battery
        is_spared = action.name in (*battery.works_when_flat, *battery.works_when_low)
        return self.dynamics.battery_level in self.state.quantities and not is_spared

    def run_down(self) -> float:
        """Make the battery low, and return the level that it had."""
        level = self.state.value(self.dynamics.battery_level)
        self.set_battery(min(level, self.dynamics.file.battery.low))
        return level

    def set_battery(self, level: float) -> None:
        self.state = Changes({}, {self.dynamics.battery_level: level}).applied_to(self.state)

    def completes_by_itself(self, action: Fact) -> bool:
        return action.name in self.dynamics.file.self_completing

    def duration_of(self, action: Fact) -> float:
        spread = self.dynamics.file.duration_spread
        return duration_of(action, self.state) * self._rng.uniform(1 - spread, 1 + spread)

    def apply(self, changes: Changes) -> None:
        """Make changes that are the robot's doing."""
        before, self.state = self.state, changes.applied_to(self.state)
        self.ledger.enter(before, self.state)
        self.hidden.difference_update(changes.truth)

    def report(self, stamp: float, news: str = "", final: bool = False) -> SimulationReport:
        state, ledger = self.state, self.ledger
        score = len(state.universe.objects), dict(ledger.gains), dict(ledger.losses)
        truth = tuple(sorted(state.facts)), dict(state.quantities)
        return SimulationReport(stamp, *score, *truth, news, final)

    def _drift(self, seconds: float) -> None:
        file = self.dynamics.file
        drain = file.battery.per_hour_working if self.skills_running else file.battery.per_hour_idle
        rates = file.needs | {self.dynamics.battery_level.name: -drain}
        drifted = {
            term: min(1.0, max(0.0, level + rates[term.name] * seconds / HOUR))
            for term, level in self.state.quantities.items()
            if term.name in rates
        }
        self.state = replace(self.state, quantities={**self.state.quantities, **drifted})
        self.ledger.pass_time(seconds, self.state)

    def _interval(self, event: Happening) -> float:
        return self._streams[event].expovariate(self.dynamics.hourly_rates[event] / HOUR)

    def _fire_events(self) -> list[str]:
        news = []
        for event, stream in self._streams.items():
            while self._next_time[event] <= self.time:
                self._next_time[event] += self._interval(event)
                if (binding := self._drawn(event, stream.random())) is not None:
                    news.append(self._happen(event, binding))
        return news

    def _drawn(self, event: Happening, draw: float) -> Binding | None:
        """One way in which it can happen. Among too many, each variable is drawn in turn."""
        ways = partial(self.state.bindings, event.variables, event.condition)
        listed = list(itertools.islice(ways(), _WAYS_LISTED))
        if len(listed) < _WAYS_LISTED:
            return listed[int(draw * len(listed))] if listed else None
        rng, bound = random.Random(draw), dict[str, str]()
        for variable, type_ in event.variables.items():
            names = self.state.universe.members[type_]
            tries = (bound | {variable: name} for name in rng.sample(names, len(names)))
            bound = next(tried for tried in tries if any(ways(tried)))
        return bound

    def _run_processes(self) -> list[str]:
        timers: dict[_Timer, float] = {}
        for process in (*self.dynamics.processes, *self._script):
            for binding in self._bindings_for(process):
                key = process, tuple(sorted(binding.items()))
                fresh = self.time + self.state.value(process.after, binding)
                timers[key] = self._due.get(key, fresh)
        self._due = {key: due for key, due in timers.items() if due > self.time}
        ripe = [key for key in timers if key not in self._due]
        self._rng.shuffle(ripe)
        news = []
        for process, pairs in ripe:
            is_live = process in self._script or process in self.dynamics.processes
            if is_live and self.state.holds(process.condition, dict(pairs)):
                news.append(self._happen(process, dict(pairs)))
                if process in self._script:
                    self._script.remove(process)
        return news

    def _bindings_for(self, process: Happening) -> list[Binding]:
        """Between most ticks only quantities change, and few conditions test one."""
        state = self.state
        if (known := self._fitting.get(process)) and known[0] is state.facts:
            return known[1]
        bindings: list[Binding] = list(state.bindings(process.variables, process.condition))
        conditions = process.condition, *(axiom.body for axiom in state.domain.axioms)
        if not any(isinstance(leaf, Comparison) for part in conditions for leaf in leaves(part)):
            self._fitting[process] = state.facts, bindings
        return bindings

    def _happen(self, happening: Happening, binding: Binding) -> str:
        self.state = changes_from(happening.effects, self.state, binding).applied_to(self.state)
        return fill_in(happening.says, binding)
