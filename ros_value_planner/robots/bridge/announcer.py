"""Passes alerts, questions and reminders to one of the calls under `tell`, such as a speaker."""

import asyncio

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.people import Alerts, Question
from ros_value_planner.messages.standing_orders import StandingOrders
from ros_value_planner.plugins import SkillError
from ros_value_planner.robots.bridge.caller import Caller
from ros_value_planner.robots.bridge.calls import Call, Notice
from ros_value_planner.robots.bridge.endpoints import Endpoints
from ros_value_planner.robots.bridge.senses import Senses
from ros_value_planner.world.facts import Fact

_POLL_SECONDS = 0.5
# How long an expression may wait for something to be sensed.
_LOOKUP_SECONDS = 5.0
# When a server comes back, the monitor takes a moment to clear the alert that says it is missing.
_ALERT_CLEARING_SECONDS = 2.0
# A reminder that is older than this when the bridge first sees it has been announced before.
_FRESH_REMINDER_SECONDS = 300.0

# A notice's id and stamp. An alert keeps its id, but gets a new stamp each time that it is raised.
_Key = tuple[str, float]


class Announcer:
    """Announces each alert, question and reminder once, one at a time, apart from the skills.

    With no `endpoints`, this is a dry run.
    """

    def __init__(self, bus: Bus, call: Call, senses: Senses, endpoints: Endpoints | None) -> None:
        self._bus = bus
        self._call = call
        self._senses = senses
        self._endpoints = endpoints
        self._alerts: dict[_Key, Notice] = {}
        self._questions: dict[_Key, Notice] = {}
        self._reminders: dict[_Key, Notice] = {}
        self._announced: set[_Key] = set()
        self._changed = asyncio.Event()
        bus.subscribe(ports.ALERTS, self._on_alerts)
        bus.subscribe(ports.QUESTIONS, self._on_question)
        bus.subscribe(ports.STANDING_ORDERS, self._on_orders)

    async def run(self) -> None:
        while True:
            self._changed.clear()
            waiting = [key for key in self._open_notices() if key not in self._announced]
            if waiting:
                await self._announce(waiting[0])
            else:
                await self._changed.wait()

    async def _announce(self, key: _Key) -> None:
        notice = self._open_notices()[key]
        self._announced.add(key)
        try:
            await self._caller_for(notice).make(self._call)
        except SkillError as error:
            self._bus.report_fallback(f'could not tell "{notice.text}": {error}')
            if self._is_server_missing():
                self._announced.discard(key)
                await self._wait_for_server()

    def _open_notices(self) -> dict[_Key, Notice]:
        return self._alerts | self._reminders | self._questions

    def _on_alerts(self, message: Alerts) -> None:
        self._alerts = {(alert.id, alert.stamp): Notice.of_alert(alert) for alert in message.alerts}
        self._on_change()

    def _on_question(self, question: Question) -> None:
        key = (question.id, question.stamp)
        self._questions = {} if question.reply else {key: Notice.of_question(question)}
        self._on_change()

    def _on_orders(self, message: StandingOrders) -> None:
        known = self._reminders
        self._reminders = {}
        for reminder in message.reminders:
            key = (f"order {reminder.order_id}: {reminder.text}", reminder.stamp)
            if key in known or self._bus.now() - reminder.stamp < _FRESH_REMINDER_SECONDS:
                people = [reminder.person] if reminder.person else []
                notice = Notice(reminder.order_id, "reminder", reminder.text, objects=people)
                self._reminders[key] = notice
        self._on_change()

    def _on_change(self) -> None:
        self._announced &= self._open_notices().keys()
        self._changed.set()

    def _is_server_missing(self) -> bool:
        return bool(self._endpoints and self._endpoints.missing_server(self._call))

    async def _wait_for_server(self) -> None:
        """Wait with no deadline. This blocks nothing else, and an alert names the server."""
        while self._is_server_missing():
            await asyncio.sleep(_POLL_SECONDS)
        await asyncio.sleep(_ALERT_CLEARING_SECONDS)

    def _caller_for(self, notice: Notice) -> Caller:
        return Caller(
            self._bus,
            self._endpoints,
            skill_id="",
            step=Fact("tell"),
            arguments=vars(notice),
            functions=self._senses.lookups({}).functions(),
            results={},
            lookup_seconds=_LOOKUP_SECONDS,
            moves_robot=False,
        )
