"""Past failures, what caused them and what cured them: CCGR's graph.

Trials are the nodes. Each is joined to the causes that it bears on, and to the failure that it
followed. A query starts from a cause, so it finds a trial of another action with the same cause,
and passes over one that merely looks alike.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from pydantic import TypeAdapter

from ros_value_planner.messages.recovery import ErrorType, Remedy, Trial
from ros_value_planner.storage.database import Database
from ros_value_planner.world.facts import Amounts

MAX_TRIALS = 2000
# How much a cure counts when only the action and the error are the same, and not the cause.
_AKIN = 0.25


class TrialGraph:
    def __init__(self, trials: Iterable[Trial] = ()) -> None:
        self._trials: deque[Trial] = deque()
        self._bearing_on: dict[str, deque[Trial]] = defaultdict(deque)
        self._blamed: dict[str, int] = defaultdict(int)
        self._sequel: dict[str, Trial] = {}
        for trial in trials:
            self.add(trial)

    def is_telling(self, trial: Trial) -> bool:
        return bool(trial.error or trial.follows or any(c in self._blamed for c in trial.causes))

    def add(self, trial: Trial) -> None:
        self._trials.append(trial)
        for cause in trial.causes:
            self._bearing_on[cause].append(trial)
        if trial.error:
            self._blamed[trial.blamed] += 1
        if trial.follows:
            self._sequel[trial.follows] = trial
        if len(self._trials) > MAX_TRIALS:
            self._forget(self._trials.popleft())

    def bearing_on(self, cause: str) -> Sequence[Trial]:
        return self._bearing_on.get(cause, ())

    def streak(self, cause: str) -> list[Trial]:
        """The latest trials of it, for as long as they failed alike and for this cause."""
        found: list[Trial] = []
        for trial in reversed(self.bearing_on(cause)):
            if trial.blamed != cause or (found and trial.error != found[0].error):
                break
            found.append(trial)
        return found

    def streaks(self) -> list[list[Trial]]:
        return [streak for cause in self._blamed if (streak := self.streak(cause))]

    def working_parameters(self, causes: Iterable[str]) -> Amounts:
        """Those that last worked against any of these causes."""
        for cause in causes:
            if cause in self._blamed:
                worked = (t for t in reversed(self.bearing_on(cause)) if not t.error)
                if (trial := next(worked, None)) and trial.parameters:
                    return trial.parameters
        return {}

    def failures_with(self, cause: str, parameters: Amounts) -> int:
        """Since these parameters last worked."""
        count = 0
        for trial in self.bearing_on(cause):
            if trial.parameters == parameters:
                count = count + (trial.blamed == cause) if trial.error else 0
        return count

    def record_of(self, remedy: Remedy, failure: Trial) -> tuple[float, float]:
        """How often it cured such a failure, and how often it was tried."""
        cured = tried = 0.0
        for earlier, sequel in self._answered(failure.error):
            is_same = earlier.blamed == failure.blamed
            if sequel.remedy is remedy and (is_same or earlier.action.name == failure.action.name):
                weight = 1.0 if is_same else _AKIN
                cured, tried = cured + weight * (not sequel.error), tried + weight
        return cured, tried

    def precedents(self, failure: Trial) -> list[tuple[Trial, Trial]]:
        """Earlier failures with its cause, each with the trial that followed."""
        return [pair for pair in self._answered(failure.error) if pair[0].blamed == failure.blamed]

    def _answered(self, error: ErrorType) -> list[tuple[Trial, Trial]]:
        sequel = self._sequel
        return [(t, sequel[t.id]) for t in self._trials if t.error is error and t.id in sequel]

    def _forget(self, trial: Trial) -> None:
        for cause in trial.causes:
            self._bearing_on[cause].popleft()
            if not self._bearing_on[cause]:
                del self._bearing_on[cause]
        if trial.error:
            self._blamed[trial.blamed] -= 1
            if not self._blamed[trial.blamed]:
                del self._blamed[trial.blamed]
        self._sequel.pop(trial.follows, None)


class TrialFile:
    """The latest trials, in the memory file."""

    def __init__(self, path: Path | None) -> None:
        table = "trials (number INTEGER PRIMARY KEY, id TEXT UNIQUE, value TEXT NOT NULL)"
        self._database = Database(path, table) if path else None
        self._adapter = TypeAdapter(Trial)
        query = "SELECT value FROM trials ORDER BY number"
        stored = self._database.read(Trial, query) if self._database else ()
        self.trials = deque(stored, maxlen=MAX_TRIALS)

    def add(self, trial: Trial, report: Callable[[str], None]) -> None:
        """A node that starts again is sent the latest ones again."""
        if any(known.id == trial.id for known in self.trials):
            return
        self.trials.append(trial)
        if self._database:
            row = trial.id, self._adapter.dump_json(trial).decode()
            self._database.write("INSERT OR IGNORE INTO trials VALUES (NULL, ?, ?)", row, report)
            oldest = "DELETE FROM trials WHERE number <= (SELECT max(number) FROM trials) - ?"
            self._database.write(oldest, (MAX_TRIALS,), report)
