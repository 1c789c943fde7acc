"""Asking a person for approval, for help or about a preference."""

import asyncio
import contextlib
import uuid
from dataclasses import replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, with_robot_timeout
from ros_value_planner.messages.common import TriggerResponse
from ros_value_planner.messages.execution import Activity, EventKind
from ros_value_planner.messages.people import (
    Answer,
    HelpReply,
    HelpRequest,
    Question,
    QuestionKind,
    Reply,
)
from ros_value_planner.monitor.reporting import EventLog, StatusPublisher


class Questions:
    """Asks one question at a time, and serves the `answer` service."""

    def __init__(self, bus: Bus, status: StatusPublisher, events: EventLog) -> None:
        self._bus = bus
        self._status = status
        self._events = events
        self._open = Question()
        self._reply = Reply.NONE
        self._closed = asyncio.Event()
        self._one_at_a_time = asyncio.Lock()
        # The number of open or queued questions that work is waiting for.
        self._blocking_count = 0
        self._is_background_question_open = False
        bus.serve(ports.ANSWER, self._serve_answer)
        bus.serve_action(ports.ASK_PERSON, self._serve_ask_person)

    async def ask(self, kind: QuestionKind, text: str, seconds: float) -> Reply:
        """Ask a question that the current work waits for. It closes a background question."""
        self._blocking_count += 1
        if self._is_background_question_open:
            self._closed.set()
        try:
            async with self._one_at_a_time:
                activity = self._status.current.activity
                try:
                    self._status.set_activity(Activity.ASKING, text)
                    return await self._publish_and_wait(kind, text, seconds)
                finally:
                    self._status.set_activity(activity)
        finally:
            self._blocking_count -= 1

    async def ask_in_background(
        self, text: str, seconds: float, kind: QuestionKind = QuestionKind.HELP
    ) -> Reply:
        """Ask while other work goes on. If `ask` closes it early, it is asked again."""
        while True:
            async with self._one_at_a_time:
                self._is_background_question_open = True
                try:
                    reply = await self._publish_and_wait(kind, text, seconds)
                finally:
                    self._is_background_question_open = False
                if reply is not Reply.UNANSWERED or not self._blocking_count:
                    return reply

    async def _publish_and_wait(self, kind: QuestionKind, text: str, seconds: float) -> Reply:
        bus = self._bus
        question = Question(bus.now(), uuid.uuid4().hex[:8], kind, text, seconds)
        self._open = question
        self._reply = Reply.UNANSWERED
        self._closed.clear()
        bus.publish(ports.QUESTIONS, question)
        self._events.emit(EventKind.ASKED, detail=text)
        self._status.update(question=question)
        try:
            with contextlib.suppress(TimeoutError):
                await with_robot_timeout(bus, seconds, self._closed.wait())
            return self._reply
        finally:
            self._open = Question()
            bus.publish(ports.QUESTIONS, replace(question, stamp=bus.now(), reply=self._reply))
            self._events.emit(EventKind.ANSWERED, detail=self._reply)
            self._status.update(question=self._open)

    async def _serve_ask_person(self, request: HelpRequest, _: object) -> HelpReply:
        return HelpReply(await self.ask(QuestionKind.HELP, request.text, request.seconds))

    async def _serve_answer(self, answer: Answer) -> TriggerResponse:
        if not self._open.id or self._closed.is_set():
            return TriggerResponse(False, "no question is open")
        if answer.id not in ("", self._open.id):
            return TriggerResponse(
                False, f"that question is closed; the open one is: {self._open.text}"
            )
        self._reply = Reply.YES if answer.yes else Reply.NO
        self._closed.set()
        return TriggerResponse(True, f"{self._reply}, to: {self._open.text}")
