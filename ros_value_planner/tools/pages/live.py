"""The logic of the live_page node: a web server that streams entries and forwards commands."""

import asyncio
import contextlib
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import IO, Any

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import TypeAdapter, ValidationError

from ros_value_planner.files.private import make_private
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, PeerError, call_with_timeout, wait_forever
from ros_value_planner.messages.common import TriggerResponse
from ros_value_planner.messages.latest_scene import follow_scene
from ros_value_planner.messages.requests import Phase, RequestStatus
from ros_value_planner.tools.diary import Diary
from ros_value_planner.tools.pages.access import AccessControl
from ros_value_planner.tools.pages.entries import Entry, EntryBuilder, as_json
from ros_value_planner.tools.pages.entry_buffer import EntryBuffer
from ros_value_planner.tools.pages.report import build_page
from ros_value_planner.tools.pages.request_sender import MAX_GOALS, PageRequest, RequestSender

_SERVICES: tuple[ports.Service[Any, TriggerResponse], ...] = (
    ports.PAUSE,
    ports.RESUME,
    ports.CANCEL,
    ports.ANSWER,
    ports.SET_PERSONA,
    ports.CANCEL_REQUEST,
    ports.WITHDRAW_ORDER,
    ports.GIVE_OPINION,
    ports.CORRECT_PREFERENCE,
)
_COMMANDS = {service.name: service for service in _SERVICES}
_MAX_BODY_BYTES = 16_384
_MAX_BROWSERS = 32
_BATCH_SIZE = 500
_DIARY_DAYS = 2
_COMMAND_SECONDS = 5.0
_WRITE_SECONDS = 30.0
_CLOSING_SECONDS = 0.5
# New entries are sent at this interval. After this many intervals with none, an empty batch is
# sent.
_SEND_SECONDS = 0.1
_KEEP_ALIVE_INTERVALS = 50


@dataclass
class LivePage:
    """Serves the live page until it is cancelled."""

    access: AccessControl
    # The address is printed here and not logged, because anyone can read the ROS log.
    screen: IO[str]

    async def run(self, bus: Bus) -> None:
        try:
            listener = self.access.open()
        except OSError as error:
            bus.report_fallback(f"there is no live page: {error}")
            return await wait_forever()
        server = _Server(bus, self.access, RequestSender(bus))
        runner = web.AppRunner(server.app(), access_log=None, shutdown_timeout=_CLOSING_SECONDS)
        bus.prepare(*_SERVICES, ports.REQUEST)
        follow_scene(bus, server.receive)
        for topic in ports.SHOWN:
            if topic is not ports.SCENE:
                bus.subscribe(topic, server.receive)
        try:
            await runner.setup()
            await web.SockSite(runner, listener).start()
            self._announce(listener.getsockname()[1])
            await server.process_records()
        finally:
            server.close()
            await runner.cleanup()
            listener.close()
            await server.sender.close()

    def _announce(self, port: int) -> None:
        if self.access.is_token_generated:
            with contextlib.suppress(OSError):  # A stream in memory has no descriptor.
                make_private(self.screen.fileno())
        print(self.access.address_line(port), file=self.screen, flush=True)


