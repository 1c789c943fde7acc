"""Alerts: telling people what the robot cannot make safe, for as long as that is true."""

from collections.abc import Iterator
from dataclasses import replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.people import Alert, AlertKind, Alerts
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.safety.hazards import HazardTracker
from ros_value_planner.world.facts import Fact, is_variable
from ros_value_planner.world.safety.rules import Hazard

# A hazard that is still open after this long gets an alert, even if the robot is working on it.
_OVERDUE_SECONDS = {AlertKind.HAZARD: 300.0, AlertKind.NEED: 1800.0}
# With `hazards_interrupt` off, the persona may never choose a hazard.
_UNCHOSEN_SECONDS = 45.0
# A fact may be out of sight for a moment, which is no reason for an alert.
_DOUBT_SECONDS = 20.0
_EQUIPMENT_SEVERITY = 0.01


class AlertPublisher:
    """Publishes the list of open alerts whenever it changes."""

    def __init__(self, context: MonitorContext, hazards: HazardTracker) -> None:
        self._context = context
        self._hazards = hazards
        self._raised: dict[str, Alert] = {}
        # When each open hazard, and each unknown fact, was first noticed.
        self._noticed_at: dict[str, float] = {}
        self._unsafe: tuple[str, ...] = ()
        # Why the robot will do no more. It is empty while the run goes on.
        self._ending = ""
        context.bus.publish(ports.ALERTS, Alerts(context.bus.now()))
        hazards.listen(self.update)
        context.status.listen(self.update)
        context.bus.subscribe(ports.CAPABILITIES, lambda _: self.update())

    def stop(self, cause: str) -> None:
        """Raise an alert for every open hazard, because the robot will do no more."""
        self._ending = cause
        self._hazards.update()

    def update(self) -> None:
        context = self._context
        now = context.bus.now()
        noticed: dict[str, float] = {}
        found = [
            *self._hazard_alerts(noticed),
            *self._unknown_fact_alerts(noticed),
            *self._equipment_alerts(),
        ]
        self._noticed_at = noticed
        alerts = {
            alert.id: replace(alert, stamp=self._raised.get(alert.id, alert).stamp)
            for alert in sorted(found, key=lambda alert: -alert.severity)
        }
        unsafe = tuple(hazard.says for hazard in self._hazards.open if not hazard.is_need)
        if self._ending or context.status.standstill:
            # The robot will not be there to turn these off later.
            asked_for = self._hazards.finder.asked_for_in(context.belief.state)
            unsafe += tuple(f"{hazard.says} (it was asked for)" for hazard in asked_for)
        if alerts == self._raised and unsafe == self._unsafe:
            return
        for alert in alerts.values():
            if alert.id not in self._raised:
                context.bus.log_info(f"alert: {alert.text}")
        if alerts != self._raised:
            context.bus.publish(ports.ALERTS, Alerts(now, tuple(alerts.values())))
        self._raised = alerts
        self._unsafe = unsafe
        context.status.update(alerts=tuple(alerts.values()), hazards=unsafe)

    def _seconds_open(self, id_: str, noticed: dict[str, float]) -> float:
        now = self._context.bus.now()
        noticed[id_] = self._noticed_at.get(id_, now)
        return now - noticed[id_]

    def _hazard_alerts(self, noticed: dict[str, float]) -> Iterator[Alert]:
        for hazard in self._hazards.open:
            kind = AlertKind.NEED if hazard.is_need else AlertKind.HAZARD
            is_reported = (
                hazard.id in self._raised or self._ending or self._context.status.standstill
            )
            if self._hazards.is_attended(hazard) and not is_reported:
                continue
            seconds = self._seconds_open(hazard.id, noticed)
            cause = self._why_not_dealt_with(hazard, seconds)
            if not cause and (hazard.id in self._raised or seconds > _OVERDUE_SECONDS[kind]):
                cause = "The robot will see to it as soon as it can"
            if cause:
                text = f"{hazard.says}. {cause}."
                yield self._alert(
                    hazard.id, kind, text, hazard.severity, rule=hazard.rule, objects=hazard.objects
                )

    def _why_not_dealt_with(self, hazard: Hazard, seconds_open: float) -> str:
        """Say why the robot is not dealing with it. It is empty if the robot is, or soon will."""
        context = self._context
        hazards = self._hazards
        if not hazard.remedies:
            if hazard.is_need:
                return "The robot knows of nothing that it could make or bring for that"
            return "The robot cannot end that, so a person must"
        if retry := hazards.retries.of(hazard):
            return retry.cause
        if hazard.is_need:
            return ""
        if hazards.waits_for_battery(hazard) and not context.status.standstill:
            return "The robot's battery is down to its reserve, so it must recharge first"
        if obstacle := self._ending or context.status.standstill:
            return f"The robot is not dealing with it, as {obstacle}"
        if not context.config.parameters.hazards_interrupt and seconds_open > _UNCHOSEN_SECONDS:
            return "The robot leaves hazards to its persona, as hazards_interrupt is off"
        return ""

    def _unknown_fact_alerts(self, noticed: dict[str, float]) -> Iterator[Alert]:
        silent = [sensor.subject for sensor in self._context.belief.capabilities.silent]
        for fact in self._hazards.finder.in_doubt(self._context.belief.state):
            is_reported = any(subject.match(fact, {}) is not None for subject in silent)
            if self._seconds_open(f"unknown {fact}", noticed) > _DOUBT_SECONDS and not is_reported:
                text = f"The robot cannot tell {_in_words(fact)}, which may be a hazard."
                yield self._alert(f"unknown {fact}", AlertKind.SENSOR, text, objects=fact.arguments)

    def _equipment_alerts(self) -> Iterator[Alert]:
        capabilities = self._context.belief.capabilities
        known = self._context.belief.state.universe.objects
        for sensor in capabilities.silent:
            source, subject = sensor.source, sensor.subject
            objects = tuple(name for name in subject.arguments if name in known)
            unknown = _in_words(subject)
            text = f"The sensor on '{source}' is silent, so the robot cannot tell {unknown}."
            yield self._alert(f"silent {source} {subject}", AlertKind.SENSOR, text, objects=objects)
        for server in capabilities.missing:
            name, bracket, why = server.partition(" (")
            text = (
                f"Nothing serves '{name}'{bracket}{why}, so the robot does without what needs it."
            )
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
        return Alert(self._context.bus.now(), id_, kind, text, rule, objects, severity)


def _in_words(subject: Fact) -> str:
    """Name a fact or a quantity for a person, as in "'switched on' for heater_1"."""
    words = f"'{subject.name.replace('_', ' ')}'"
    objects = [name for name in subject.arguments if not is_variable(name)]
    return f"{words} for {' and '.join(objects)}" if objects else words
