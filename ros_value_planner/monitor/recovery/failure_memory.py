"""What the monitor concludes from its experience: doubts, traps and cures."""

import itertools
import math
import uuid
from collections.abc import Callable
from dataclasses import replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.recovery import ErrorType, Remedy, Trial
from ros_value_planner.monitor.recovery.error_matrix import Blame, ErrorMatrix
from ros_value_planner.storage.trials import TrialGraph
from ros_value_planner.world.facts import Amounts, Fact
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import changes_of

_RECALLED = 3
_SHUNNED_FACTOR, _SHUNNED_SECONDS = 4.0, 30.0
_MAX_ROUTE_ARGUMENTS = 5
# The matrix's own estimate counts as this many trials.
_PRIOR_TRIALS = 4.0


def _causes(action: Fact, before: State, part: str) -> dict[Blame, str]:
    causes = {
        Blame.STEP: f"step {action}",
        Blame.ROUTE: f"route {Fact(action.name, tuple(sorted(action.arguments)))}",
    }
    changes = changes_of(action, before).truth
    if made := sorted(f for f, holds in changes.items() if holds and f not in before.facts):
        causes[Blame.EFFECT] = f"effect {max(made, key=lambda fact: len(fact.arguments))}"
    return causes | ({Blame.PART: f"part {part}"} if part else {})


class Lessons:
    def __init__(self, bus: Bus, matrix: ErrorMatrix, trials: tuple[Trial, ...]) -> None:
        self._bus = bus
        self._matrix = matrix
        # A simulator's clock starts again from zero.
        ahead = max([0.0, *(trial.stamp - bus.now() for trial in trials)])
        self._experience = TrialGraph(replace(t, stamp=t.stamp - ahead) for t in trials)
        self._answering: tuple[str, Remedy] = "", Remedy.NONE

    def note(
        self, action: Fact, parameters: Amounts, before: State, part: str, error: ErrorType
    ) -> Trial:
        causes = _causes(action, before, part)
        blamed = causes.get(self._matrix.errors[error].blames, causes[Blame.STEP]) if error else ""
        (follows, remedy), self._answering = self._answering, ("", Remedy.NONE)
        fields = action, parameters, tuple(causes.values()), error, blamed, follows, remedy
        return self._keep(Trial(self._bus.now(), uuid.uuid4().hex, *fields))

    def answer(self, failure: Trial, remedy: Remedy) -> None:
        """The next trial shows whether this remedy works."""
        self._answering = failure.id, remedy

    def forgive(self, failure: Trial | None) -> None:
        """A person says that its cause is gone; with none named, that any may be."""
        for latest in [failure] if failure else [s[0] for s in self._experience.streaks()]:
            mended = Trial(self._bus.now(), uuid.uuid4().hex, latest.action, {}, (latest.blamed,))
            self._keep(replace(mended, follows=latest.id, remedy=Remedy.HAND_BACK))

    def repeats(self, failure: Trial) -> int:
        return len(self._experience.streak(failure.blamed))

    def doubt(self, failure: Trial) -> float:
        return self._matrix.doubt(failure.error, self.repeats(failure))

    def suspected(self) -> frozenset[Fact]:
        """The steps to do without, if there is another way."""
        return self._traps(self._matrix.thresholds.leave_main, lambda _: math.inf)

    def shunned(self) -> frozenset[Fact]:
        """The steps not to try at all. The longer one has been failing, the longer it is left."""
        return self._traps(
            self._matrix.thresholds.give_up, lambda s: max(_SHUNNED_FACTOR * s, _SHUNNED_SECONDS)
        )

    def _traps(self, doubt: float, lifetime: Callable[[float], float]) -> frozenset[Fact]:
        matrix, traps = self._matrix, set[Fact]()
        for streak in self._experience.streaks():
            latest, first = streak[0], streak[-1]
            seconds = min(lifetime(abs(latest.stamp - first.stamp)), 60 * matrix.trap_minutes)
            if (
                self._bus.now() < latest.stamp + seconds
                and matrix.doubt(latest.error, len(streak)) >= doubt
                and matrix.errors[latest.error].blames is not Blame.NOTHING
            ):
                traps |= self.implicated_by(latest)
        return frozenset(traps)

    def implicated_by(self, failure: Trial) -> frozenset[Fact]:
        """The steps that would fail for the same cause."""
        seen = {trial.action for trial in self._experience.bearing_on(failure.blamed)}
        name, arguments = failure.action
        if failure.blamed.startswith(Blame.PART):
            return frozenset(Fact(action.name) for action in seen)
        if failure.blamed.startswith(Blame.ROUTE) and len(arguments) <= _MAX_ROUTE_ARGUMENTS:
            seen.update(Fact(name, order) for order in itertools.permutations(arguments))
        return frozenset({failure.action, *seen})

    def parameters_for(self, action: Fact, state: State) -> Amounts:
        return self._experience.working_parameters(_causes(action, state, "").values())

    def other_parameters(self, failure: Trial) -> tuple[Amounts, float]:
        """Those to try next, and how much their own failures lower the hope in them."""
        if not (variants := self._matrix.errors[failure.error].try_with):
            return failure.parameters, 1.0
        counts = [
            (self._experience.failures_with(failure.blamed, parameters), parameters)
            for parameters in ({}, *variants)
        ]
        failures, parameters = min(counts, key=lambda entry: entry[0])
        return parameters, 0.5**failures

    def chance(self, remedy: Remedy, failure: Trial, expected: float) -> float:
        cured, tried = self._experience.record_of(remedy, failure)
        return (expected * _PRIOR_TRIALS + cured) / (_PRIOR_TRIALS + tried)

    def recalled(self, failure: Trial) -> tuple[str, ...]:
        return tuple(
            f"{earlier.action} failed so, and {sequel.remedy} "
            f"{'did not help' if sequel.error else 'helped'}"
            for earlier, sequel in self._experience.precedents(failure)[-_RECALLED:]
        )

    def _keep(self, trial: Trial) -> Trial:
        if self._experience.is_telling(trial):
            self._experience.add(trial)
            self._bus.publish(ports.TRIALS, trial)
        return trial
