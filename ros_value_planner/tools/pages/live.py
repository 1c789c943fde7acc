"""The live_page node's core: a web server that tells entries, and passes commands on."""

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
from ros_value_planner.messages.bus import Bus, PeerError, ask, forever
from ros_value_planner.messages.common import TriggerResponse
from ros_value_planner.messages.latest_scene import follow_scene
from ros_value_planner.messages.requests import Phase, RequestStatus
from ros_value_planner.tools.pages.access import AccessControl
from ros_value_planner.tools.pages.asking import MOST_GOALS, Asked, Asking
from ros_value_planner.tools.pages.document import document
from ros_value_planner.tools.pages.entries import SHOWN, Entries, Entry, as_json
from ros_value_planner.tools.pages.history import History

_SERVICES: tuple[ports.Service[Any, TriggerResponse], ...] = (
    *(ports.PAUSE, ports.RESUME, ports.CANCEL, ports.ANSWER, ports.SET_PERSONA),
    ports.CANCEL_REQUEST,
)
_COMMANDS = {service.name: service for service in _SERVICES}
_MOST_BYTES, _MOST_BROWSERS, _BATCH = 16_384, 32, 500
_COMMAND_SECONDS, _WRITE_SECONDS, _CLOSING_SECONDS = 5.0, 30.0, 0.5
# How often a browser is sent what is new, and something even if nothing is.
_TELL_SECONDS, _QUIET_TURNS = 0.1, 50


@dataclass
class LivePage:
    door: AccessControl
    # The address is printed here, and not logged: ROS publishes its log, and stores it for all.
    screen: IO[str]

    async def run(self, bus: Bus) -> None:
        try:
            listener = self.door.open()
        except OSError as error:
            bus.report_fallback(f"there is no live page: {error}")
            return await forever()
        server = _Server(bus, self.door, Asking(bus))
        runner = web.AppRunner(server.app(), access_log=None, shutdown_timeout=_CLOSING_SECONDS)
        bus.prepare(*_SERVICES, ports.REQUEST)
        follow_scene(bus, server.receive)
        for topic in SHOWN:
            if topic is not ports.SCENE:
                bus.subscribe(topic, server.receive)
        try:
            await runner.setup()
            await web.SockSite(runner, listener).start()
            self._announce(listener.getsockname()[1])
            await server.keep_up()
        finally:
            server.close()
            await runner.cleanup()
            listener.close()
            await server.asking.close()

    def _announce(self, port: int) -> None:
        if self.door.is_token_generated:
            with contextlib.suppress(OSError):  # A stream in memory has no descriptor.
                make_private(self.screen.fileno())
        print(self.door.invitation(port), file=self.screen, flush=True)


@dataclass
class _Server:
    bus: Bus
    door: AccessControl
    asking: Asking
    arrived: asyncio.Queue[Any] = field(default_factory=asyncio.Queue)
    _maker: Entries = field(default_factory=Entries)
    _history: History = field(default_factory=History)
    _browsers: int = 0
    _is_closing: bool = False

    def app(self) -> web.Application:
        page = document("live", None)

        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            if refusal := self.door.refusal(request.headers, request.query.get("token", "")):
                return _failure(*refusal)
            return await handler(request)

        async def show(_: web.Request) -> web.Response:
            return web.Response(text=page.html, content_type="text/html")

        async def protect(_: web.Request, response: web.StreamResponse) -> None:
            response.headers["Content-Security-Policy"] = f"{page.policy}; frame-ancestors 'none'"
            response.headers["Referrer-Policy"] = "same-origin"
            response.headers["X-Content-Type-Options"] = "nosniff"
            response.headers["Cache-Control"] = "no-store"

        app = web.Application(middlewares=[guard], client_max_size=_MOST_BYTES)
        app.on_response_prepare.append(protect)
        app.router.add_get("/", show)
        app.router.add_get("/entries", self._tell, allow_head=False)
        for name in (*_COMMANDS, ports.REQUEST.name):
            app.router.add_post(f"/{name}", self._command)
        return app

    def receive(self, record: Any) -> None:
        self.arrived.put_nowait(record)
        if isinstance(record, RequestStatus):
            self.asking.hear(record)

    async def keep_up(self) -> None:
        while True:
            records = [await self.arrived.get(), *self._waiting()]
            self._add(await asyncio.to_thread(self._entries_of, records))

    def close(self) -> None:
        """The end of a run is in the last messages."""
        self._add(self._entries_of(self._waiting()))
        self._is_closing = True

    def _waiting(self) -> list[Any]:
        return [self.arrived.get_nowait() for _ in range(self.arrived.qsize())]

    def _entries_of(self, records: list[Any]) -> list[Entry]:
        return [entry for record in records for entry in self._maker.of(record)]

    def _add(self, entries: list[Entry]) -> None:
        for entry in entries:
            self._history.add(entry)

    async def _tell(self, request: web.Request) -> web.StreamResponse:
        if self._browsers >= _MOST_BROWSERS:
            return _failure(HTTPStatus.SERVICE_UNAVAILABLE, f"{_MOST_BROWSERS} pages are open")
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
        history, edition, sent, quiet = self._history, None, 0, 0
        while True:
            is_fresh, edition = edition != history.edition, history.edition
            sent = 0 if is_fresh else sent
            batch = history.entries[sent : sent + _BATCH]
            if batch or is_fresh or quiet >= _QUIET_TURNS:
                sent, quiet = sent + len(batch), 0
                text = as_json({"fresh": is_fresh, "entries": batch})
                async with asyncio.timeout(_WRITE_SECONDS):
                    await response.write(f"data: {text}\n\n".encode())
            elif self._is_closing:
                return
            if len(batch) < _BATCH:
                quiet += 1
                await asyncio.sleep(_TELL_SECONDS)

    async def _command(self, request: web.Request) -> web.Response:
        """No form on another site can send JSON."""
        if request.content_type != "application/json":
            return _failure(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "send application/json")
        name = request.path.strip("/")
        try:
            async with asyncio.timeout(_COMMAND_SECONDS):
                body = await request.read()
            if name == ports.REQUEST.name:
                return await self._request(Asked.model_validate_json(body or b"{}", strict=True))
            service = _COMMANDS[name]
            asked = TypeAdapter(service.request).validate_json(body or b"{}", strict=True)
            receipt = await ask(self.bus, service, asked, _COMMAND_SECONDS)
        except TimeoutError:
            return _failure(HTTPStatus.REQUEST_TIMEOUT, "the request did not arrive")
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"])) or "the request"
            return _failure(HTTPStatus.BAD_REQUEST, f"{where}: {first['msg']}")
        except PeerError as error:
            return _failure(HTTPStatus.BAD_GATEWAY, str(error))
        status = HTTPStatus.OK if receipt.success else HTTPStatus.CONFLICT
        return web.json_response(vars(receipt), status=status)

    async def _request(self, asked: Asked) -> web.Response:
        if self.asking.is_full:
            return _failure(HTTPStatus.SERVICE_UNAVAILABLE, f"{MOST_GOALS} requests are open")
        first = await self.asking.send(asked)
        if first.phase is Phase.REFUSED:
            return _failure(HTTPStatus.CONFLICT, first.detail)
        id_ = first.request.id
        return web.json_response({"success": True, "message": f"sent as request {id_}", "id": id_})


def _failure(status: HTTPStatus, cause: str) -> web.Response:
    return web.json_response({"success": False, "message": cause}, status=status)
