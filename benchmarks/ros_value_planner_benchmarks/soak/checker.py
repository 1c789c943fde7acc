"""Checks a run from outside: the skills that are sent, the messages, and the stored files."""

import contextlib
import math
import sqlite3
from collections.abc import Callable
from pathlib import Path

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind, ExecutionEvent, ValueLedger
from ros_value_planner.messages.recovery import Trial
from ros_value_planner.messages.robot import SkillFeedback, SkillGoal, SkillResult
from ros_value_planner.robots.embedded.robot import EmbeddedRobot
from ros_value_planner.robots.simulator.fault_injection import FaultInjector
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.transitions import changes_of

_FILES = "belief", "memory", "monitor"
_SAME_GAIN = 1e-6


class RepeatDetectingRobot(EmbeddedRobot):
    """A robot that reports a step which is sent again while all its effects still hold."""

    def __init__(
        self,
        simulation: Simulation,
        speed: float,
        faults: FaultInjector,
        note: Callable[[str], None],
    ) -> None:
        super().__init__(simulation, speed, faults)
        self._note = note
        self._done: dict[Fact, list[Literal]] = {}
        self.steps = 0

    async def _perform(
        self, goal: SkillGoal, feedback: Callable[[SkillFeedback], None]
    ) -> SkillResult:
        action = goal.step.action
        before = self._simulation.state
        self.steps += 1
        self._done = {a: made for a, made in self._done.items() if all(map(before.holds, made))}
        if action in self._done:
            self._note(f"{action} was repeated")
        due = [effect for effect in changes_of(action, before).literals if not before.holds(effect)]
        result = await super()._perform(goal, feedback)
        if result.success and due and all(map(self._simulation.state.holds, due)):
            self._done[action] = due
        return result


class RunChecker:
    """Checks that nothing published is taken back, and that nothing stored is lost."""

    def __init__(self, folder: Path, note: Callable[[str], None]) -> None:
        self._folder = folder
        self._note = note
        # When the latest subgoal that has been reached was chosen.
        self.chosen_at = -math.inf
        self.trials: set[str] = set()
        self._decided: dict[str, float] = {}
        self._has_started = False
        self._revision = 0
        self._gains: list[float] = []
        self._is_gain_due = False
        self._rows: dict[str, int] = {}

    def listen(self, bus: Bus) -> None:
        bus.subscribe(ports.EVENTS, self.on_event)
        bus.subscribe(ports.SCENE, lambda scene: self.on_revision(scene.revision))
        bus.subscribe(ports.LEDGER, self.on_ledger)
        bus.subscribe(ports.TRIALS, self.on_trial)

    def on_event(self, event: ExecutionEvent) -> None:
        if event.kind is EventKind.RUN_STARTED:
            if self._has_started:
                self._note("the monitor began a new run")
            self._has_started = True
        elif event.kind is EventKind.DECIDED:
            self._decided[event.decision_id] = event.stamp
        elif event.kind is EventKind.SUBGOAL_ENDED and event.outcome is Outcome.SUCCEEDED:
            self.chosen_at = self._decided.get(event.decision_id, self.chosen_at)

    def on_revision(self, revision: int) -> None:
        if revision < self._revision:
            self._note(f"the belief went back from revision {self._revision} to {revision}")
        self._revision = revision

    def on_trial(self, trial: Trial) -> None:
        self.trials.add(trial.id)

    def expect_gains_again(self) -> None:
        """Require the next ledger to repeat a recent total.

        Call this when no more messages can come from a monitor that was killed.
        """
        self._is_gain_due = bool(self._gains)

    def on_ledger(self, ledger: ValueLedger) -> None:
        """Check the total gain after a restart.

        Either of the last two totals is accepted, because the last step before a kill may be
        credited again.
        """
        gain = sum(ledger.gains.values()) + sum(ledger.losses.values())
        if self._is_gain_due and all(abs(gain - old) > _SAME_GAIN for old in self._gains):
            self._note(f"the gains went from {self._gains[-1]:.3f} to {gain:.3f}")
        self._gains = [*self._gains[-1:], gain]
        self._is_gain_due = False

    def losses(self, trials: set[str]) -> list[str]:
        """Return what the stored files have lost.

        That is any of these trials, or rows that a table had at the last check that found no loss.
        """
        rows = dict.fromkeys(self._rows, 0)
        losses = []
        for name in _FILES:
            try:
                verdict = self._read(name, "PRAGMA integrity_check")
                if verdict != ["ok"]:
                    losses.append(f"{name}.sqlite is damaged: {verdict[0]}")
                for table in self._read(name, "SELECT name FROM sqlite_master WHERE type='table'"):
                    (count,) = self._read(name, f"SELECT count(*) FROM {table}")
                    rows[f"{table} in {name}.sqlite"] = int(count)
                if name == "memory":
                    lost = trials - set(self._read(name, "SELECT id FROM trials"))
                    if lost:
                        losses.append(f"{len(lost)} trials are not in {name}.sqlite")
            except sqlite3.Error as error:
                losses.append(f"{name}.sqlite cannot be read: {error}")
        losses += [f"{table} lost rows" for table, n in self._rows.items() if rows[table] < n]
        if not losses:
            self._rows = rows
        return losses

    def _read(self, name: str, query: str) -> list[str]:
        address = f"{(self._folder / f'{name}.sqlite').as_uri()}?mode=ro"
        with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
            return [str(row[0]) for row in database.execute(query)]
