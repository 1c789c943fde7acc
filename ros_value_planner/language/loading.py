"""Loading a model by its name, folder or URL. Heavy libraries are imported only if needed."""

import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from ros_value_planner.language.interface import (
    NO_MODEL,
    Completion,
    HiddenStates,
    LabelScores,
    LabelTask,
    LanguageModel,
    Precision,
    Ranking,
    Schema,
)

if TYPE_CHECKING:
    from ros_value_planner.language.interface import Encode, Matrix
    from ros_value_planner.language.local_model import LocalModel


def is_no_model(name: str) -> bool:
    """Return whether the name says that no model is to be used."""
    return name.lower() == NO_MODEL


def is_url(name: str) -> bool:
    """Return whether the name is the URL of a server."""
    return "://" in name


def load_model(
    name: str, timeout: float, precision: Precision = Precision.AUTO, *, defer: bool = False
) -> LanguageModel | None:
    """Return the local or served model with this name, or None for the name "none".

    With `defer`, a local model's files are found now, and loaded when it is first used.
    """
    if is_no_model(name):
        return None
    if is_url(name):
        from ros_value_planner.language.http_model import HttpModel

        return HttpModel(name, timeout)
    model = DeferredModel(name, timeout, precision)
    return model if defer else model.loaded()


class DeferredModel:
    """A local model that is loaded by its first use, so that a node can start without it."""

    def __init__(self, name: str, timeout: float, precision: Precision) -> None:
        from ros_value_planner.language.hub import check_weights

        check_weights(name)
        self.name = name
        self._timeout = timeout
        self._precision = precision
        self._model: LocalModel | None = None
        self._loading = threading.Lock()

    def loaded(self) -> "LocalModel":
        with self._loading:
            if self._model is None:
                from ros_value_planner.language.local_model import LocalModel

                self._model = LocalModel(self.name, self._timeout, self._precision)
            return self._model

    def warm_up(self, seconds: float) -> str:
        return self.loaded().warm_up(seconds)

    def choose(self, question: str, opening: str, options: Sequence[str]) -> Ranking:
        return self.loaded().choose(question, opening, options)

    def write(self, question: str, schema: Schema, max_tokens: int) -> Completion:
        return self.loaded().write(question, schema, max_tokens)

    def label(self, task: LabelTask, texts: Sequence[str]) -> LabelScores:
        return self.loaded().label(task, texts)

    def read(self, texts: Sequence[str]) -> HiddenStates:
        return self.loaded().read(texts)

    def word_vectors(self, words: Sequence[str]) -> "Matrix":
        return self.loaded().word_vectors(words)


def sentence_encoder(name: str) -> "Callable[[], Encode]":
    """Fetch an encoder's files now, and return a function that loads it into memory when called."""
    from ros_value_planner.language.hub import model_folder

    model_folder(name)
    return partial(_load_encoder, name)


@cache
def _load_encoder(name: str) -> "Encode":
    from ros_value_planner.language.sentence_encoder import SentenceEncoder

    encoder = SentenceEncoder(name)
    return lambda texts: encoder.encode(texts).numpy()
