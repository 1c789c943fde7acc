"""Scoring places for a thing, from a household's examples and from what the models know.

A prior over places is corrected by ridge regression on the examples. docs/unfamiliar.md gives the
method, and the data that the constants were chosen on.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ros_value_planner.language.interface import InspectableModel, LanguageModel
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.language.vectors import centred, ridge, unit
from ros_value_planner.reasoner.appraisal.groups import Sorter
from ros_value_planner.world.homes.placement_examples import Examples, places_in

if TYPE_CHECKING:
    from ros_value_planner.language.interface import Encode, Matrix

# A place's logit is a weighted sum of five terms: how many examples go there, how usual the place
# is for the thing's group, the model's guess at the next word, how similar the two names are, and
# the examples that are similar to the thing.
_POPULARITY_WEIGHT = 1.4
_USUAL_WEIGHT = 0.3
_NEXT_WORD_WEIGHT = 0.3
_SIMILARITY_WEIGHT = 3.0
_EXAMPLES_WEIGHT = 8.0
# This share of a place's popularity comes from the places of its sort, such as all the shelves.
_SHARED_POPULARITY = 0.6
# A few examples state a rule, but many are a noisy sample. So the ridge grows with their number.
_RIDGE = 0.5
_RIDGE_PER_EXAMPLE = 0.02
# Things of one group count as similar, with this weight beside the embeddings and hidden states.
_GROUP_FEATURE_WEIGHT = 0.7
# The usual places matter less to a household that gives examples, so they are spread more widely.
_TEMPERATURE_ALONE = 0.04
_TEMPERATURE_WITH_EXAMPLES = 0.1
# This share of things is kept in a place that is not usual for their group.
_UNUSUAL_SHARE = 0.1


class Placer:
    """Scores places for things, with a sentence encoder and the hidden states of a local model."""

    def __init__(
        self,
        load_encoder: "Callable[[], Encode] | None",
        model: LanguageModel | None,
        prompts: Prompts,
        sorter: Sorter,
    ) -> None:
        self.sorter = sorter
        self._load_encoder = load_encoder
        self._prompts = prompts
        # Only a local model shows its hidden states. A model on a server can only be asked.
        self.model = model if isinstance(model, InspectableModel) else None
        self.is_served = model is not None and self.model is None
        # Vectors are measured against these things, because a household may give few examples.
        self._ordinary = prompts.lines("ordinary_things")
        # For each thing, the model's inner states at every cue, and its final state at the last.
        self._readings: dict[str, tuple[Matrix, Matrix]] = {}

    @property
    def has_encoder(self) -> bool:
        return self._load_encoder is not None

    @cached_property
    def _encode(self) -> "Encode":
        assert self._load_encoder is not None
        return self._load_encoder()

    def cues(self, thing: str) -> list[str]:
        """Return the sentences that the model reads about a thing."""
        return self._prompts.lines("placement_cues", thing=thing)

    def unread(self, things: Sequence[str]) -> list[str]:
        """Return what the model has yet to read before it can score these things."""
        if self.model is None:
            return []
        needed = dict.fromkeys([*self._ordinary, *things])
        return [thing for thing in needed if thing not in self._readings]

    def read(self, things: Sequence[str]) -> int:
        """Have the model read about each thing, and return the number of tokens used."""
        assert self.model is not None
        inner, final, tokens = self.model.read([cue for t in things for cue in self.cues(t)])
        inner = inner.reshape(len(things), -1, inner.shape[1])
        final = final.reshape(len(things), -1, final.shape[1])
        for index, thing in enumerate(things):
            self._readings[thing] = inner[index], final[index, -1]
        return tokens

    def usual_scores(self, things: Sequence[str], places: Sequence[str], is_sorted: bool) -> Any:
        """Return a row of logits for each thing, from its group alone."""
        groups = self.sorter.groups_of(things, by_model=is_sorted)
        return np.log(groups @ self.sorter.places_of(places, _TEMPERATURE_ALONE) + 1e-9)

    def scores(
        self,
        things: Sequence[str],
        places: Sequence[str],
        examples: Examples,
        has_read: bool,
        is_sorted: bool,
    ) -> "Matrix":
        """Return a row of logits for each thing, with a column for each place.

        The last two arguments say whether the model has read, and sorted, the things and examples.
        """
        every_place = list(dict.fromkeys([*places, *places_in(examples)]))
        names = [*examples, *things]
        example_count = len(examples)
        truth = np.array([[p in ps for p in every_place] for ps in examples.values()], dtype=float)
        truth = truth.reshape(example_count, len(every_place))
        truth /= truth.sum(axis=1, keepdims=True)
        logits = np.tile(_popularity(every_place, truth.sum(axis=0)), (len(names), 1))
        features = []
        if self.has_encoder:
            centre = self._encode([*self._ordinary, *examples]).mean(axis=0)
            features.append(self._encode(names))
            place_vectors = self._encode(every_place)
            thing_vectors = unit(features[0] - centre)
            logits += _SIMILARITY_WEIGHT * thing_vectors @ unit(centred(place_vectors)).T
        if has_read and self.model:
            inner, final = self._stack_readings(names)
            usual, _ = self._stack_readings(self._ordinary)
            standard = unit((inner - usual.mean(axis=0)) / (usual.std(axis=0) + 1e-6))
            features.append(standard.reshape(len(names), -1) / math.sqrt(standard.shape[1]))
            expected = self._stack_readings([*self._ordinary, *examples])[1].mean(axis=0)
            words = self.model.word_vectors([place.split()[0] for place in every_place])
            logits += _NEXT_WORD_WEIGHT * (final - expected) @ words.T
        if is_sorted or self.has_encoder:
            groups = self.sorter.groups_of(names, by_model=is_sorted)
            usual_places = groups @ self.sorter.places_of(every_place, _TEMPERATURE_WITH_EXAMPLES)
            logits += _USUAL_WEIGHT * np.log(usual_places + _UNUSUAL_SHARE / len(every_place))
            features.append(_GROUP_FEATURE_WEIGHT * np.sqrt(groups))
        if example_count and features:
            joint = unit(np.hstack(features))
            chances = np.exp(
                logits[:example_count] - logits[:example_count].max(axis=1, keepdims=True)
            )
            residual = truth - chances / chances.sum(axis=1, keepdims=True)
            strength = _RIDGE + example_count * _RIDGE_PER_EXAMPLE
            logits += _EXAMPLES_WEIGHT * ridge(joint[:example_count], residual, joint, strength)
        return logits[example_count:, : len(places)].astype(np.float32)

    def _stack_readings(self, things: Sequence[str]) -> tuple["Matrix", "Matrix"]:
        inner, final = zip(*(self._readings[thing] for thing in things), strict=True)
        return np.stack(inner), np.stack(final)


def _popularity(places: Sequence[str], counts: Any) -> Any:
    """Return a logit for each place, from the number of examples that go there."""
    sorts = np.array([place.split()[-1] for place in places])
    shared = np.array([counts[sorts == sort].mean() for sort in sorts])
    return _POPULARITY_WEIGHT * np.log(
        (1 - _SHARED_POPULARITY) * counts + _SHARED_POPULARITY * shared + 0.1
    )
