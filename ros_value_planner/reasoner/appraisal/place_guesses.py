"""Guessing where things belong, with whichever models there are."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.reasoner.appraisal.placer import Placer
from ros_value_planner.reasoner.appraisal.sources import COMMONEST, EMBEDDINGS, EXAMPLE, MODEL
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.world.homes.placement_examples import Examples, most_common_place

_ROLE = "placement"
_READ_BATCH_SIZE = 16
_MAX_EXAMPLES_SHOWN = 100
# A model server chooses among the places that rank highest without it. That limits the harm that a
# poor model can do.
_SHORTLIST_SIZE = 10
# The place that a server chooses gets this lead in logits over all others.
_SERVERS_LEAD = 4.0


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
    trusts_model: bool = True,
) -> dict[str, Guess]:
    """Guess a place for each thing. All names must be in words, and `places` must not repeat.

    A model that is not trusted is asked no question. Its hidden states may still be of use.
    """
    found = {}
    for thing in things:
        given = [place for place in examples.get(thing, ()) if place in places]
        if given:
            found[thing] = Guess({given[0]: 0.0}, EXAMPLE)
    rest = [thing for thing in dict.fromkeys(things) if thing not in found]
    if not rest:
        return found
    names = [*examples, *rest]
    has_read = bool(examples) and await _read_things(names, placer, model)
    # A server is shown the examples themselves, below.
    server_chooses = placer.is_served and bool(examples) and len(places) > 1
    is_sorted = trusts_model and not server_chooses and await placer.sorter.ask(names, _ROLE, model)
    if has_read or is_sorted or placer.has_encoder:
        if examples:
            work = partial(placer.scores, rest, places, examples, has_read, is_sorted)
        else:
            work = partial(placer.usual_scores, rest, places, is_sorted)
        for thing, row in zip(rest, await model.bus.compute(work, latency=0), strict=True):
            scores = dict(zip(places, map(float, row), strict=True))
            found[thing] = Guess(scores, MODEL if has_read or is_sorted else EMBEDDINGS)
    else:
        found |= dict.fromkeys(rest, Guess({most_common_place(places, examples): 0.0}, COMMONEST))
    if server_chooses and trusts_model:
        listed = _list_examples(examples)
        for thing in rest:
            offered = _shortlist(found[thing]) if found[thing].source == EMBEDDINGS else places
            prompt = prompts.fill(_ROLE, examples=listed, thing=thing)
            index = await model.choose(_ROLE, prompt, offered, "In the")
            if index is not None:
                scores = found[thing].scores
                lead = {offered[index]: max(scores.values()) + _SERVERS_LEAD}
                found[thing] = Guess(scores | lead, MODEL)
    return found


def _list_examples(examples: Examples) -> str:
    first = list(examples.items())[:_MAX_EXAMPLES_SHOWN]
    lines = [f"- {thing}: {' or '.join(places[:3])}" for thing, places in first]
    return "\n".join(lines)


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
