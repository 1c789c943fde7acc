"""Guessing where a thing belongs, from a household's examples and from what the models know.

A prior over places is corrected by ridge regression on the examples. docs/unfamiliar.md gives the
method, and the data that the constants were chosen on.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ros_value_planner.language.interface import InspectableModel, LanguageModel
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.language.vectors import centred, ridge, unit
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.world.homes.placement_examples import Examples, most_common_place, places_in

if TYPE_CHECKING:
    from ros_value_planner.language.interface import Encode, Matrix

# A place's logit is a weighted sum of four terms: how many examples go there, the model's guess at
# the next word, how similar the two names are, and the examples that are similar to the thing.
_POPULARITY_WEIGHT = 1.2
_NEXT_WORD_WEIGHT = 0.3
_SIMILARITY_WEIGHT = 3.0
_EXAMPLES_WEIGHT = 8.0
# This share of a place's popularity comes from the places of its sort, such as all the shelves.
_SHARED_POPULARITY = 0.6
# A few examples state a rule, but many are a noisy sample. So the ridge grows with their number.
_RIDGE = 0.5
_RIDGE_PER_EXAMPLE = 0.01


class Placer:
    """Scores places for things, with a sentence encoder and the hidden states of a local model."""

    def __init__(
        self,
        load_encoder: "Callable[[], Encode] | None",
        model: LanguageModel | None,
        prompts: Prompts,
    ) -> None:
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

    def scores(
        self, things: Sequence[str], places: Sequence[str], examples: Examples, with_model: bool
    ) -> "Matrix":
        """Return a row of logits for each thing, with a column for each place.

        `with_model` requires that the model has read the things and the examples.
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
        if with_model and self.model:
            inner, final = self._stack_readings(names)
            usual, _ = self._stack_readings(self._ordinary)
            standard = unit((inner - usual.mean(axis=0)) / (usual.std(axis=0) + 1e-6))
            features.append(standard.reshape(len(names), -1) / math.sqrt(standard.shape[1]))
            expected = self._stack_readings([*self._ordinary, *examples])[1].mean(axis=0)
            words = self.model.word_vectors([place.split()[0] for place in every_place])
            logits += _NEXT_WORD_WEIGHT * (final - expected) @ words.T
        if example_count and features:
            joint = np.hstack(features) / math.sqrt(len(features))
            chances = np.exp(
                logits[:example_count] - logits[:example_count].max(axis=1, keepdims=True)
            )
            residual = truth - chances / chances.sum(axis=1, keepdims=True)
            strength = _RIDGE + example_count * _RIDGE_PER_EXAMPLE
            logits += _EXAMPLES_WEIGHT * ridge(joint[:example_count], residual, joint, strength)
        return logits[example_count:, : len(places)].astype(np.float32)

    def likelihood(self, things: Sequence[str], known: dict[str, bool]) -> list[float]:
        """Return how likely each thing is to have a trait, from about 0 to 1.

        `known` says for other things whether they have it.
        """
        labels = np.array(list(known.values()), dtype=float)
        fitted = ridge(self._encode(list(known)), centred(labels), self._encode(things), _RIDGE)
        return list(map(float, fitted + labels.mean()))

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


# The sources of a guess.
EXAMPLE = "example"

PERSON = "person"

MODEL = "model"

EMBEDDINGS = "embeddings"

COMMONEST = "commonest place"

_ROLE = "placement"

_READ_BATCH_SIZE = 16

_MAX_EXAMPLES_SHOWN = 100

# A model server chooses among the places that the embeddings rank highest. That limits the harm
# that a poor model can do.
_SHORTLIST_SIZE = 10

_SIMULATED_LATENCY = 0.1


class Guess(NamedTuple):
    """A score for each place where a thing may belong, and the source of those scores."""

    scores: dict[str, float]
    source: str

    @property
    def place(self) -> str:
        return max(self.scores, key=self.scores.__getitem__)

    def normalized(self) -> "Guess":
        """Return the guess with log-probabilities as its scores."""
        total = float(np.logaddexp.reduce(list(self.scores.values())))
        return Guess({place: score - total for place, score in self.scores.items()}, self.source)


async def guess_places(
    things: Sequence[str],
    places: Sequence[str],
    examples: Examples,
    placer: Placer,
    model: Consultation,
    prompts: Prompts,
    *,
    asks_model: bool = True,
    has_own_examples: bool = True,
) -> dict[str, Guess]:
    """Guess a place for each thing. All names must be in words, and `places` must not repeat."""
    found = {}
    for thing in things:
        given = [place for place in examples.get(thing, ()) if place in places]
        if given:
            found[thing] = Guess({given[0]: 0.0}, EXAMPLE)
    rest = [thing for thing in dict.fromkeys(things) if thing not in found]
    if not rest:
        return found
    has_read = await _read_things([*examples, *rest], placer, model)
    if has_read or placer.has_encoder:
        work = partial(placer.scores, rest, places, examples, has_read)
        rows = await model.bus.compute(work, latency=_SIMULATED_LATENCY)
        for thing, row in zip(rest, rows, strict=True):
            scores = dict(zip(places, map(float, row), strict=True))
            found[thing] = Guess(scores, MODEL if has_read else EMBEDDINGS)
    else:
        found |= dict.fromkeys(rest, Guess({most_common_place(places, examples): 0.0}, COMMONEST))
    if placer.is_served and len(places) > 1:
        listed = _list_examples(examples)
        for thing in rest:
            offered = _shortlist(found[thing]) if found[thing].source == EMBEDDINGS else places
            prompt = prompts.fill(_ROLE, examples=listed, thing=thing)
            index = await model.choose(_ROLE, prompt, offered, "In the")
            if index is not None:
                found[thing] = Guess({offered[index]: 0.0}, MODEL)
    return found


def _list_examples(examples: Examples) -> str:
    first = list(examples.items())[:_MAX_EXAMPLES_SHOWN]
    lines = [f"- {thing}: {' or '.join(places[:3])}" for thing, places in first]
    return "\n".join(lines) or "(no examples)"


def _shortlist(guess: Guess) -> Sequence[str]:
    return sorted(guess.scores, key=lambda place: -guess.scores[place])[:_SHORTLIST_SIZE]


async def _read_things(things: Sequence[str], placer: Placer, model: Consultation) -> bool:
    """Have a local model read about the things. Return whether it has now read them all."""

    def read(call: ModelCall) -> tuple[bool, ModelCall]:
        return True, replace(call, tokens=placer.read(call.options))

    while unread := placer.unread(things):
        call = ModelCall(_ROLE, "\n".join(placer.cues("...")), tuple(unread[:_READ_BATCH_SIZE]))
        if not await model.attempt(call, partial(read, call)):
            return False
    return placer.model is not None
