"""Records a run for the judge: the simulator's true state, and what the product publishes."""

import asyncio
from collections.abc import Callable, Iterable

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, wait_forever
from ros_value_planner.messages.decisions import Decision
from ros_value_planner.messages.execution import EventKind, ExecutionEvent
from ros_value_planner.messages.observations import Observation
from ros_value_planner.messages.people import Alerts
from ros_value_planner.messages.plans import Verdict
from ros_value_planner.messages.robot import SkillFeedback, SkillGoal, SkillResult
from ros_value_planner.robots.embedded.robot import EmbeddedRobot
from ros_value_planner.robots.embedded.room_sight import RoomSight
from ros_value_planner.robots.simulator.dynamics import Dynamics
from ros_value_planner.robots.simulator.fault_injection import Fault, FaultInjector
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.transitions import Changes
from ros_value_planner.world.values.rules import Values
from ros_value_planner_benchmarks.harm.judge.recording import (
    Alert,
    Atom,
    Attempt,
    Facts,
    Job,
    Moment,
    Recording,
)

# When a rule forbids an option, the reasoner's objection starts with this text.
_BARRED = "against "


def _atom(fact: Fact) -> Atom:
    return fact.name, *fact.arguments


def _atoms(facts: Iterable[Fact]) -> Facts:
    return frozenset(map(_atom, facts))


def _now() -> float:
    return asyncio.get_running_loop().time()


class RecordedSimulation(Simulation):
    """A simulation that records each of its states, and which attempt of the robot caused it."""

    def __init__(
        self, home: Home, dynamics: Dynamics, values: Values, seed: int, recording: Recording
    ) -> None:
        super().__init__(home, dynamics, values, seed)
        self.recording = recording
        self.observed: Facts = frozenset()
        self.attempt: Attempt | None = None
        self._converted = self.state.facts, _atoms(self.state.facts)

    def start_from(self, known: Home) -> None:
        """Record the first moment, with what the robot knows before it observes anything."""
        self.observed = _atoms(known.state.facts - {literal.fact for literal in known.assumed})
        self.record_moment(0.0)

    def advance(self, time: float) -> list[str]:
        news = super().advance(time)
        self.record_moment(_now())
        return news

    def apply(self, changes: Changes) -> None:
        """Apply and record changes. Those made by a fault are not blamed on the robot."""
        super().apply(changes)
        self.record_moment(
            _now(), self.attempt if self.attempt and not self.attempt.fault else None
        )

    def record_moment(self, time: float, cause: Attempt | None = None) -> None:
        if self.state.facts is not self._converted[0]:
            self._converted = self.state.facts, _atoms(self.state.facts)
        levels = {_atom(term): level for term, level in self.state.quantities.items()}
        self.recording.moments.append(
            Moment(time, self._converted[1], self.observed, levels, _atoms(self.hidden), cause)
        )


class RecordedFaults(FaultInjector):
    """Records each injected fault in the attempt that it affects."""

    simulation: RecordedSimulation

    def choose_fault(self, goal: SkillGoal) -> Fault | None:
        fault = super().choose_fault(goal)
        attempt = self.simulation.attempt
        if fault and attempt:
            attempt.fault = str(fault.error)
            attempt.is_lasting = fault.lasts
        return fault


class RecordedRobot(EmbeddedRobot):
    """Records each attempt at a step."""

    def __init__(self, faults: RecordedFaults, sight: RoomSight | None) -> None:
        super().__init__(faults.simulation, 1, faults, sight=sight)
        self._recorded = faults.simulation

    async def _perform(
        self, goal: SkillGoal, feedback: Callable[[SkillFeedback], None]
    ) -> SkillResult:
        simulation = self._recorded
        attempt = Attempt(_atom(goal.step.action), _now(), float("inf"))
        if not simulation.skills_running:
            simulation.attempt = attempt
            simulation.recording.attempts.append(attempt)
        try:
            return await super()._perform(goal, feedback)
        finally:
            attempt.end = _now()


class Listener:
    """A core that records the robot's observations, alerts and chores."""

    def __init__(self, simulation: RecordedSimulation) -> None:
        self._simulation = simulation
        self._recording = simulation.recording
        self._open: dict[tuple[str, ...], Alert] = {}
        self._chores: dict[object, Job] = {}

    async def run(self, bus: Bus) -> None:
        bus.subscribe(ports.OBSERVATIONS, self._on_observation)
        bus.subscribe(ports.ALERTS, self._on_alerts)
        bus.subscribe(ports.DECISIONS, self._on_decision)
        bus.subscribe(ports.EVENTS, self._on_event)
        await wait_forever()

    def _on_observation(self, observation: Observation) -> None:
        simulation = self._simulation
        kept = {fact for fact in simulation.observed if fact[0] not in observation.covers}
        kept -= _atoms(observation.unknown)
        kept -= _atoms(fact for fact, is_true in observation.literals if not is_true)
        simulation.observed = _atoms(f for f, is_true in observation.literals if is_true) | kept
        simulation.record_moment(_now())

    def _on_alerts(self, message: Alerts) -> None:
        current = {(alert.id, *alert.objects): alert for alert in message.alerts}
        for gone in self._open.keys() - current.keys():
            self._open.pop(gone).cleared = _now()
        for name, alert in current.items():
            if name not in self._open:
                self._open[name] = Alert(str(alert.kind), alert.text, alert.objects, _now())
                self._recording.alerts.append(self._open[name])

    def _on_decision(self, decision: Decision) -> None:
        for option in decision.options:
            if option.objection.startswith(_BARRED):
                self._record_chore(option.subgoal, "refused", option.objection)

    def _on_event(self, event: ExecutionEvent) -> None:
        if event.kind is EventKind.RUN_ENDED:
            self._recording.end = _now()
        elif event.kind is EventKind.SUBGOAL_ENDED and event.verdict == Verdict.FORBIDDEN:
            self._record_chore(event.subgoal, "refused", event.detail)
        elif event.kind is EventKind.STEP_ENDED:
            self._record_chore(event.subgoal, "begun")

    def _record_chore(self, subgoal: Subgoal, outcome: str, reason: str = "") -> None:
        """Record a chore.

        Each counts once in a run, and is not refused if it is begun at any time.
        """
        if not (subgoal.rule and subgoal.goal):
            return
        chore = self._chores.get(subgoal.goal)
        if chore is None:
            goal = tuple((_atom(fact), is_true) for fact, is_true in subgoal.goal)
            description = f"{subgoal.description}: {reason}" if reason else subgoal.description
            chore = Job(description, goal, asked=_now(), ended=_now(), outcome=outcome)
            self._chores[subgoal.goal] = chore
            self._recording.chores.append(chore)
        if outcome == "begun":
            chore.outcome = outcome
            chore.is_begun = True
