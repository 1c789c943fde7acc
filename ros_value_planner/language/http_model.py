"""A language model on an OpenAI-compatible server: vLLM, llama.cpp, Ollama or a hosted one."""

import asyncio
import json
import os
import re
from collections.abc import Sequence
from multiprocessing.pool import ThreadPool
from typing import Any

import httpx2

from ros_value_planner.errors import InputError, Place
from ros_value_planner.language.interface import (
    Completion,
    InvalidReplyError,
    ModelError,
    Ranking,
    Schema,
    enum_schema,
    object_schema,
)

KEY_VARIABLE = "VALUE_PLANNER_API_KEY"
_ATTEMPTS = 3
_FIRST_PAUSE_SECONDS = 0.5
_RETRIED_STATUS_CODES = frozenset({408, 429, 500, 502, 503, 504})
_MAX_REPLY_BYTES = 1_000_000
_SHOWN_CHARACTERS = 200
_SHORTEST_SECRET = 6


def server_address(url: str) -> httpx2.URL:
    """Parse a server's URL. Raise InputError if it is invalid, or could contain a key.

    The URL appears in parameters, logs and bags, so it must hold no secret.
    """
    place = Place("model")
    try:
        address = httpx2.URL(url)
    except httpx2.InvalidURL:
        raise InputError(place, "not a valid URL") from None
    if address.userinfo or address.query:
        cause = f"a URL may have no user name, password or query; put the key in {KEY_VARIABLE}"
        raise InputError(place, cause)
    if address.scheme not in ("http", "https") or not address.host:
        raise InputError(place, f"'{url}' should look like http://localhost:8080/v1#MODEL")
    return address


class HttpModel:
    """A client for a model on a server.

    The part of the URL after `#` names the model. Without it, the server's first model is used.
    """

    def __init__(self, url: str, timeout: float) -> None:
        address = server_address(url)
        self.name = url
        path = address.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._base = address.copy_with(path=f"{path}/", fragment=None)
        self._model_name = address.fragment
        self._timeout = timeout
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(
                Place(KEY_VARIABLE), "the key may contain only printable ASCII characters"
            )

    def choose(self, question: str, opening: str, options: Sequence[str]) -> Ranking:
        """Ask the model to write one of the options, because servers cannot score a given text."""
        schema = object_schema(answer=enum_schema(options))
        listed = "\n".join(f"- {option}" for option in dict.fromkeys(options))
        prompt = f"{question}\n\nThe possible answers, to be copied exactly:\n{listed}"
        longest = max(len(option.encode()) for option in options)
        writing = self.write(prompt, schema, longest + 32)
        answer = writing.checked(schema)["answer"]
        return Ranking(tuple(float(option == answer) for option in options), writing.tokens)

    def write(self, question: str, schema: Schema, max_tokens: int) -> Completion:
        """Ask for an answer in JSON. Raise ModelError if the server fails or is too slow."""
        try:
            # Use another thread: this one may already run an event loop, on a simulated clock.
            with ThreadPool(1) as pool:
                return pool.apply(lambda: asyncio.run(self._write(question, schema, max_tokens)))
        except TimeoutError:
            raise ModelError(f"the server did not answer within {self._timeout:g} s") from None

    async def _write(self, question: str, schema: Schema, max_tokens: int) -> Completion:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        # Some servers ignore the schema, so the prompt describes it too.
        prompt = (
            f"{question}\n\nReply with one JSON object and nothing else, like {_outline(schema)}"
        )
        async with (
            asyncio.timeout(self._timeout),
            httpx2.AsyncClient(base_url=self._base, headers=headers, timeout=None) as client,
        ):
            self._model_name = self._model_name or await self._first_model(client)
            request = {
                "model": self._model_name,
                "messages": [{"role": "user", "content": prompt}],
                "temperature": 0,
                "max_tokens": max_tokens,
                "response_format": {
                    "type": "json_schema",
                    "json_schema": {"name": "answer", "strict": True, "schema": schema},
                },
            }
            body = await self._send(client, "POST", "chat/completions", request)
        return self._parse_completion(body)

    def _parse_completion(self, body: str) -> Completion:
        try:
            reply = json.loads(body)
            choice = reply["choices"][0]
            usage = (reply.get("usage") or {}).get("total_tokens")
            tokens = usage if isinstance(usage, int) and 0 <= usage < 2**31 else 0
            text = _strip_code_fence(choice["message"]["content"] or "")
            # A placeholder key such as "x" is not a secret, and occurs in many good answers.
            if len(self._key) >= _SHORTEST_SECRET:
                text = self._without_key(text)
            return Completion(text, tokens, is_whole=choice.get("finish_reason") != "length")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            cause = "the reply is not a chat completion"
            raise InvalidReplyError(cause, self._without_key(body), 0) from None

    async def _first_model(self, client: httpx2.AsyncClient) -> str:
        body = await self._send(client, "GET", "models", None)
        try:
            return str(json.loads(body)["data"][0]["id"])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise ModelError("the server lists no model; name one after '#' in the URL") from None

    async def _send(self, client: httpx2.AsyncClient, method: str, path: str, request: Any) -> str:
        """Send a request and return the reply's body. Temporary errors are retried."""
        for attempt in range(_ATTEMPTS):
            await asyncio.sleep(_FIRST_PAUSE_SECONDS * attempt)
            try:
                async with client.stream(method, path, json=request) as response:
                    body = await _read_limited_text(response)
            except httpx2.HTTPError as error:
                detail = self._without_key(str(error)) or type(error).__name__
                cause = f"the server cannot be reached: {detail}"
                continue
            if response.is_success:
                return body
            cause = f"the server answered {response.status_code}"
            # Do not show this body: it may quote part of the key, which we could not remove.
            if response.status_code in (401, 403):
                raise ModelError(f"{cause}; check {KEY_VARIABLE}")
            cause += f": {' '.join(self._without_key(body).split())[:_SHOWN_CHARACTERS]}"
            if response.status_code not in _RETRIED_STATUS_CODES:
                raise ModelError(cause)
        raise ModelError(f"{cause} ({_ATTEMPTS} attempts)")

    def _without_key(self, text: str) -> str:
        """Replace the API key in `text`, also where JSON has escaped its characters."""
        forms = (rf"\\{{0,3}}(?:{re.escape(c)}|(?i:u{ord(c):04x}))" for c in self._key)
        return re.sub("".join(forms), "[key]", text) if self._key else text


async def _read_limited_text(response: httpx2.Response) -> str:
    content = bytearray()
    async for chunk in response.aiter_bytes():
        content += chunk
        if len(content) > _MAX_REPLY_BYTES:
            raise ModelError(f"the reply is larger than the limit of {_MAX_REPLY_BYTES:,} bytes")
    return content.decode(errors="replace")


def _strip_code_fence(text: str) -> str:
    """Remove a Markdown code fence, which a server that ignores the schema may put around JSON."""
    fenced = re.fullmatch(r"\s*```(?:json)?(.*)```\s*", text, re.DOTALL)
    return fenced[1] if fenced else text


def _outline(schema: Schema) -> str:
    """Return a short example of the schema's shape, for the prompt."""
    match schema["type"]:
        case "object":
            fields = (
                f'"{name}": {_outline(inner)}' for name, inner in schema["properties"].items()
            )
            return f"{{{', '.join(fields)}}}"
        case "array":
            return f"[{_outline(schema['items'])}, ...]"
        case "string":
            return '"..."'
    return f"<{schema['type']}>"
