"""Loading a model by its name, folder or URL. Heavy libraries are imported only if needed."""

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

from ros_value_planner.language.interface import NO_MODEL, LanguageModel

if TYPE_CHECKING:
    from ros_value_planner.language.interface import Encode


def is_no_model(name: str) -> bool:
    """Return whether the name says that no model is to be used."""
    return name.lower() == NO_MODEL


def is_url(name: str) -> bool:
    """Return whether the name is the URL of a server."""
    return "://" in name


def load_model(name: str, timeout: float) -> LanguageModel | None:
    """Return the local or served model with this name, or None for the name "none"."""
    if is_no_model(name):
        return None
    if is_url(name):
        from ros_value_planner.language.http_model import HttpModel

        return HttpModel(name, timeout)
    from ros_value_planner.language.local_model import LocalModel

    return LocalModel(name, timeout)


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
