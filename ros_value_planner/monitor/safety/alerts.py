"""Telling people what the robot cannot make safe, for as long as that is so."""

from collections.abc import Iterator
from dataclasses import replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.people import Alert, AlertKind, Alerts
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.monitor.safety.hazards import Hazards
from ros_value_planner.world.facts import Fact, is_variable
from ros_value_planner.world.safety.rules import Hazard

# A hazard that is still open after this long is told of, although the robot is working on it.
_OVERDUE_SECONDS = {AlertKind.HAZARD: 300.0, AlertKind.NEED: 1800.0}
# With `hazards_interrupt` off, the persona may never choose a hazard.
_UNCHOSEN_SECONDS = 45.0
# A fact may be out of sight for a moment, which is no reason for an alert.
_DOUBT_SECONDS = 20.0
_EQUIPMENT_SEVERITY = 0.01


class AlertPublisher:
    def __init__(self, run: RunState, hazards: Hazards) -> None:
        self._run, self._hazards = run, hazards
        self._raised: dict[str, Alert] = {}
        # When each open hazard, and each unknown fact, was first noticed.
        self._noticed_at: dict[str, float] = {}
        self._unsafe: tuple[str, ...] = ()
        self._ending = ""
        run.bus.publish(ports.ALERTS, Alerts(run.bus.now()))
        hazards.listen(self.update)
        run.board.listen(self.update)
        run.bus.subscribe(ports.CAPABILITIES, lambda _: self.update())

    def end(self, cause: str) -> None:
        """The robot will do no more, so every open hazard is an alert."""
        self._ending = cause
        self._hazards.review()

    def update(self) -> None:
        run, now = self._run, self._run.bus.now()
        noticed: dict[str, float] = {}
        found = [*self._of_hazards(noticed), *self._of_doubts(noticed), *self._of_equipment()]
        self._noticed_at = noticed
        alerts = {
            alert.id: replace(alert, stamp=self._raised.get(alert.id, alert).stamp)
            for alert in sorted(found, key=lambda alert: -alert.severity)
        }
        unsafe = tuple(hazard.says for hazard in self._hazards.open if not hazard.is_need)
        if self._ending or run.board.hold:  # the robot will not be there to turn these off later
            asked_for = self._hazards.finder.asked_for_in(run.belief())
            unsafe += tuple(f"{hazard.says} (it was asked for)" for hazard in asked_for)
        if alerts == self._raised and unsafe == self._unsafe:
            return
        for alert in (alert for id_, alert in alerts.items() if id_ not in self._raised):
            run.bus.inform(f"alert: {alert.text}")
        if alerts != self._raised:
            run.bus.publish(ports.ALERTS, Alerts(now, tuple(alerts.values())))
        self._raised, self._unsafe = alerts, unsafe
        run.board.update(alerts=tuple(alerts.values()), hazards=unsafe)

    def _seconds_open(self, id_: str, noticed: dict[str, float]) -> float:
        now = self._run.bus.now()
        noticed[id_] = self._noticed_at.get(id_, now)
        return now - noticed[id_]

    def _of_hazards(self, noticed: dict[str, float]) -> Iterator[Alert]:
        for hazard in self._hazards.open:
            kind = AlertKind.NEED if hazard.is_need else AlertKind.HAZARD
            is_told = hazard.id in self._raised or self._ending or self._run.board.hold
            if self._hazards.is_attended(hazard) and not is_told:
                continue
            seconds = self._seconds_open(hazard.id, noticed)
            cause = self._obstacle_to(hazard, seconds)
            if not cause and (hazard.id in self._raised or seconds > _OVERDUE_SECONDS[kind]):
                cause = "The robot will see to it as soon as it can"
            if cause:
                text = f"{hazard.says}. {cause}."
                yield self._alert(
                    hazard.id, kind, text, hazard.severity, rule=hazard.rule, objects=hazard.objects
                )

    def _obstacle_to(self, hazard: Hazard, seconds_open: float) -> str:
        """Say why the robot is not dealing with it. It is empty if the robot is, or soon will."""
        run, hazards = self._run, self._hazards
        if not hazard.remedies:
            if hazard.is_need:
                return "The robot knows of nothing that it could make or bring for that"
            return "The robot cannot end that, so a person must"
        if setback := hazards.setbacks.by_hazard.get(hazard.id):
            return setback.cause
        if hazard.is_need:
            return ""
        if hazards.waits_for_the_battery(hazard) and not run.board.hold:
            return "The robot's battery is down to its reserve, so it must recharge first"
        if obstacle := self._ending or run.board.hold:
            return f"The robot is not dealing with it, as {obstacle}"
        if not run.parameters.hazards_interrupt and seconds_open > _UNCHOSEN_SECONDS:
            return "The robot leaves hazards to its persona, as hazards_interrupt is off"
        return ""

    def _of_doubts(self, noticed: dict[str, float]) -> Iterator[Alert]:
        silent = [sensor.subject for sensor in self._run.capabilities().silent]
        for fact in self._hazards.finder.in_doubt(self._run.belief()):
            is_told = any(subject.match(fact, {}) is not None for subject in silent)
            if self._seconds_open(f"unknown {fact}", noticed) > _DOUBT_SECONDS and not is_told:
                text = f"The robot cannot tell {_about(fact)}, which may be a hazard."
                yield self._alert(f"unknown {fact}", AlertKind.SENSOR, text, objects=fact.arguments)

    def _of_equipment(self) -> Iterator[Alert]:
        capabilities, known = self._run.capabilities(), self._run.belief().universe.objects
        for source, subject in ((s.source, s.subject) for s in capabilities.silent):
            objects = tuple(name for name in subject.arguments if name in known)
            text = (
                f"The sensor on '{source}' is silent, so the robot cannot tell {_about(subject)}."
            )
            yield self._alert(f"silent {source} {subject}", AlertKind.SENSOR, text, objects=objects)
        for server in capabilities.missing:
            text = f"Nothing serves '{server}', so the robot does without what needs it."
            yield self._alert(f"missing {server}", AlertKind.SERVER, text)

    def _alert(
        self,
        id_: str,
        kind: AlertKind,
        text: str,
        severity: float = _EQUIPMENT_SEVERITY,
        *,
        rule: str = "",
        objects: tuple[str, ...] = (),
    ) -> Alert:
        return Alert(self._run.bus.now(), id_, kind, text, rule, objects, severity)


def _about(subject: Fact) -> str:
    """Name a fact or a quantity for a person, as in "'switched on' for heater_1"."""
    words = f"'{subject.name.replace('_', ' ')}'"
    objects = [name for name in subject.arguments if not is_variable(name)]
    return f"{words} for {' and '.join(objects)}" if objects else words
