"""Loading a model by its name, folder or URL. Heavy libraries are imported only if needed."""

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

from ros_value_planner.language.port import NO_MODEL, LanguageModel

if TYPE_CHECKING:
    from ros_value_planner.language.port import Encode


def is_absent(name: str) -> bool:
    return name.lower() == NO_MODEL


def is_served(name: str) -> bool:
    return "://" in name


def load_model(name: str, timeout: float) -> LanguageModel | None:
    if is_absent(name):
        return None
    if is_served(name):
        from ros_value_planner.language.http_model import HttpModel

        return HttpModel(name, timeout)
    from ros_value_planner.language.local_model import LocalModel

    return LocalModel(name, timeout)


def sentence_encoder(name: str) -> "Callable[[], Encode]":
    """Its files are fetched now. It takes memory only once the result has been called."""
    from ros_value_planner.language.hub import model_folder

    model_folder(name)
    return partial(_encoding, name)


@cache
def _encoding(name: str) -> "Encode":
    from ros_value_planner.language.sentences import SentenceEncoder

    encoder = SentenceEncoder(name)
    return lambda texts: encoder.encode(texts).numpy()
