"""The address that the live page listens on, and the checks on each HTTP request."""

import hmac
import re
import secrets
import socket
from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Self

from ros_value_planner.errors import InputError, Place

TOKEN_VARIABLE = "VALUE_PLANNER_PAGE_TOKEN"
DEFAULT_PORT = 8750
_LOOPBACK = "127.0.0.1"
_TOKEN_BYTES = 16
_TOKEN = re.compile(r"[\w.~-]{16,}", re.ASCII)
_ADDRESS = re.compile(
    r"(?:(?:\[(?P<v6>[^\]]+)\]|(?P<host>[^:\[\]]+)):)?(?P<port>\d{1,5})", re.ASCII
)
_PLACE = Place("page_address")


@dataclass(frozen=True)
class AccessControl:
    """The live page's address, and the token that a browser must send."""

    host: str
    # None means DEFAULT_PORT, or any free port if that is in use.
    port: int | None
    token: str = field(repr=False)
    # A token that the user gave is never printed. A generated token must be printed.
    is_token_generated: bool = False

    @classmethod
    def at(cls, address: str | None, token: str) -> Self:
        """Parse the address. If `token` is empty, generate a random one.

        The address is tried now, so that a port in use is reported before anything starts. Raise
        InputError if the address or the token cannot be used.
        """
        host = _LOOPBACK
        port = None
        if address is not None:
            match = _ADDRESS.fullmatch(address.strip())
            if not match or int(match["port"]) > 65535:
                raise InputError(_PLACE, f"expected PORT or HOST:PORT; found '{address}'")
            host = match["v6"] or match["host"] or _LOOPBACK
            port = int(match["port"])
        if token and not _TOKEN.fullmatch(token):
            raise InputError(Place(TOKEN_VARIABLE), "use at least 16 letters, digits, - or _")
        access = cls(
            host=_LOOPBACK if host.lower() == "localhost" else host,
            port=port,
            token=token or secrets.token_hex(_TOKEN_BYTES),
            is_token_generated=not token,
        )
        try:
            access.open().close()
        except (OSError, UnicodeError, TypeError) as error:
            raise InputError(_PLACE, f"cannot listen on {address}: {error}") from None
        return access

    def open(self) -> socket.socket:
        """Return a listening socket, or raise OSError."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            port = DEFAULT_PORT if self.port is None else self.port
            return socket.create_server((self.host, port), family=family)
        except OSError:
            if self.port is not None:
                raise
            return socket.create_server((self.host, 0), family=family)

    def address_line(self, port: int) -> str:
        """Return the line that shows the address. It may contain the token, so do not log it."""
        host = socket.gethostname() if self.host in ("0.0.0.0", "::") else self.host
        if ":" in host:
            host = f"[{host}]"
        address = f"http://{host}:{port}/"
        token = self.token if self.is_token_generated else f"${TOKEN_VARIABLE}"
        return f"The live page: {address}?token={token}"

    def refusal(self, headers: Mapping[str, str], token: str) -> tuple[HTTPStatus, str] | None:
        """Return the status and the reason if the request must be refused, and otherwise None."""
        host = headers.get("Host", "").lower()
        own_origins = f"http://{host}", f"https://{host}"
        is_foreign = headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        if is_foreign or headers.get("Origin", own_origins[0]).lower() not in own_origins:
            return HTTPStatus.FORBIDDEN, "requests from other origins are refused"
        given = headers.get("Authorization", "").removeprefix("Bearer ") or token
        if not (given and hmac.compare_digest(given.encode(errors="replace"), self.token.encode())):
            return HTTPStatus.UNAUTHORIZED, "use the address that was printed, with its ?token="
        return None
