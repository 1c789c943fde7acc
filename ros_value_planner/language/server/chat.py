"""Getting one whole answer from a chat server, and learning what that server needs."""

import json
import re
from dataclasses import replace

from ros_value_planner.language.interface import InvalidReplyError, ModelError, Schema
from ros_value_planner.language.server import truncation
from ros_value_planner.language.server.connection import BadRequestError, ServerConnection, Session
from ros_value_planner.language.server.dialect import Dialect, is_about_one_schema
from ros_value_planner.language.server.reply import ChatReply, parse_reply

_THINKING_TOKENS = 4096
_MIN_THINKING_TOKENS = 256
_PROBE_TOKENS = 16
# OpenAI reports it as an error if the model has used all of its tokens for thinking.
_OUT_OF_TOKENS = re.compile(r"could not finish the message", re.IGNORECASE)
_CONTEXT_TOO_SMALL = re.compile(r"context.(length|size|window)|maximum model length", re.IGNORECASE)
_LIMIT_TOO_LARGE = re.compile(r"tokens\W* (is too large|must be less)", re.IGNORECASE)


class ServerChat:
    """One model on a server, and what earlier replies have shown about it."""

    def __init__(self, connection: ServerConnection, model_name: str) -> None:
        """If `model_name` is empty, the server's first model is used."""
        self._connection = connection
        self._model_name = model_name
        self._dialect = Dialect()
        self._thinks = False
        # The size of the largest prompt that a probe has shown to fit.
        self._probed_size = 0

    async def ask(
        self, session: Session, prompt: str, schema: Schema, max_tokens: int
    ) -> ChatReply:
        """Return the reply, with the tokens of all requests that it took.

        `max_tokens` is for the answer alone. A model that thinks gets more.
        """
        has_room = self._thinks
        reply = await self.ask_once(session, prompt, schema, max_tokens)
        tokens = reply.total_tokens + await self._check_truncation(session, prompt, schema, reply)
        if reply.shows_thinking and not reply.is_whole and not has_room:
            reply = await self.ask_once(session, prompt, schema, max_tokens)
            tokens += reply.total_tokens
        return reply._replace(total_tokens=tokens)

    async def ask_once(
        self, session: Session, prompt: str, schema: Schema, max_tokens: int
    ) -> ChatReply:
        """Return the first reply that the server gives, even if it is cut short."""
        thinking_tokens = _THINKING_TOKENS if self._thinks else 0
        reply = await self._complete(session, prompt, schema, max_tokens, thinking_tokens)
        if reply.shows_thinking:
            self._thinks = True
        return reply

    async def _check_truncation(
        self, session: Session, prompt: str, schema: Schema, reply: ChatReply
    ) -> int:
        """Raise ModelError if the server dropped part of the prompt. Return the tokens used."""
        size = truncation.min_tokens(prompt)
        is_too_low = size > self._probed_size and truncation.is_too_low(prompt, reply.prompt_tokens)
        if not (is_too_low or truncation.is_like_a_context_length(reply.prompt_tokens)):
            return 0
        probe = await self._complete(
            session, truncation.probe_for(prompt), schema, _PROBE_TOKENS, thinking_tokens=0
        )
        if truncation.is_truncated(prompt, reply.prompt_tokens, probe.prompt_tokens):
            raise ModelError(
                f"the server read only {probe.prompt_tokens:,} tokens of a longer prompt; "
                f"{truncation.HOW_TO_RAISE_THE_CONTEXT}"
            )
        self._probed_size = max(self._probed_size, size)
        return probe.total_tokens

    async def _complete(
        self, session: Session, prompt: str, schema: Schema, max_tokens: int, thinking_tokens: int
    ) -> ChatReply:
        """Send the prompt, and change the request until the server accepts it."""
        self._model_name = self._model_name or await self._first_model(session)
        # A lone surrogate cannot be sent as UTF-8.
        messages = [{"role": "user", "content": prompt.encode(errors="replace").decode()}]
        dialect = self._dialect
        keeps_format = False
        while True:
            fields = dialect.request_fields(schema, max_tokens + thinking_tokens)
            request = {"model": self._model_name, "messages": messages, **fields}
            try:
                body = await self._connection.send(session, "POST", "chat/completions", request)
            except BadRequestError as error:
                if _OUT_OF_TOKENS.search(error.body):
                    reply = ChatReply(is_whole=False, shows_thinking=True)
                    break
                if _CONTEXT_TOO_SMALL.search(error.body) or _LIMIT_TOO_LARGE.search(error.body):
                    thinking_tokens = _fewer_thinking_tokens(thinking_tokens, error)
                    continue
                changed = dialect.after_error(error.body)
                if changed is None:
                    raise
                dialect = changed
                keeps_format = keeps_format or is_about_one_schema(error.body)
            else:
                reply = self._parse(body)
                break
        # Only a dialect that has worked is kept, so an error with another cause changes nothing.
        if keeps_format:
            dialect = replace(dialect, response_format=self._dialect.response_format)
        self._dialect = dialect
        return reply

    def _parse(self, body: str) -> ChatReply:
        reply = parse_reply(body)
        if reply is None:
            cause = "the reply is not a chat completion"
            raise InvalidReplyError(cause, self._connection.without_key(body), 0)
        return reply._replace(
            text=self._connection.without_secret(reply.text),
            refusal=self._connection.without_secret(reply.refusal),
        )

    async def _first_model(self, session: Session) -> str:
        body = await self._connection.send(session, "GET", "models")
        try:
            return str(json.loads(body)["data"][0]["id"])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise ModelError("the server lists no model; name one after '#' in the URL") from None


def _fewer_thinking_tokens(tokens: int, error: BadRequestError) -> int:
    """Halve the tokens for thinking after a request was too large. Raise ModelError at the end."""
    if tokens > _MIN_THINKING_TOKENS:
        return tokens // 2
    if _CONTEXT_TOO_SMALL.search(error.body):
        raise ModelError(f"{error}; {truncation.HOW_TO_RAISE_THE_CONTEXT}") from None
    raise error
