"""Where a thing belongs, from a household's examples and from what the models know of it.

A prior over places is corrected by ridge regression on the examples. docs/unfamiliar.md gives the
method, and the data that the constants were chosen on.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ros_value_planner.language.port import LanguageModel, OpenModel
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.language.vectors import centred, ridge, unit
from ros_value_planner.world.homes.household import Examples, places_in

if TYPE_CHECKING:
    from ros_value_planner.language.port import Encode, Matrix

# The weights, in the logit of a place, of: how many examples go there, the model's guess at the
# next word, how alike the two names are, and the examples that are like the thing.
_POPULARITY, _NEXT_WORD, _LIKENESS, _EXAMPLES = 1.2, 0.3, 3.0, 8.0
# How much a place's popularity is that of the others of its sort, such as all the shelves.
_SHARED = 0.6
# A few examples state a rule, and many are a sample with noise in it.
_RIDGE, _MORE_RIDGE = 0.5, 0.01


class Placer:
    def __init__(
        self,
        load_encoder: "Callable[[], Encode] | None",
        model: LanguageModel | None,
        prompts: Prompts,
    ) -> None:
        self._load_encoder = load_encoder
        self._prompts = prompts
        self.model = model if isinstance(model, OpenModel) else None
        self.is_served = model is not None and self.model is None
        # What the model's states are measured against, since a household may give few examples.
        self._ordinary = prompts.lines("ordinary_things")
        self._readings: dict[str, tuple[Matrix, Matrix]] = {}

    @property
    def has_encoder(self) -> bool:
        return self._load_encoder is not None

    @cached_property
    def _encode(self) -> "Encode":
        assert self._load_encoder is not None
        return self._load_encoder()

    def cues(self, thing: str) -> list[str]:
        return self._prompts.lines("placement_cues", thing=thing)

    def unread(self, things: Sequence[str]) -> list[str]:
        needed = dict.fromkeys([*self._ordinary, *things] if self.model else ())
        return [thing for thing in needed if thing not in self._readings]

    def read(self, things: Sequence[str]) -> int:
        """Have the model read about each thing once. Returns the tokens used."""
        assert self.model is not None
        inner, final, tokens = self.model.read([cue for t in things for cue in self.cues(t)])
        inner, final = (m.reshape(len(things), -1, m.shape[1]) for m in (inner, final))
        self._readings.update(zip(things, zip(inner, final[:, -1], strict=True), strict=True))
        return tokens

    def scores(
        self, things: Sequence[str], places: Sequence[str], examples: Examples, with_model: bool
    ) -> "Matrix":
        """A row of logits for each thing. With the model, it must have read things and examples."""
        every_place = list(dict.fromkeys([*places, *places_in(examples)]))
        names, shown = [*examples, *things], len(examples)
        truth = np.array([[p in ps for p in every_place] for ps in examples.values()], dtype=float)
        truth = truth.reshape(shown, len(every_place))
        truth /= truth.sum(axis=1, keepdims=True)
        logits = np.tile(_popularity(every_place, truth.sum(axis=0)), (len(names), 1))
        features = []
        if self.has_encoder:
            centre = self._encode([*self._ordinary, *examples]).mean(axis=0)
            features.append(self._encode(names))
            place_vectors = self._encode(every_place)
            logits += _LIKENESS * unit(features[0] - centre) @ unit(centred(place_vectors)).T
        if with_model and self.model:
            inner, final = self._stacked(names)
            usual, _ = self._stacked(self._ordinary)
            standard = unit((inner - usual.mean(axis=0)) / (usual.std(axis=0) + 1e-6))
            features.append(standard.reshape(len(names), -1) / math.sqrt(standard.shape[1]))
            expected = self._stacked([*self._ordinary, *examples])[1].mean(axis=0)
            words = self.model.word_vectors([place.split()[0] for place in every_place])
            logits += _NEXT_WORD * (final - expected) @ words.T
        if shown and features:
            joint = np.hstack(features) / math.sqrt(len(features))
            chances = np.exp(logits[:shown] - logits[:shown].max(axis=1, keepdims=True))
            surprise = truth - chances / chances.sum(axis=1, keepdims=True)
            logits += _EXAMPLES * ridge(
                joint[:shown], surprise, joint, _RIDGE + shown * _MORE_RIDGE
            )
        return logits[shown:, : len(places)].astype(np.float32)

    def likelihood(self, things: Sequence[str], known: dict[str, bool]) -> list[float]:
        """From about 0 to 1: how far each thing is like those of `known` that have some trait."""
        labels = np.array(list(known.values()), dtype=float)
        fitted = ridge(self._encode(list(known)), centred(labels), self._encode(things), _RIDGE)
        return list(map(float, fitted + labels.mean()))

    def _stacked(self, things: Sequence[str]) -> tuple["Matrix", "Matrix"]:
        inner, final = zip(*(self._readings[thing] for thing in things), strict=True)
        return np.stack(inner), np.stack(final)


def _popularity(places: Sequence[str], own: Any) -> Any:
    sorts = np.array([place.split()[-1] for place in places])
    shared = np.array([own[sorts == sort].mean() for sort in sorts])
    return _POPULARITY * np.log((1 - _SHARED) * own + _SHARED * shared + 0.1)
