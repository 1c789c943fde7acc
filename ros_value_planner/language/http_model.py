"""A language model on an OpenAI-compatible server: vLLM, llama.cpp, Ollama or a hosted one."""

from collections.abc import Sequence

import httpx2

from ros_value_planner.errors import InputError, Place
from ros_value_planner.language.interface import (
    Completion,
    InvalidReplyError,
    LabelScores,
    LabelTask,
    Ranking,
    Schema,
    enum_schema,
    object_schema,
)
from ros_value_planner.language.server.chat import ServerChat
from ros_value_planner.language.server.connection import KEY_VARIABLE, ServerConnection
from ros_value_planner.language.server.prompts import label_question, with_reply_format

# A server gives no probabilities, so every label that the model did not write gets this score.
_OTHER_LABEL_SCORE = -4.0
# This many short texts and their labels fit into a small context and one deadline.
_TEXTS_PER_REQUEST = 16
# The tokens that a reply may need besides its values: in all, and for each field.
_SPARE_TOKENS = 32
_TOKENS_PER_FIELD = 10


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
        self._connection = ServerConnection(address.copy_with(path=f"{path}/", fragment=None))
        self._chat = ServerChat(self._connection, address.fragment)
        self._timeout = timeout

    def warm_up(self, seconds: float) -> str:
        """Make the server load its model, and wait up to `seconds`. Raise ModelError if it fails.

        Ollama stops loading when its client leaves, so questions with a short deadline may never
        get a large model loaded. Other threads may ask questions during this call.
        """
        schema = object_schema(answer=enum_schema(["yes", "no"]))
        prompt = with_reply_format("Are you ready?", schema)
        self._connection.run(
            lambda session: self._chat.ask_once(session, prompt, schema, _SPARE_TOKENS),
            seconds,
            waits_for_loading=True,
        )
        return "on a server"

    def choose(self, question: str, opening: str, options: Sequence[str]) -> Ranking:
        """Ask the model to write one of the options, because servers cannot score a given text."""
        schema = object_schema(answer=enum_schema(options))
        writing = self.write(question, schema, _max_tokens(options) + _SPARE_TOKENS)
        answer = writing.checked(schema)["answer"]
        return Ranking(tuple(float(option == answer) for option in options), writing.tokens)

    def label(self, task: LabelTask, texts: Sequence[str]) -> LabelScores:
        """Ask for a label for each text. The label that the model writes scores 0.

        A request holds several texts, and each request has its own deadline.
        """
        rows: list[tuple[float, ...]] = []
        tokens = 0
        for start in range(0, len(texts), _TEXTS_PER_REQUEST):
            try:
                scores = self._label_together(task, texts[start : start + _TEXTS_PER_REQUEST])
            except InvalidReplyError as error:
                error.tokens += tokens
                raise
            rows += scores.rows
            tokens += scores.tokens
        return LabelScores(tuple(rows), tokens)

    def write(self, question: str, schema: Schema, max_tokens: int) -> Completion:
        """Ask for an answer in JSON. Raise ModelError if the server fails or is too slow."""
        prompt = with_reply_format(question, schema)
        reply = self._connection.run(
            lambda session: self._chat.ask(session, prompt, schema, max_tokens), self._timeout
        )
        if reply.refusal:
            cause = "the model refused to answer"
            raise InvalidReplyError(cause, reply.refusal, reply.total_tokens)
        return Completion(reply.text, reply.total_tokens, reply.is_whole)

    def _label_together(self, task: LabelTask, texts: Sequence[str]) -> LabelScores:
        """Ask for a label for each text, in one request."""
        # With keys, a model that skips a text cannot shift the labels of the texts after it.
        numbered = {str(number): text for number, text in enumerate(texts, 1)}
        schema = object_schema(**dict.fromkeys(numbered, enum_schema(task.labels)))
        max_tokens = len(texts) * (_max_tokens(task.labels) + _TOKENS_PER_FIELD) + _SPARE_TOKENS
        writing = self.write(label_question(task, numbered), schema, max_tokens)
        written = writing.checked(schema)
        rows = tuple(
            tuple(0.0 if label == written[key] else _OTHER_LABEL_SCORE for label in task.labels)
            for key in numbered
        )
        return LabelScores(rows, writing.tokens)


def _max_tokens(options: Sequence[str]) -> int:
    """Return the most tokens that one of the options can take, which is one for each byte."""
    return max(len(option.encode()) for option in options)
