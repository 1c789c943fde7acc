"""Guessing where things belong, with whichever models are available."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.reasoner.appraisal.placer import Placer
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.world.homes.household import Examples, commonest

# The sources of a guess.
EXAMPLE = "example"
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


async def guesses(
    things: Sequence[str],
    places: Sequence[str],
    examples: Examples,
    placer: Placer,
    model: Consultation,
    prompts: Prompts,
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
        found |= dict.fromkeys(rest, Guess({commonest(places, examples): 0.0}, COMMONEST))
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
