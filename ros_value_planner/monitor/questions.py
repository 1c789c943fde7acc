"""Questions for a person."""

import asyncio
import contextlib
import uuid
from collections.abc import Callable
from dataclasses import replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, within_robot_time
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
from ros_value_planner.monitor.status import StatusBoard


class Person:
    def __init__(self, bus: Bus, board: StatusBoard, emit: Callable[..., None]) -> None:
        self._bus = bus
        self._board = board
        self._emit = emit
        self._open = Question()
        self._reply = Reply.NONE
        self._answered = asyncio.Event()
        self._one_at_a_time = asyncio.Lock()
        # The questions that hold up work and have yet to close.
        self._urgent = 0
        self._can_wait = False
        bus.serve(ports.ANSWER, self._answer)
        bus.serve_action(ports.ASK_PERSON, self._ask_for_a_skill)

    async def ask(self, kind: QuestionKind, text: str, seconds: float) -> Reply:
        """Ask a question that the work in hand waits for. It comes before any other."""
        self._urgent += 1
        if self._can_wait:
            self._answered.set()
        try:
            async with self._one_at_a_time:
                activity = self._board.current.activity
                try:
                    self._board.become(Activity.ASKING, text)
                    return await self._ask(kind, text, seconds)
                finally:
                    self._board.become(activity)
        finally:
            self._urgent -= 1

    async def ask_meanwhile(self, text: str, seconds: float) -> Reply:
        """Ask for help while other work goes on. If it has to make way, it is asked again."""
        while True:
            async with self._one_at_a_time:
                self._can_wait = True
                try:
                    reply = await self._ask(QuestionKind.HELP, text, seconds)
                finally:
                    self._can_wait = False
                if reply is not Reply.UNANSWERED or not self._urgent:
                    return reply

    async def _ask_for_a_skill(self, request: HelpRequest, _: object) -> HelpReply:
        return HelpReply(await self.ask(QuestionKind.HELP, request.text, request.seconds))

    async def _ask(self, kind: QuestionKind, text: str, seconds: float) -> Reply:
        bus = self._bus
        self._open = question = Question(bus.now(), uuid.uuid4().hex[:8], kind, text, seconds)
        self._reply = Reply.UNANSWERED
        self._answered.clear()
        bus.publish(ports.QUESTIONS, question)
        self._emit(EventKind.ASKED, detail=text)
        self._board.update(question=question)
        try:
            with contextlib.suppress(TimeoutError):
                await within_robot_time(bus, seconds, self._answered.wait())
            return self._reply
        finally:
            self._open = Question()
            bus.publish(ports.QUESTIONS, replace(question, stamp=bus.now(), reply=self._reply))
            self._emit(EventKind.ANSWERED, detail=self._reply)
            self._board.update(question=self._open)

    async def _answer(self, answer: Answer) -> TriggerResponse:
        if not self._open.id or self._answered.is_set():
            return TriggerResponse(False, "no question is open")
        if answer.id not in ("", self._open.id):
            return TriggerResponse(
                False, f"that question is closed; the open one is: {self._open.text}"
            )
        self._reply = Reply.YES if answer.yes else Reply.NO
        self._answered.set()
        return TriggerResponse(True, f"{self._reply}, to: {self._open.text}")
