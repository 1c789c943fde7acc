"""Records when each alert was raised and cleared, and which hazards remain."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from ros_value_planner.messages.execution import Activity, MonitorStatus
from ros_value_planner.messages.people import Alert, Alerts
from ros_value_planner.tools.disk_list import DiskList


@dataclass(frozen=True)
class AlertChanges:
    """How one set of open alerts differs from the set before it."""

    stamp: float
    raised: tuple[Alert, ...] = ()
    reworded: tuple[Alert, ...] = ()
    cleared: tuple[Alert, ...] = ()


@dataclass(frozen=True)
class _Entry:
    number: int
    alert: Alert
    cleared_at: float | None = None


def _identities(alerts: Iterable[Alert]) -> set[tuple[str, float]]:
    """Identify alerts by id and stamp.

    An alert with a new stamp was cleared and raised again, even if the message between was lost.
    """
    return {(alert.id, alert.stamp) for alert in alerts}


@dataclass
class AlertLog:
    """The open and the cleared alerts of one run."""

    hazards: tuple[str, ...] = ()
    _open: dict[tuple[str, float], _Entry] = field(default_factory=dict)
    _cleared: DiskList[_Entry] = field(default_factory=DiskList)
    _count: int = 0
    _final: MonitorStatus | None = None

    @property
    def open(self) -> list[Alert]:
        """The alerts that are open, the worst first."""
        return [entry.alert for entry in self._open.values()]

    @property
    def is_settled(self) -> bool:
        """Whether the run's last status has arrived, and the alerts topic agrees with it."""
        return self._final is not None and _identities(self._final.alerts) == self._open.keys()

    def add_alerts(self, message: Alerts) -> AlertChanges:
        """Replace the open alerts and return what changed. Ignore messages after the run's end."""
        if self._final and message.stamp > self._final.stamp:
            return AlertChanges(message.stamp)
        earlier = self._open
        self._open = {}
        raised = []
        reworded = []
        for alert in message.alerts:
            identity = alert.id, alert.stamp
            if entry := earlier.pop(identity, None):
                if entry.alert.text != alert.text:
                    reworded.append(alert)
                self._open[identity] = replace(entry, alert=alert)
            else:
                raised.append(alert)
                self._count += 1
                self._open[identity] = _Entry(self._count, alert)
        for entry in earlier.values():
            self._cleared.append(replace(entry, cleared_at=message.stamp))
        return AlertChanges(
            message.stamp,
            raised=tuple(raised),
            reworded=tuple(reworded),
            cleared=tuple(entry.alert for entry in earlier.values()),
        )

    def add_status(self, status: MonitorStatus) -> None:
        if self._final is None:
            self.hazards = status.hazards
            if status.activity is Activity.FINISHED:
                self._final = status

    def conclude(self) -> AlertChanges:
        """Use the alerts of the run's last status, in case the topic's last message was lost."""
        if self._final is None:
            return AlertChanges(0.0)
        return self.add_alerts(Alerts(self._final.stamp, self._final.alerts))

    def as_json(self, started_at: float | None) -> dict[str, Any]:
        def since_start(stamp: float) -> float:
            return 0.0 if started_at is None else max(0.0, round(stamp - started_at, 3))

        entries = sorted([*self._cleared, *self._open.values()], key=lambda entry: entry.number)
        alerts = [
            alert_json(entry.alert)
            | {
                "time": since_start(entry.alert.stamp),
                "cleared": None if entry.cleared_at is None else since_start(entry.cleared_at),
            }
            for entry in entries
        ]
        return {"alerts": alerts, "hazards": list(self.hazards)}


def alert_json(alert: Alert) -> dict[str, Any]:
    return {
        "id": alert.id,
        "kind": alert.kind,
        "text": alert.text,
        "rule": alert.rule,
        "objects": list(alert.objects),
        "severity": alert.severity,
    }


def hazards_without_alert(hazards: Iterable[str], alerts: Iterable[Alert]) -> list[str]:
    """Return the hazards that no alert's text states, so that each is shown only once."""
    texts = [alert.text for alert in alerts]
    return [hazard for hazard in hazards if not any(hazard in text for text in texts)]
