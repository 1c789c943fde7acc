"""HTTP requests to a model server, with a deadline, retries, a size limit and a secret key.

The `openai` package is not used. It has no deadline for a whole question and no limit on a reply's
size, it forgets Retry-After between calls, and it sends OPENAI_* variables to any server.
"""

import asyncio
import email.utils
import os
import re
import time
from collections.abc import Awaitable, Callable
from multiprocessing.pool import ThreadPool
from typing import Any, NamedTuple, TypeVar

import httpx2

from ros_value_planner.errors import InputError, Place
from ros_value_planner.language.interface import ModelError

T = TypeVar("T")

KEY_VARIABLE = "VALUE_PLANNER_API_KEY"
_ATTEMPTS = 3
_PAUSE_SECONDS = 0.5
# A wrong Retry-After header must not turn the model off for good.
_MAX_RETRY_AFTER_SECONDS = 600.0
_RETRIED_STATUS_CODES = frozenset({408, 429, 500, 502, 503, 504})
# llama.cpp answers 503 while it loads a model. A proxy in front of a loading server answers 504.
_LOADING_STATUS_CODES = frozenset({503, 504})
_BAD_REQUEST_STATUS_CODES = frozenset({400, 422})
_MAX_REPLY_BYTES = 1_000_000
_SHOWN_CHARACTERS = 200
_SHORTEST_SECRET = 6


class BadRequestError(ModelError):
    """The server does not accept something in the request. `body` is its whole explanation."""

    def __init__(self, cause: str, body: str) -> None:
        super().__init__(cause)
        self.body = body


class Session(NamedTuple):
    """The requests for one question. They share a client, and a deadline in monotonic time."""

    client: httpx2.AsyncClient
    deadline: float
    waits_for_loading: bool


class ServerConnection:
    """The way to one server. It remembers for how long the server has asked not to be called."""

    def __init__(self, base_url: httpx2.URL) -> None:
        self._base_url = base_url
        self._not_before = 0.0
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(
                Place(KEY_VARIABLE), "the key may contain only printable ASCII characters"
            )

    def run(
        self,
        work: Callable[[Session], Awaitable[T]],
        seconds: float,
        *,
        waits_for_loading: bool = False,
    ) -> T:
        """Run `work` in a new session. Raise ModelError if it takes longer than `seconds`."""
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        deadline = time.monotonic() + seconds

        async def in_session() -> T:
            async with (
                asyncio.timeout(seconds),
                httpx2.AsyncClient(
                    base_url=self._base_url, headers=headers, timeout=None
                ) as client,
            ):
                return await work(Session(client, deadline, waits_for_loading))

        try:
            # Use another thread: this one may already run an event loop, on a simulated clock.
            with ThreadPool(1) as pool:
                return pool.apply(lambda: asyncio.run(in_session()))
        except TimeoutError:
            raise ModelError(f"the server did not answer within {seconds:g} s") from None

    async def send(self, session: Session, method: str, path: str, request: Any = None) -> str:
        """Send a request and return the reply's body. Temporary errors are retried."""
        failures = 0
        while True:
            await self._wait_as_asked(session)
            try:
                async with session.client.stream(method, path, json=request) as response:
                    body = await _read_limited_text(response)
            except httpx2.HTTPError as error:
                detail = self.without_key(str(error)) or type(error).__name__
                cause = f"the server cannot be reached: {detail}"
                failures += 1
            else:
                if response.is_success:
                    return body
                cause = self._temporary_cause(response.status_code, body)
                retry_after = _retry_after_seconds(response.headers.get("Retry-After", ""))
                if retry_after is not None:
                    self._not_before = time.monotonic() + max(retry_after, _PAUSE_SECONDS)
                    continue
                if not (
                    session.waits_for_loading and response.status_code in _LOADING_STATUS_CODES
                ):
                    failures += 1
            if failures == _ATTEMPTS:
                raise ModelError(f"{cause} ({_ATTEMPTS} attempts)")
            pause = _PAUSE_SECONDS * max(failures, 1)
            if time.monotonic() + pause >= session.deadline:
                raise ModelError(f"{cause} (no time is left to try again)")
            await asyncio.sleep(pause)

    def without_key(self, text: str) -> str:
        """Replace the API key in `text`, also where JSON has escaped its characters."""
        forms = (rf"\\{{0,3}}(?:{re.escape(c)}|(?i:u{ord(c):04x}))" for c in self._key)
        return re.sub("".join(forms), "[key]", text) if self._key else text

    def without_secret(self, text: str) -> str:
        """Replace the API key, unless it is a placeholder such as "x", which good answers hold."""
        return self.without_key(text) if len(self._key) >= _SHORTEST_SECRET else text

    async def _wait_as_asked(self, session: Session) -> None:
        """Wait until Retry-After has passed. Raise ModelError at once if that is too late."""
        wait = self._not_before - time.monotonic()
        if wait <= 0:
            return
        if self._not_before >= session.deadline:
            raise ModelError(
                f"the server is busy or limits the rate of requests, and asks to wait {wait:.0f} s"
            )
        await asyncio.sleep(wait)

    def _temporary_cause(self, status: int, body: str) -> str:
        """Describe an error that may pass. Raise ModelError for one that will not."""
        cause = f"the server answered {status}"
        # Do not show this body: it may quote part of the key, which we could not remove.
        if status in (401, 403):
            raise ModelError(f"{cause}; check {KEY_VARIABLE}")
        cause += f": {' '.join(self.without_key(body).split())[:_SHOWN_CHARACTERS]}"
        if status in _BAD_REQUEST_STATUS_CODES:
            raise BadRequestError(cause, self.without_secret(body))
        if status not in _RETRIED_STATUS_CODES:
            raise ModelError(cause)
        return cause


async def _read_limited_text(response: httpx2.Response) -> str:
    content = bytearray()
    async for chunk in response.aiter_bytes():
        content += chunk
        if len(content) > _MAX_REPLY_BYTES:
            raise ModelError(f"the reply is larger than the limit of {_MAX_REPLY_BYTES:,} bytes")
    return content.decode(errors="replace")


def _retry_after_seconds(header: str) -> float | None:
    """Read a Retry-After header, which is seconds or a date. Return None if it is neither."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header):
        seconds = float(header)
    else:
        try:
            seconds = email.utils.parsedate_to_datetime(header).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return min(seconds, _MAX_RETRY_AFTER_SECONDS)
