"""Answering the robot's questions in the terminal of `run`."""

import asyncio
import contextlib
import os
import sys
import termios
from collections.abc import Callable

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, PeerError, call_with_timeout, wait_forever
from ros_value_planner.messages.people import Answer, Question

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False}
_ANSWER_SECONDS = 10.0
_HINT = "answer with `value-planner approve` or `value-planner veto`"


class KeyboardAnswers:
    """A core that reads "y" or "n" from the terminal when the robot asks a question."""

    def __init__(self, note: Callable[[str], None]) -> None:
        self._note = note
        self._reading: asyncio.Task[None] | None = None

    async def run(self, bus: Bus) -> None:
        bus.prepare(ports.ANSWER)
        bus.subscribe(ports.QUESTIONS, lambda question: self._on_question(bus, question))
        try:
            await wait_forever()
        finally:
            self._stop_reading()

    def _on_question(self, bus: Bus, question: Question) -> None:
        self._stop_reading()
        if not question.reply:
            self._note(f"type y or n, or {_HINT}" if _has_keyboard() else _HINT)
            if _has_keyboard():
                self._reading = asyncio.create_task(self._answer(bus, question.id))

    def _stop_reading(self) -> None:
        if self._reading:
            self._reading.cancel()

    async def _answer(self, bus: Bus, question_id: str) -> None:
        # Discard anything that was typed before the question was asked.
        termios.tcflush(sys.stdin, termios.TCIFLUSH)
        while (word := await _read_line()) not in _ANSWERS:
            self._note("type y or n")
        with contextlib.suppress(PeerError):
            await call_with_timeout(
                bus, ports.ANSWER, Answer(question_id, _ANSWERS[word]), _ANSWER_SECONDS
            )


def _has_keyboard() -> bool:
    """Return whether this job is in the foreground. A background job is stopped if it reads."""
    with contextlib.suppress(OSError):
        return os.tcgetpgrp(0) == os.getpgrp()
    return False


async def _read_line() -> str:
    loop = asyncio.get_running_loop()
    ready = asyncio.Event()
    loop.add_reader(sys.stdin, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(sys.stdin)
    return os.read(sys.stdin.fileno(), 1024).decode(errors="replace").strip().lower()
