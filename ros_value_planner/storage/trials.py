"""Past failures, their causes and what cured them. This is the graph of the CCGR method.

The nodes are trials. Each trial is linked to its possible causes, and to the failure that it
followed. A query starts from a cause. So it finds a trial of another action with the same cause,
and ignores a trial that only looks similar.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from pydantic import TypeAdapter

from ros_value_planner.messages.recovery import ErrorType, Remedy, Trial
from ros_value_planner.storage.database import Database
from ros_value_planner.world.facts import Amounts

MAX_TRIALS = 2000
# The weight of an earlier failure that had the same action and error, but another cause.
_OTHER_CAUSE_WEIGHT = 0.25


class TrialGraph:
    """The latest trials, indexed by cause."""

    def __init__(self, trials: Iterable[Trial] = ()) -> None:
        self._trials: deque[Trial] = deque()
        self._by_cause: dict[str, deque[Trial]] = defaultdict(deque)
        # For each cause: how many failures were blamed on it.
        self._blame_counts: dict[str, int] = defaultdict(int)
        # For the id of a failed trial: the trial that followed it.
        self._follow_ups: dict[str, Trial] = {}
        for trial in trials:
            self.add(trial)

    def is_informative(self, trial: Trial) -> bool:
        """Return whether the trial failed, followed a failure, or shares a blamed cause."""
        return bool(
            trial.error or trial.follows or any(c in self._blame_counts for c in trial.causes)
        )

    def add(self, trial: Trial) -> None:
        self._trials.append(trial)
        for cause in trial.causes:
            self._by_cause[cause].append(trial)
        if trial.error:
            self._blame_counts[trial.blamed] += 1
        if trial.follows:
            self._follow_ups[trial.follows] = trial
        if len(self._trials) > MAX_TRIALS:
            self._forget(self._trials.popleft())

    def trials_of(self, cause: str) -> Sequence[Trial]:
        """Return the trials that have this among their possible causes, the oldest first."""
        return self._by_cause.get(cause, ())

    def streak(self, cause: str) -> list[Trial]:
        """Return the unbroken run of latest failures with this cause and one error type.

        The newest comes first. The list is empty if the latest trial was not blamed on this cause.
        """
        found: list[Trial] = []
        for trial in reversed(self.trials_of(cause)):
            if trial.blamed != cause or (found and trial.error != found[0].error):
                break
            found.append(trial)
        return found

    def streaks(self) -> list[list[Trial]]:
        """Return the streak of each cause that has one."""
        return [streak for cause in self._blame_counts if (streak := self.streak(cause))]

    def working_parameters(self, causes: Iterable[str]) -> Amounts:
        """Return the skill parameters that last succeeded where one of these causes was blamed."""
        for cause in causes:
            if cause not in self._blame_counts:
                continue
            successes = (trial for trial in reversed(self.trials_of(cause)) if not trial.error)
            latest = next(successes, None)
            if latest and latest.parameters:
                return latest.parameters
        return {}

    def failures_with(self, cause: str, parameters: Amounts) -> int:
        """Count the failures with this cause and these parameters since they last succeeded."""
        count = 0
        for trial in self.trials_of(cause):
            if trial.parameters != parameters:
                continue
            if not trial.error:
                count = 0
            elif trial.blamed == cause:
                count += 1
        return count

    def cure_counts(self, remedy: Remedy, failure: Trial) -> tuple[float, float]:
        """Return how often the remedy cured a failure like this one, and how often it was tried."""
        cured = 0.0
        tried = 0.0
        for earlier, follow_up in self._followed_up(failure.error):
            same_cause = earlier.blamed == failure.blamed
            same_action = earlier.action.name == failure.action.name
            if follow_up.remedy is remedy and (same_cause or same_action):
                weight = 1.0 if same_cause else _OTHER_CAUSE_WEIGHT
                tried += weight
                if not follow_up.error:
                    cured += weight
        return cured, tried

    def precedents(self, failure: Trial) -> list[tuple[Trial, Trial]]:
        """Return earlier failures with the same cause, each with the trial that followed it."""
        return [
            pair for pair in self._followed_up(failure.error) if pair[0].blamed == failure.blamed
        ]

    def _followed_up(self, error: ErrorType) -> list[tuple[Trial, Trial]]:
        """Return the failures of this type that were followed up, each with its follow-up."""
        return [
            (trial, self._follow_ups[trial.id])
            for trial in self._trials
            if trial.error is error and trial.id in self._follow_ups
        ]

    def _forget(self, trial: Trial) -> None:
        for cause in trial.causes:
            self._by_cause[cause].popleft()
            if not self._by_cause[cause]:
                del self._by_cause[cause]
        if trial.error:
            self._blame_counts[trial.blamed] -= 1
            if not self._blame_counts[trial.blamed]:
                del self._blame_counts[trial.blamed]
        self._follow_ups.pop(trial.follows, None)


class TrialFile:
    """Stores the latest trials in the memory file."""

    def __init__(self, path: Path | None) -> None:
        table = "trials (number INTEGER PRIMARY KEY, id TEXT UNIQUE, value TEXT NOT NULL)"
        self._database = Database(path, table) if path else None
        self._adapter = TypeAdapter(Trial)
        query = "SELECT value FROM trials ORDER BY number"
        stored = self._database.read(Trial, query) if self._database else ()
        self.trials = deque(stored, maxlen=MAX_TRIALS)

    def add(self, trial: Trial, report: Callable[[str], None]) -> None:
        """Store a trial. Repeats are ignored, as a restarted node receives recent ones again."""
        if any(known.id == trial.id for known in self.trials):
            return
        self.trials.append(trial)
        if self._database:
            row = trial.id, self._adapter.dump_json(trial).decode()
            self._database.write("INSERT OR IGNORE INTO trials VALUES (NULL, ?, ?)", row, report)
            oldest = "DELETE FROM trials WHERE number <= (SELECT max(number) FROM trials) - ?"
            self._database.write(oldest, (MAX_TRIALS,), report)
