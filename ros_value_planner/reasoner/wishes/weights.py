"""Turning a persona that is described in a few sentences into weights."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ros_value_planner.errors import InputError, Place, ValuePlannerError
from ros_value_planner.language.interface import (
    InspectableModel,
    LanguageModel,
    ModelError,
    object_schema,
)
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.language.vectors import unit
from ros_value_planner.world.values.rules import Values

if TYPE_CHECKING:
    from ros_value_planner.language.interface import Encode

# What is not mentioned still counts: the dimensions share this much of the weight evenly.
_EVEN_SHARE = 0.35
# A dimension that the persona does not care about keeps this share of its weight.
_DISMISSED = 0.15
# The temperature of the softmax that divides a topic among the dimensions.
_TEMPERATURE = 0.04
# A topic is ignored unless it is at least this similar to some dimension.
_MIN_SIMILARITY = 0.08
_MAX_CLAUSES = 30
# A comma ends a clause, and not an entry of a list, if a denial or four words follow it.
_CLAUSE_END = re.compile(
    r"[.;!?\n]+|\b(?:but|though|although|while)\b|\band(?= (?:i|you|we|not)\b)"
    r"|,(?=[^,.;]*(?:\b(?:not|no|never)\b|n['\u2019]t))|,(?=(?: (?!and |or )[^\s,.;]+){4})",
    re.IGNORECASE,
)
_TOPIC_END = re.compile(r",|\b(?:and|or|nor)\b", re.I)
_VERDICTS = ("very important", "not important")


def weights_from_words(
    text: str,
    values: Values,
    model: LanguageModel | None,
    load_encoder: "Callable[[], Encode] | None",
    prompts: Prompts,
) -> dict[str, float]:
    """Return a weight for each dimension. The weights add up to 1.

    Raise InputError if there is no model or the text mentions no value, and ValuePlannerError if
    the model gives no usable answer.
    """
    if model is None:
        raise InputError(Place("persona"), "a persona in words needs a model; or give 'weights'")
    if load_encoder and isinstance(model, InspectableModel):
        ratings = _rate_by_clause(text, values, model, load_encoder(), prompts)
    else:
        ratings = _rate_in_one_prompt(text, values, model, prompts)
    return dict(zip(values.dimensions, map(float, ratings / ratings.sum()), strict=True))


def _rate_in_one_prompt(text: str, values: Values, model: LanguageModel, prompts: Prompts) -> Any:
    """Have the model write a rating for each dimension. This needs a capable model."""
    rating = {"type": "integer", "minimum": 0, "maximum": 10}
    schema = object_schema(**dict.fromkeys(values.dimensions, rating))
    listed = "\n".join(f"- {name}: {meaning}" for name, meaning in values.dimensions.items())
    prompt = prompts.fill("persona", description=text, values=listed)
    try:
        reply = model.write(prompt, schema, 32 * len(values.dimensions)).checked(schema)
    except ModelError as error:  # there is no safe guess at someone's values
        raise ValuePlannerError(f"the persona was not turned into weights: {error}") from None
    # People rate even minor things in the middle of the scale, and so do models.
    return np.array([reply[name] for name in values.dimensions]) ** 2 + 1.0


def _rate_by_clause(
    text: str, values: Values, model: LanguageModel, encode: "Encode", prompts: Prompts
) -> Any:
    """Rate the dimensions with a small model, one clause at a time.

    The encoder finds what a clause is about, and the model says whether the persona cares about it.
    """

    def importance(clause: str) -> float:
        prompt = prompts.fill("persona_clause", clause=clause)
        matters, does_not = model.choose(prompt, "To them it is", _VERDICTS).scores
        return matters - does_not

    # A small model favours one verdict, so its answers are measured between two clear cases.
    caring = importance("This matters to me")
    indifferent = importance("I do not care about this")
    dimension_vectors = _dimension_vectors(values, encode)
    count = len(values.dimensions)
    cared = np.zeros(count)
    kept = np.ones(count)
    for clause in _split(_CLAUSE_END, text)[:_MAX_CLAUSES]:
        similarity = encode(_split(_TOPIC_END, clause) or [clause]) @ dimension_vectors.T
        shares = np.exp(similarity[similarity.max(axis=1) > _MIN_SIMILARITY] / _TEMPERATURE)
        topics = np.minimum((shares / shares.sum(axis=1, keepdims=True)).sum(axis=0), 1)
        care = (importance(clause) - indifferent) / max(caring - indifferent, 1e-6)
        if care > 0.5:
            cared += min(care, 1.5) * topics
        else:
            kept *= 1 - (1 - _DISMISSED) * topics
    if not cared.any() and kept.min() == 1:
        cause = f"it says nothing of any value; they are: {', '.join(values.dimensions.values())}"
        raise InputError(Place("persona"), cause)
    return kept * (_EVEN_SHARE / count + (1 - _EVEN_SHARE) * cared / max(cared.sum(), 1e-9))


def _split(separator: re.Pattern[str], text: str) -> list[str]:
    return [part.strip(" ,") for part in separator.split(text) if re.search(r"\w", part)]


def _dimension_vectors(values: Values, encode: "Encode") -> Any:
    """Return a vector for each dimension, from its description and the rules that pay in it."""
    rules = list(values.rules.values())
    vectors = encode(
        [f"{name}: {text}".replace("_", " ") for name, text in values.dimensions.items()]
    )
    if rules:
        said = (f"{rule.name}: {rule.do}, because {rule.because}" for rule in rules)
        texts = [re.sub(r"\?\w+", "it", text).replace("_", " ") for text in said]
        gains = np.array(
            [[max(r.gains.get(name, 0), 0) for name in values.dimensions] for r in rules]
        )
        shares = gains / (gains.sum(axis=1, keepdims=True) + 1e-9)
        vectors = vectors + unit(shares.T @ encode(texts))
    if len(vectors) > 1:
        vectors = vectors - vectors.mean(axis=0)
    return unit(vectors)
