"""The true state of a simulated home, and how it changes."""

import itertools
import random
from collections.abc import Mapping
from dataclasses import replace

from ros_value_planner.messages.robot import SimulationReport
from ros_value_planner.robots.simulator.adoption import Adoption
from ros_value_planner.robots.simulator.dynamics import Dynamics
from ros_value_planner.robots.simulator.residents import ResidentDays, ResidentWords
from ros_value_planner.world.day.residents import Resident
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.events import WorldEvent
from ros_value_planner.world.facts import Binding, Fact, Literal
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.pddl.model import Comparison, leaves
from ros_value_planner.world.pddl.snippets import fill_in
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import Changes, changes_from, duration_of, why_cannot_start
from ros_value_planner.world.values.ledger import Ledger
from ros_value_planner.world.values.rules import Values

HOUR = 3600
_RESIDENT_UPDATE_SECONDS = 30.0
# In a large building an event can have millions of bindings, such as any item to any surface.
_MAX_LISTED_BINDINGS = 10_000

# A process, with the sorted items of one binding of its variables.
_TimerKey = tuple[WorldEvent, tuple[tuple[str, str], ...]]


class Simulation:
    """The true state of a home, which changes with time and through the robot's actions."""

    def __init__(self, home: Home, dynamics: Dynamics, values: Values, seed: int) -> None:
        self.state = home.state
        self.ledger = Ledger(values)
        self.time = 0.0
        self.skills_running = 0
        self.dynamics = dynamics
        self.adoption = Adoption.of(home)
        # These facts are true, but the robot cannot see them.
        self.hidden: set[Fact] = set()
        # The processes that the home file scripts. Each happens only once.
        self._script = list(home.script)
        self._home = home
        self._seed = seed
        self.residents: ResidentDays | None = None
        # The household's time at some value of `time`. It is None until `set_clock` is called.
        self._clock: tuple[Moment, float] | None = None
        self._next_resident_update = 0.0
        self._due_times: dict[_TimerKey, float] = {}
        self._binding_cache: dict[WorldEvent, tuple[frozenset[Fact], list[Binding]]] = {}
        self._rng = random.Random(f"{seed} robot")
        # Each event has its own random generator, so that its times do not depend on the robot.
        self._event_rngs = {
            event: random.Random(f"{seed} event {index}")
            for index, event in enumerate(dynamics.hourly_rates)
        }
        self._next_event_times = {event: self._draw_interval(event) for event in self._event_rngs}
        # The predicates that an action, a process or an event can change.
        self.changeable = self.state.domain.changeable.union(
            effect.change.fact.name
            for happening in (*dynamics.processes, *dynamics.hourly_rates, *self._script)
            for effect in happening.effects
            if isinstance(effect.change, Literal)
        )

    def add_resident_days(self, residents: Mapping[str, Resident]) -> None:
        """Let the residents live their days, once the clock has been set."""
        days = self.dynamics.file.days
        defaults = self._home.new_object_defaults
        if days and defaults.words:
            words = ResidentWords(defaults.words, days.switched_on, days.dirty)
            self.residents = ResidentDays(residents, days.habits, defaults.day, words, self._seed)
            self.changeable = self.changeable.union(self.residents.predicates)

    @property
    def moment(self) -> Moment | None:
        """The household's time, or None if the clock has not been set."""
        return self._clock[0].later(self.time - self._clock[1]) if self._clock else None

    def set_clock(self, moment: Moment, time: float) -> None:
        """Say what the household's time is when the simulation has run for `time` seconds."""
        self._clock = moment, time

    def advance(self, time: float) -> list[str]:
        """Simulate the home until `time`, and return a sentence for each thing that happened."""
        self._update_quantities(max(time - self.time, 0.0))
        self.time = time
        news = self._live_days() + self._fire_events() + self._run_processes()
        return [sentence for sentence in news if sentence]

    def why_cannot_start(self, action: Fact) -> str | None:
        """Return why the action cannot be done now, or None if it can."""
        return self.battery_obstacle_to(action) or why_cannot_start(action, self.state)

    def battery_obstacle_to(self, action: Fact) -> str | None:
        """Return why the battery does not allow the action, or None if it does."""
        battery = self.dynamics.file.battery
        level = self.state.value(self.dynamics.battery_level)
        if level <= 0 and action.name not in battery.works_when_flat:
            return "the battery is flat"
        if level <= battery.low and self.needs_power(action):
            return "the battery is too low"
        return None

    def needs_power(self, action: Fact) -> bool:
        """Return whether a low battery prevents the action."""
        battery = self.dynamics.file.battery
        is_exempt = action.name in (*battery.works_when_flat, *battery.works_when_low)
        return self.dynamics.battery_level in self.state.quantities and not is_exempt

    def drain_battery(self) -> float:
        """Make the battery low, and return the level that it had."""
        level = self.state.value(self.dynamics.battery_level)
        self.set_battery(min(level, self.dynamics.file.battery.low))
        return level

    def set_battery(self, level: float) -> None:
        self.state = Changes({}, {self.dynamics.battery_level: level}).applied_to(self.state)

    def completes_by_itself(self, action: Fact) -> bool:
        """Return whether the action only waits for a process, such as a washing programme."""
        return action.name in self.dynamics.file.self_completing

    def duration_of(self, action: Fact) -> float:
        """Draw how many seconds the action takes this time."""
        spread = self.dynamics.file.duration_spread
        return duration_of(action, self.state) * self._rng.uniform(1 - spread, 1 + spread)

    def apply(self, changes: Changes) -> None:
        """Make changes that the robot has caused, and count their gains and losses."""
        before = self.state
        self.state = changes.applied_to(before)
        self.ledger.enter(before, self.state)
        self.hidden.difference_update(changes.truth)

    def report(self, stamp: float, news: str = "", final: bool = False) -> SimulationReport:
        """Return a message with the true state and the score so far."""
        return simulation_report(self.state, self.ledger, stamp, news=news, final=final)

    def _live_days(self) -> list[str]:
        moment = self.moment
        if not (self.residents and moment) or self.time < self._next_resident_update:
            return []
        self._next_resident_update = self.time + _RESIDENT_UPDATE_SECONDS
        state, news = self.residents.advance(self.state, moment)
        # The value rules that give the true score read the periods of the day.
        periods = self.residents.day.periods_at(moment)
        self.state = state.with_literals(each for each in periods if not state.holds(each))
        return news

    def _event_share(self) -> float:
        """Return the share of the random events that happen now. People cause them."""
        days = self.dynamics.file.days
        moment = self.moment
        if not (self.residents and days and moment):
            return 1.0
        if not self.residents.is_anyone_up():
            return 0.0
        return 1.0 if days.busy_hours.contains(moment) else days.calm_share

    def _pace_of(self, term: Fact) -> float:
        """Return the share of its usual rate at which a quantity changes now."""
        days = self.dynamics.file.days
        if not (self.residents and days and term.arguments):
            return 1.0
        presence = self.residents.state_of(term.arguments[0])
        return days.needs_while.get(presence, 1.0) if presence else 1.0

    def _update_quantities(self, seconds: float) -> None:
        """Let the residents' needs grow and the battery drain for this many seconds."""
        file = self.dynamics.file
        drain = file.battery.per_hour_working if self.skills_running else file.battery.per_hour_idle
        rates = file.needs | {self.dynamics.battery_level.name: -drain}
        new_levels = {
            term: min(
                1.0, max(0.0, level + rates[term.name] * self._pace_of(term) * seconds / HOUR)
            )
            for term, level in self.state.quantities.items()
            if term.name in rates
        }
        self.state = replace(self.state, quantities={**self.state.quantities, **new_levels})
        self.ledger.pass_time(seconds, self.state)

    def _draw_interval(self, event: WorldEvent) -> float:
        """Draw the seconds until the event happens again."""
        return self._event_rngs[event].expovariate(self.dynamics.hourly_rates[event] / HOUR)

    def _fire_events(self) -> list[str]:
        """Apply the random events that are due, and return their descriptions."""
        news = []
        for event, rng in self._event_rngs.items():
            while self._next_event_times[event] <= self.time:
                self._next_event_times[event] += self._draw_interval(event)
                draw = rng.random()
                share = self._event_share()
                binding = self._choose_binding(event, draw / share) if draw < share else None
                if binding is not None:
                    news.append(self._apply_happening(event, binding))
        return news

    def _choose_binding(self, event: WorldEvent, draw: float) -> Binding | None:
        """Choose the objects for an event, using `draw`, which is between 0 and 1.

        Returns None if no objects meet the event's condition.
        """
        bindings = self.state.bindings(event.variables, event.condition)
        listed = list(itertools.islice(bindings, _MAX_LISTED_BINDINGS))
        if len(listed) < _MAX_LISTED_BINDINGS:
            return listed[int(draw * len(listed))] if listed else None

        # There are too many bindings to list, so choose for one variable at a time.
        rng = random.Random(draw)
        chosen: dict[str, str] = {}
        for variable, type_ in event.variables.items():
            names = self.state.universe.members[type_]
            for name in rng.sample(names, len(names)):
                candidate = chosen | {variable: name}
                if any(self.state.bindings(event.variables, event.condition, candidate)):
                    chosen = candidate
                    break
        return chosen

    def _run_processes(self) -> list[str]:
        """Apply the processes that are due, and return their descriptions.

        A process has a timer for each binding, which runs for as long as its condition holds.
        """
        timers: dict[_TimerKey, float] = {}
        for process in (*self.dynamics.processes, *self._script):
            for binding in self._bindings_for(process):
                key = (process, tuple(sorted(binding.items())))
                due_if_new = self.time + self.state.value(process.after, binding)
                timers[key] = self._due_times.get(key, due_if_new)
        self._due_times = {key: due for key, due in timers.items() if due > self.time}

        expired = [key for key in timers if key not in self._due_times]
        self._rng.shuffle(expired)
        news = []
        for process, binding_items in expired:
            binding = dict(binding_items)
            can_happen = process in self._script or process in self.dynamics.processes
            if can_happen and self.state.holds(process.condition, binding):
                news.append(self._apply_happening(process, binding))
                if process in self._script:
                    self._script.remove(process)
        return news

    def _bindings_for(self, process: WorldEvent) -> list[Binding]:
        """Return the bindings for which the condition of a process holds.

        They are cached, because between most ticks only quantities change, and few conditions
        test a quantity.
        """
        state = self.state
        if process in self._binding_cache:
            cached_facts, cached_bindings = self._binding_cache[process]
            if cached_facts is state.facts:
                return cached_bindings
        bindings: list[Binding] = list(state.bindings(process.variables, process.condition))
        conditions = [process.condition, *(axiom.body for axiom in state.domain.axioms)]
        tests_quantity = any(
            isinstance(leaf, Comparison) for condition in conditions for leaf in leaves(condition)
        )
        if not tests_quantity:
            self._binding_cache[process] = (state.facts, bindings)
        return bindings

    def _apply_happening(self, happening: WorldEvent, binding: Binding) -> str:
        """Apply the effects of an event or a process, and return its description."""
        self.state = changes_from(happening.effects, self.state, binding).applied_to(self.state)
        return fill_in(happening.says, binding)


def simulation_report(
    state: State, ledger: Ledger, stamp: float, *, news: str = "", final: bool = False
) -> SimulationReport:
    """Return a message with a simulator's true state and its score."""
    return SimulationReport(
        stamp=stamp,
        objects=len(state.universe.objects),
        gains=dict(ledger.gains),
        losses=dict(ledger.losses),
        facts=tuple(sorted(state.facts)),
        quantities=dict(state.quantities),
        news=news,
        final=final,
    )
