"""What the monitor learns from failures: which steps to avoid, and which remedies work."""

import itertools
import math
import uuid
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.recovery import ErrorType, Remedy, Trial
from ros_value_planner.monitor.recovery.error_matrix import Blame, ErrorMatrix
from ros_value_planner.storage.trials import TrialGraph
from ros_value_planner.world.facts import Amounts, Fact
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import changes_of

_PRECEDENTS_NAMED = 3
# A trap is avoided for this multiple of the time that it has been failing, or at least this long.
_TRAP_TIME_FACTOR = 4.0
_SHORTEST_TRAP_SECONDS = 30.0
# A blocked route is avoided in every order of its arguments, if there are no more than this.
_MAX_ROUTE_ARGUMENTS = 5
# The chance of a remedy before any experience counts as this many trials.
_PRIOR_TRIALS = 4.0


class NextParameters(NamedTuple):
    values: Amounts
    # The chance of success is multiplied by this. It is lower if the values have failed before.
    chance_factor: float


class FailureMemory:
    """Records each attempt as a trial, and draws conclusions from the trials."""

    def __init__(self, bus: Bus, matrix: ErrorMatrix, trials: tuple[Trial, ...]) -> None:
        self._bus = bus
        self._matrix = matrix
        # A simulator's clock starts from zero again, so old trials may seem to be in the future.
        shift = max([0.0, *(trial.stamp - bus.now() for trial in trials)])
        self._graph = TrialGraph(replace(trial, stamp=trial.stamp - shift) for trial in trials)
        # The id of the failure that is being recovered from, and the remedy that was chosen.
        self._remedy_on_trial = "", Remedy.NONE

    def record(
        self, action: Fact, *, parameters: Amounts, before: State, part: str, error: ErrorType
    ) -> Trial:
        """Record an attempt at a step. `part` is the part of the robot that it used."""
        causes = _possible_causes(action, before, part)
        blamed = causes.get(self._matrix.errors[error].blames, causes[Blame.STEP]) if error else ""
        follows, remedy = self._remedy_on_trial
        self._remedy_on_trial = "", Remedy.NONE
        trial = Trial(
            stamp=self._bus.now(),
            id=uuid.uuid4().hex,
            action=action,
            parameters=parameters,
            causes=tuple(causes.values()),
            error=error,
            blamed=blamed,
            follows=follows,
            remedy=remedy,
        )
        self._add(trial)
        return trial

    def note_remedy(self, failure: Trial, remedy: Remedy) -> None:
        """Note the remedy that was chosen. The next trial shows whether it works."""
        self._remedy_on_trial = failure.id, remedy

    def note_help(self, failure: Trial | None) -> None:
        """Record that a person has removed this failure's cause, or with None, every cause."""
        failures = [failure] if failure else [streak[0] for streak in self._graph.streaks()]
        for latest in failures:
            success = Trial(
                stamp=self._bus.now(),
                id=uuid.uuid4().hex,
                action=latest.action,
                parameters={},
                causes=(latest.blamed,),
                follows=latest.id,
                remedy=Remedy.HAND_BACK,
            )
            self._add(success)

    def repeats(self, failure: Trial) -> int:
        """Return how many times in a row this failure's cause has struck."""
        return len(self._graph.streak(failure.blamed))

    def doubt(self, failure: Trial) -> float:
        """Return the chance that this failure's cause is a lasting one."""
        return self._matrix.doubt(failure.error, self.repeats(failure))

    def suspected_steps(self) -> frozenset[Fact]:
        """Return the steps to avoid if there is another way."""
        return self._failing_steps(self._matrix.thresholds.leave_main, lambda _: math.inf)

    def trap_steps(self) -> frozenset[Fact]:
        """Return the steps not to try at all. The longer one has failed, the longer it is here."""

        def seconds_avoided(seconds_failing: float) -> float:
            return max(_TRAP_TIME_FACTOR * seconds_failing, _SHORTEST_TRAP_SECONDS)

        return self._failing_steps(self._matrix.thresholds.give_up, seconds_avoided)

    def known_traps(self, belief: State) -> tuple[Fact, ...]:
        """Return the traps in order, without those that were learned in another home or domain."""
        types = belief.universe.types
        return tuple(
            trap
            for trap in sorted(self.trap_steps())
            if not (trap.arguments and belief.domain.find_error(trap, types, "action"))
        )

    def implicated_by(self, failure: Trial) -> frozenset[Fact]:
        """Return the steps that would fail for the same cause."""
        actions = {trial.action for trial in self._graph.trials_of(failure.blamed)}
        name, arguments = failure.action
        if failure.blamed.startswith(Blame.PART):
            return frozenset(Fact(action.name) for action in actions)
        if failure.blamed.startswith(Blame.ROUTE) and len(arguments) <= _MAX_ROUTE_ARGUMENTS:
            actions.update(Fact(name, order) for order in itertools.permutations(arguments))
        return frozenset({failure.action, *actions})

    def parameters_for(self, action: Fact, state: State) -> Amounts:
        """Return the skill parameters that last helped this step, if it has failed before."""
        return self._graph.working_parameters(_possible_causes(action, state, "").values())

    def next_parameters(self, failure: Trial) -> NextParameters:
        """Choose the skill parameters that have failed least often for this cause."""
        variants = self._matrix.errors[failure.error].try_with
        if not variants:
            return NextParameters(failure.parameters, 1.0)
        count_failures = partial(self._graph.failures_with, failure.blamed)
        best = min((Amounts(), *variants), key=count_failures)
        return NextParameters(best, 0.5 ** count_failures(best))

    def chance_of_success(self, remedy: Remedy, failure: Trial, prior: float) -> float:
        successes, tries = self._graph.cure_counts(remedy, failure)
        return (prior * _PRIOR_TRIALS + successes) / (_PRIOR_TRIALS + tries)

    def recalled(self, failure: Trial) -> tuple[str, ...]:
        """Describe the latest failures with the same cause, and whether their remedies helped."""
        return tuple(
            f"{earlier.action} failed so, and {following.remedy} "
            f"{'did not help' if following.error else 'helped'}"
            for earlier, following in self._graph.precedents(failure)[-_PRECEDENTS_NAMED:]
        )

    def _failing_steps(
        self, least_doubt: float, seconds_avoided: Callable[[float], float]
    ) -> frozenset[Fact]:
        matrix = self._matrix
        steps: set[Fact] = set()
        for streak in self._graph.streaks():
            latest, first = streak[0], streak[-1]
            seconds_failing = abs(latest.stamp - first.stamp)
            seconds = min(seconds_avoided(seconds_failing), 60 * matrix.trap_minutes)
            if (
                self._bus.now() < latest.stamp + seconds
                and matrix.doubt(latest.error, len(streak)) >= least_doubt
                and matrix.errors[latest.error].blames is not Blame.NOTHING
            ):
                steps |= self.implicated_by(latest)
        return frozenset(steps)

    def _add(self, trial: Trial) -> None:
        if self._graph.is_informative(trial):
            self._graph.add(trial)
            self._bus.publish(ports.TRIALS, trial)


def _possible_causes(action: Fact, before: State, part: str) -> dict[Blame, str]:
    """Name each thing that a failure of this step could be blamed on."""
    causes = {
        Blame.STEP: f"step {action}",
        Blame.ROUTE: f"route {Fact(action.name, tuple(sorted(action.arguments)))}",
    }
    changes = changes_of(action, before).truth
    added = sorted(fact for fact, holds in changes.items() if holds and fact not in before.facts)
    if added:
        causes[Blame.EFFECT] = f"effect {max(added, key=lambda fact: len(fact.arguments))}"
    if part:
        causes[Blame.PART] = f"part {part}"
    return causes
