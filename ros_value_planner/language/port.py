"""What the reasoner needs from a language model."""

import json
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

    Matrix = NDArray[float32]
    Encode = Callable[[Sequence[str]], Matrix]

NO_MODEL = "none"

# A JSON Schema, which is the one kind of grammar that every server takes.
Schema = dict[str, Any]


class ModelError(Exception):
    """The model could not be reached, or gave no answer."""


class InvalidReplyError(ModelError):
    def __init__(self, cause: str, reply: str, tokens: int) -> None:
        super().__init__(cause)
        self.reply = reply
        self.tokens = tokens


class Ranking(NamedTuple):
    scores: tuple[float, ...]
    tokens: int


class Writing(NamedTuple):
    """As the model gave it. Only `checked` makes it fit to use."""

    text: str
    tokens: int
    is_whole: bool = True

    def checked(self, schema: Schema) -> Any:
        import jsonschema

        if not self.is_whole:
            raise InvalidReplyError("the reply was cut short", self.text, self.tokens)
        try:
            value = json.loads(self.text, parse_constant=_refuse)
            jsonschema.Draft202012Validator(schema).validate(value)
        except (ValueError, RecursionError):
            raise InvalidReplyError("the reply is not JSON", self.text, self.tokens) from None
        except jsonschema.ValidationError as error:
            cause = f"the reply is off the schema: {error.json_path} fails '{error.validator}'"
            raise InvalidReplyError(cause, self.text, self.tokens) from None
        if not _is_text(value):
            raise InvalidReplyError("the reply has a broken character", self.text, self.tokens)
        return value


def _is_text(value: Any) -> bool:
    """JSON's escapes can spell NUL and half a surrogate pair, which no message can carry."""
    return not re.search(r"\\u0000|[\ud800-\udfff]", json.dumps(value, ensure_ascii=False))


def _refuse(constant: str) -> None:
    raise ValueError(constant)


def record(**fields: Schema) -> Schema:
    """An object with just these fields, as strict servers demand."""
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def one_of(options: Sequence[str]) -> Schema:
    return {"type": "string", "enum": list(dict.fromkeys(options))}


def list_of(item: Schema, least: int, most: int) -> Schema:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def sentence(characters: int) -> Schema:
    return {"type": "string", "maxLength": characters}


class LanguageModel(Protocol):
    name: str

    def choose(self, question: str, opening: str, options: Sequence[str]) -> Ranking:
        """Score each option as the rest of an answer that starts with `opening`."""

    def write(self, question: str, schema: Schema, max_tokens: int) -> Writing:
        """Answer in JSON."""


class Reading(NamedTuple):
    """A row for each text: the model's inner state at its end, and its last layer's there."""

    inner: "Matrix"
    final: "Matrix"
    tokens: int


@runtime_checkable
class OpenModel(LanguageModel, Protocol):
    """One whose inside can be read, as a server's cannot."""

    def read(self, texts: Sequence[str]) -> Reading: ...

    def word_vectors(self, words: Sequence[str]) -> "Matrix":
        """A row for each word. Times a `final` state, it gives the logit of that word as next."""
