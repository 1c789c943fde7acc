"""Passing alerts and questions on to one of the calls under `tell`, such as a speaker."""

import asyncio
from collections.abc import Mapping
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.people import Alerts, Question
from ros_value_planner.plugins import SkillError
from ros_value_planner.robots.bridge.caller import Caller
from ros_value_planner.robots.bridge.calls import Call
from ros_value_planner.robots.bridge.endpoints import Endpoints
from ros_value_planner.robots.bridge.notices import Notice
from ros_value_planner.robots.bridge.senses import Senses
from ros_value_planner.world.facts import Fact

_POLL_SECONDS = 0.5
# How long an expression may wait for something to be sensed.
_LOOKUP_SECONDS = 5.0
# When a server comes back, the monitor takes a moment to clear the alert that says it is missing.
_SETTLING_SECONDS = 2.0


class Announcer:
    """Tells each open alert and question once, one at a time, whatever the skills are doing.

    With no `endpoints`, it is a dry run.
    """

    def __init__(self, bus: Bus, call: Call, senses: Senses, endpoints: Endpoints | None) -> None:
        self._bus = bus
        self._call = call
        self._senses = senses
        self._endpoints = endpoints
        # An alert has a new stamp each time that it is raised, so the keys include the stamp.
        self._alerts: dict[tuple[str, float], Notice] = {}
        self._questions: dict[tuple[str, float], Notice] = {}
        self._told: set[tuple[str, float]] = set()
        self._changed = asyncio.Event()
        bus.subscribe(ports.ALERTS, self._on_alerts)
        bus.subscribe(ports.QUESTIONS, self._on_question)

    async def run(self) -> None:
        while True:
            self._changed.clear()
            if untold := [key for key in self._open() if key not in self._told]:
                await self._tell(untold[0])
            else:
                await self._changed.wait()

    async def _tell(self, key: tuple[str, float]) -> None:
        notice = self._open()[key]
        self._told.add(key)
        try:
            await self._caller(vars(notice)).make(self._call)
        except SkillError as error:
            self._bus.report_fallback(f'could not tell "{notice.text}": {error}')
            if self._is_server_missing():
                self._told.discard(key)
                await self._wait_for_server()

    def _open(self) -> dict[tuple[str, float], Notice]:
        return self._alerts | self._questions

    def _on_alerts(self, message: Alerts) -> None:
        self._alerts = {(alert.id, alert.stamp): Notice.of_alert(alert) for alert in message.alerts}
        self._note_change()

    def _on_question(self, question: Question) -> None:
        key = question.id, question.stamp
        self._questions = {} if question.reply else {key: Notice.of_question(question)}
        self._note_change()

    def _note_change(self) -> None:
        self._told &= self._open().keys()
        self._changed.set()

    def _is_server_missing(self) -> bool:
        return bool(self._endpoints and self._endpoints.missing_server(self._call))

    async def _wait_for_server(self) -> None:
        """Nothing else waits for this, and the missing server has an alert of its own."""
        while self._is_server_missing():
            await asyncio.sleep(_POLL_SECONDS)
        await asyncio.sleep(_SETTLING_SECONDS)

    def _caller(self, names: Mapping[str, Any]) -> Caller:
        return Caller(
            self._bus,
            self._endpoints,
            skill_id="",
            step=Fact("tell"),
            arguments=names,
            functions=self._senses.lookups({}).functions(),
            results={},
            patience=_LOOKUP_SECONDS,
            moves_robot=False,
        )
