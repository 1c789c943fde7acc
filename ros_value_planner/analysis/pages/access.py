"""Where the live page listens, and whose requests it takes."""

import hmac
import ipaddress
import re
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Self

from ros_value_planner.errors import InputError, Place

TOKEN_VARIABLE = "VALUE_PLANNER_PAGE_TOKEN"
USUAL_PORT = 8750
_LOOPBACK = "127.0.0.1"
_TOKEN = re.compile(r"[\w.~-]{16,}", re.ASCII)
_ADDRESS = re.compile(
    r"(?:(?:\[(?P<v6>[^\]]+)\]|(?P<host>[^:\[\]]+)):)?(?P<port>\d{1,5})", re.ASCII
)
_PLACE = Place("page_address")


@dataclass(frozen=True)
class Door:
    host: str
    # None for the usual one, or else any that is free.
    port: int | None
    token: str

    @classmethod
    def at(cls, address: str | None, token: str) -> Self:
        """It is tried now, so that a port that is taken is reported before anything starts."""
        host, port = _LOOPBACK, None
        if address is not None:
            match = _ADDRESS.fullmatch(address.strip())
            if not match or int(match["port"]) > 65535:
                raise InputError(_PLACE, f"expected PORT or HOST:PORT; found '{address}'")
            host, port = match["v6"] or match["host"] or _LOOPBACK, int(match["port"])
        if token and not _TOKEN.fullmatch(token):
            raise InputError(Place(TOKEN_VARIABLE), "use at least 16 letters, digits, - or _")
        if not (token or _is_loopback(host)):
            cause = f"'{host}' is not loopback, so the page needs a token: set {TOKEN_VARIABLE}"
            raise InputError(_PLACE, cause)
        door = cls(_LOOPBACK if host.lower() == "localhost" else host, port, token)
        try:
            door.open().close()
        except (OSError, UnicodeError, TypeError) as error:
            raise InputError(_PLACE, f"cannot listen on {address}: {error}") from None
        return door

    def open(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            port = USUAL_PORT if self.port is None else self.port
            return socket.create_server((self.host, port), family=family)
        except OSError:
            if self.port is not None:
                raise
            return socket.create_server((self.host, 0), family=family)

    def invitation(self, port: int) -> str:
        """The token is not in it, as it goes into logs."""
        host = socket.gethostname() if self.host in ("0.0.0.0", "::") else self.host
        address = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
        return f"The live page: {address}" + f"?token=${TOKEN_VARIABLE}" * bool(self.token)

    def refusal(self, headers: Mapping[str, str], token: str) -> tuple[HTTPStatus, str] | None:
        host = headers.get("Host", "").lower()
        own = f"http://{host}", f"https://{host}"
        is_foreign = headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        if is_foreign or headers.get("Origin", own[0]).lower() not in own:
            return HTTPStatus.FORBIDDEN, "requests from other origins are refused"
        if not self.token:
            # Another site's name may be made to resolve to loopback.
            is_own = _is_loopback(re.sub(r":\d+$", "", host).strip("[]"))
            return None if is_own else (HTTPStatus.FORBIDDEN, "use a loopback address")
        given = headers.get("Authorization", "").removeprefix("Bearer ") or token
        if not hmac.compare_digest(given.encode(errors="replace"), self.token.encode()):
            return HTTPStatus.UNAUTHORIZED, "add ?token= and the token to the address"
        return None


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
