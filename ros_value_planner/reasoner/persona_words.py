"""Turning a few sentences into weights."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ros_value_planner.errors import InputError, Place, ValuePlannerError
from ros_value_planner.language.port import LanguageModel, ModelError, OpenModel, record
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.language.vectors import unit
from ros_value_planner.world.values.rules import Values

if TYPE_CHECKING:
    from ros_value_planner.language.port import Encode

# What goes unmentioned still counts: the dimensions share this much of the weight evenly.
_UNSPOKEN = 0.35
_DISMISSED = 0.15
_TEMPERATURE = 0.04
_ON_TOPIC = 0.08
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
    if model is None:
        raise InputError(Place("persona"), "a persona in words needs a model; or give 'weights'")
    if load_encoder and isinstance(model, OpenModel):
        ratings = _clause_by_clause(text, values, model, load_encoder(), prompts)
    else:
        ratings = _as_written(text, values, model, prompts)
    return dict(zip(values.dimensions, map(float, ratings / ratings.sum()), strict=True))


def _as_written(text: str, values: Values, model: LanguageModel, prompts: Prompts) -> Any:
    rating = {"type": "integer", "minimum": 0, "maximum": 10}
    schema = record(**dict.fromkeys(values.dimensions, rating))
    listed = "\n".join(f"- {name}: {meaning}" for name, meaning in values.dimensions.items())
    prompt = prompts.fill("persona", description=text, values=listed)
    try:
        reply = model.write(prompt, schema, 32 * len(values.dimensions)).checked(schema)
    except ModelError as error:  # there is no safe guess at someone's values
        raise ValuePlannerError(f"the persona was not turned into weights: {error}") from None
    # People rate even minor things in the middle of the scale, and so do models.
    return np.array([reply[name] for name in values.dimensions]) ** 2 + 1.0


def _clause_by_clause(
    text: str, values: Values, model: LanguageModel, encode: "Encode", prompts: Prompts
) -> Any:
    """The encoder says what each clause is about, and the model whether it is cared about."""

    def stress(clause: str) -> float:
        prompt = prompts.fill("persona_clause", clause=clause)
        matters, does_not = model.choose(prompt, "To them it is", _VERDICTS).scores
        return matters - does_not

    # A small model leans to one verdict, so it is measured between two plain cases.
    caring, indifferent = map(stress, ("This matters to me", "I do not care about this"))
    meanings, count = _meanings(values, encode), len(values.dimensions)
    cared, kept = np.zeros(count), np.ones(count)
    for clause in _parts(_CLAUSE_END, text)[:_MAX_CLAUSES]:
        likeness = encode(_parts(_TOPIC_END, clause) or [clause]) @ meanings.T
        shares = np.exp(likeness[likeness.max(axis=1) > _ON_TOPIC] / _TEMPERATURE)
        topics = np.minimum((shares / shares.sum(axis=1, keepdims=True)).sum(axis=0), 1)
        care = (stress(clause) - indifferent) / max(caring - indifferent, 1e-6)
        if care > 0.5:
            cared += min(care, 1.5) * topics
        else:
            kept *= 1 - (1 - _DISMISSED) * topics
    if not cared.any() and kept.min() == 1:
        cause = f"it says nothing of any value; they are: {', '.join(values.dimensions.values())}"
        raise InputError(Place("persona"), cause)
    return kept * (_UNSPOKEN / count + (1 - _UNSPOKEN) * cared / max(cared.sum(), 1e-9))


def _parts(separator: re.Pattern[str], text: str) -> list[str]:
    return [part.strip(" ,") for part in separator.split(text) if re.search(r"\w", part)]


def _meanings(values: Values, encode: "Encode") -> Any:
    """A vector for each dimension, from its description and from the rules that pay in it."""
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
        vectors = vectors + unit(
            (gains / (gains.sum(axis=1, keepdims=True) + 1e-9)).T @ encode(texts)
        )
    return unit(vectors - vectors.mean(axis=0) * (len(vectors) > 1))
