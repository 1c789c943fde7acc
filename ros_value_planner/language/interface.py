"""The interface of a language model, its replies, and helpers that build JSON Schemas."""

import json
import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

    Matrix = NDArray[float32]
    Encode = Callable[[Sequence[str]], Matrix]

NO_MODEL = "none"

# A JSON Schema. It is the only kind of grammar that every server accepts.
Schema = dict[str, Any]


class Precision(StrEnum):
    """The numbers in which a local model computes."""

    AUTO = auto()
    INT8 = auto()
    FLOAT32 = auto()


class ModelError(Exception):
    """The model could not be reached, or gave no answer."""


class InvalidReplyError(ModelError):
    """The model answered, but the answer cannot be used."""

    def __init__(self, cause: str, reply: str, tokens: int) -> None:
        super().__init__(cause)
        self.reply = reply
        self.tokens = tokens


class Ranking(NamedTuple):
    """A score for each option, where higher is better, and the number of tokens used."""

    scores: tuple[float, ...]
    tokens: int


class LabelTask(NamedTuple):
    """A prompt that has the model give one of a few labels to each of many short texts."""

    instructions: str
    labels: tuple[str, ...]
    # Texts with their right labels, which show the model what is meant.
    examples: tuple[tuple[str, str], ...] = ()


def sorting_task(instructions: str, examples: Mapping[str, Sequence[str]]) -> LabelTask:
    """Return the task of sorting texts into groups, given some examples of each group."""
    pairs = [(text, group) for group, texts in examples.items() for text in texts]
    # The examples are mixed, because the model would continue a list that is in order.
    pairs.sort(key=lambda pair: zlib.crc32(pair[0].encode()))
    return LabelTask(instructions, tuple(examples), tuple(pairs))


class LabelScores(NamedTuple):
    """For each text, the log-probability of each label, and the number of tokens used."""

    rows: tuple[tuple[float, ...], ...]
    tokens: int


class Completion(NamedTuple):
    """The raw text that a model wrote. Call `checked` to parse and validate it."""

    text: str
    tokens: int
    is_whole: bool = True

    def checked(self, schema: Schema) -> Any:
        """Return the parsed JSON. Raise InvalidReplyError if it does not match the schema."""
        import jsonschema

        if not self.is_whole:
            raise InvalidReplyError("the reply was cut short", self.text, self.tokens)
        try:
            value = json.loads(self.text, parse_constant=_reject_constant)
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
    """Return whether it has no NUL and no lone surrogate, which a ROS message cannot carry."""
    return not re.search(r"\\u0000|[\ud800-\udfff]", json.dumps(value, ensure_ascii=False))


def _reject_constant(constant: str) -> None:
    """Reject NaN and Infinity, which Python's JSON parser would accept."""
    raise ValueError(constant)


def object_schema(**fields: Schema) -> Schema:
    """Return the schema of an object with exactly these fields, as strict servers require."""
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def enum_schema(options: Sequence[str]) -> Schema:
    """Return the schema of a string that is one of the options."""
    return {"type": "string", "enum": list(dict.fromkeys(options))}


def array_schema(item: Schema, least: int, most: int) -> Schema:
    """Return the schema of an array with `least` to `most` items."""
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def string_schema(characters: int) -> Schema:
    """Return the schema of a string with at most this many characters."""
    return {"type": "string", "maxLength": characters}


class LanguageModel(Protocol):
    """What every model can do, whether it is local or on a server."""

    name: str

    def choose(self, question: str, opening: str, options: Sequence[str]) -> Ranking:
        """Score each option as the rest of an answer that starts with `opening`."""

    def write(self, question: str, schema: Schema, max_tokens: int) -> Completion:
        """Answer the question in JSON that should match the schema."""

    def label(self, task: LabelTask, texts: Sequence[str]) -> LabelScores:
        """Score each of the task's labels for each text."""

    def warm_up(self, seconds: float) -> str:
        """Get ready to answer, which may take this long, and say how the model runs.

        Raise ModelError if that fails.
        """


class HiddenStates(NamedTuple):
    """A model's states at the end of each text, one row a text: in an inner layer and the last."""

    inner: "Matrix"
    final: "Matrix"
    tokens: int


@runtime_checkable
class InspectableModel(LanguageModel, Protocol):
    """A model whose hidden states can be read. A model on a server is not one."""

    def read(self, texts: Sequence[str]) -> HiddenStates:
        """Return the hidden states at the end of each text."""

    def word_vectors(self, words: Sequence[str]) -> "Matrix":
        """Return one row a word. Its product with a `final` state is that word's logit."""