@dataclass
class _Server:
    """The HTTP handlers, and the entries that they serve."""

    bus: Bus
    access: AccessControl
    sender: RequestSender
    arrived: asyncio.Queue[Any] = field(default_factory=asyncio.Queue)
    _builder: EntryBuilder = field(default_factory=EntryBuilder)
    _buffer: EntryBuffer = field(default_factory=EntryBuffer)
    _diary: Diary = field(default_factory=Diary)
    _browsers: int = 0
    _is_closing: bool = False

    def app(self) -> web.Application:
        page = build_page("live", None)

        @web.middleware
        async def check_access(request: web.Request, handler: Handler) -> web.StreamResponse:
            if refusal := self.access.refusal(request.headers, request.query.get("token", "")):
                return _failure(*refusal)
            return await handler(request)

        async def show(_: web.Request) -> web.Response:
            return web.Response(text=page.html, content_type="text/html")

        async def add_security_headers(_: web.Request, response: web.StreamResponse) -> None:
            response.headers["Content-Security-Policy"] = f"{page.policy}; frame-ancestors 'none'"
            response.headers["Referrer-Policy"] = "same-origin"
            response.headers["X-Content-Type-Options"] = "nosniff"
            response.headers["Cache-Control"] = "no-store"

        app = web.Application(middlewares=[check_access], client_max_size=_MAX_BODY_BYTES)
        app.on_response_prepare.append(add_security_headers)
        app.router.add_get("/", show)
        app.router.add_get("/entries", self._serve_entries, allow_head=False)
        for name in (*_COMMANDS, ports.REQUEST.name):
            app.router.add_post(f"/{name}", self._command)
        return app

    def receive(self, record: Any) -> None:
        self.arrived.put_nowait(record)
        if isinstance(record, RequestStatus):
            self.sender.on_status(record)

    async def process_records(self) -> None:
        """Convert records to entries as they arrive, in a thread so that the loop stays free."""
        while True:
            records = [await self.arrived.get(), *self._drain_queue()]
            self._add(await asyncio.to_thread(self._entries_of, records))

    def close(self) -> None:
        """Convert the remaining records, which hold the end of the run, and end the streams."""
        self._add(self._entries_of(self._drain_queue()))
        self._is_closing = True

    def _drain_queue(self) -> list[Any]:
        return [self.arrived.get_nowait() for _ in range(self.arrived.qsize())]

    def _entries_of(self, records: list[Any]) -> list[Entry]:
        entries = [entry for record in records for entry in self._builder.entries_for(record)]
        revision = self._diary.revision
        for record in records:
            self._diary.add(record)
        if self._diary.revision != revision:
            entries.append({"kind": "diary", "t": 0, "days": self._diary.days(_DIARY_DAYS)})
        return entries

    def _add(self, entries: list[Entry]) -> None:
        for entry in entries:
            self._buffer.add(entry)

    async def _serve_entries(self, request: web.Request) -> web.StreamResponse:
        if self._browsers >= _MAX_BROWSERS:
            return _failure(HTTPStatus.SERVICE_UNAVAILABLE, f"{_MAX_BROWSERS} pages are open")
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        self._browsers += 1
        try:
            with contextlib.suppress(ConnectionError, TimeoutError):
                await response.prepare(request)
                await self._stream(response)
        finally:
            self._browsers -= 1
        return response

    async def _stream(self, response: web.StreamResponse) -> None:
        """Send entries as server-sent events. `fresh` tells the browser to drop what it has."""
        generation = None
        sent = 0
        idle_intervals = 0
        while True:
            is_fresh = generation != self._buffer.generation
            if is_fresh:
                generation = self._buffer.generation
                sent = 0
            batch = self._buffer.entries[sent : sent + _BATCH_SIZE]
            if batch or is_fresh or idle_intervals >= _KEEP_ALIVE_INTERVALS:
                sent = sent + len(batch)
                idle_intervals = 0
                text = as_json({"fresh": is_fresh, "entries": batch})
                async with asyncio.timeout(_WRITE_SECONDS):
                    await response.write(f"data: {text}\n\n".encode())
            elif self._is_closing:
                return
            if len(batch) < _BATCH_SIZE:
                idle_intervals += 1
                await asyncio.sleep(_SEND_SECONDS)

    async def _command(self, request: web.Request) -> web.Response:
        """Forward a command.

        Only JSON is accepted, because a form on another site cannot send it.
        """
        if request.content_type != "application/json":
            return _failure(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "send application/json")
        name = request.path.strip("/")
        try:
            async with asyncio.timeout(_COMMAND_SECONDS):
                body = await request.read()
            if name == ports.REQUEST.name:
                return await self._request(
                    PageRequest.model_validate_json(body or b"{}", strict=True)
                )
            service = _COMMANDS[name]
            payload = TypeAdapter(service.request).validate_json(body or b"{}", strict=True)
            response = await call_with_timeout(self.bus, service, payload, _COMMAND_SECONDS)
        except TimeoutError:
            return _failure(HTTPStatus.REQUEST_TIMEOUT, "the request did not arrive")
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"])) or "the request"
            return _failure(HTTPStatus.BAD_REQUEST, f"{where}: {first['msg']}")
        except PeerError as error:
            return _failure(HTTPStatus.BAD_GATEWAY, str(error))
        status = HTTPStatus.OK if response.success else HTTPStatus.CONFLICT
        return web.json_response(vars(response), status=status)

    async def _request(self, payload: PageRequest) -> web.Response:
        if self.sender.is_full:
            return _failure(HTTPStatus.SERVICE_UNAVAILABLE, f"{MAX_GOALS} requests are open")
        first = await self.sender.send(payload)
        if first.phase is Phase.REFUSED:
            return _failure(HTTPStatus.CONFLICT, first.detail)
        id_ = first.request.id
        return web.json_response({"success": True, "message": f"sent as request {id_}", "id": id_})


def _failure(status: HTTPStatus, cause: str) -> web.Response:
    return web.json_response({"success": False, "message": cause}, status=status)
