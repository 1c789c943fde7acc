"""Putting the question of where things belong to whichever models there are."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.reasoner.appraisal.placer import Placer
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.world.homes.household import Examples, commonest

EXAMPLE, MODEL, EMBEDDINGS, COMMONEST = "example", "model", "embeddings", "commonest place"
ROLE = "placement"

_READ_AT_ONCE = 16
_EXAMPLES_SHOWN = 100
# A server chooses among the places that the embeddings like best, which bounds a poor one's harm.
_SHORTLIST = 10
_SIMULATED_LATENCY = 0.1


class Guess(NamedTuple):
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
    """Everything is `in_words`, and `places` has no repeats."""
    given = {thing: [p for p in examples.get(thing, ()) if p in places] for thing in things}
    found = {thing: Guess({ps[0]: 0.0}, EXAMPLE) for thing, ps in given.items() if ps}
    if not (rest := [thing for thing in dict.fromkeys(things) if thing not in found]):
        return found
    has_read = await _read([*examples, *rest], placer, model)
    if has_read or placer.has_encoder:
        work = partial(placer.scores, rest, places, examples, has_read)
        rows = await model.bus.compute(work, latency=_SIMULATED_LATENCY)
        for thing, row in zip(rest, rows, strict=True):
            scores = dict(zip(places, map(float, row), strict=True))
            found[thing] = Guess(scores, MODEL if has_read else EMBEDDINGS)
    else:
        found |= dict.fromkeys(rest, Guess({commonest(places, examples): 0.0}, COMMONEST))
    if placer.is_served and len(places) > 1:
        shown = "\n".join(
            f"- {t}: {' or '.join(ps[:3])}" for t, ps in list(examples.items())[:_EXAMPLES_SHOWN]
        )
        for thing in rest:
            scores, offered = found[thing].scores, places
            if found[thing].source == EMBEDDINGS:
                offered = sorted(scores, key=lambda place: -scores[place])[:_SHORTLIST]
            prompt = prompts.fill(ROLE, examples=shown or "(no examples)", thing=thing)
            if (index := await model.choose(ROLE, prompt, offered, "In the")) is not None:
                found[thing] = Guess({offered[index]: 0.0}, MODEL)
    return found


async def _read(things: Sequence[str], placer: Placer, model: Consultation) -> bool:
    def read(call: ModelCall) -> tuple[bool, ModelCall]:
        return True, replace(call, tokens=placer.read(call.options))

    while unread := placer.unread(things):
        call = ModelCall(ROLE, "\n".join(placer.cues("...")), tuple(unread[:_READ_AT_ONCE]))
        if not await model.attempt(call, partial(read, call)):
            return False
    return placer.model is not None
