"""Examples from ALFRED's training set, whose sentences were written by people.

ALFRED gives each sentence's goal, and not its spans. The spans are found with a pattern, and a
sentence that does not fit the pattern is left out.
"""

import lzma
import re
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from ros_value_planner.errors import InputError, Place
from ros_value_planner.reasoner.requests.reading.english import either
from ros_value_planner.reasoner.requests.reading.meaning import Meaning, parse_markup
from ros_value_planner.reasoner.requests.reading.text import normalize

_MOVES = "pick_and_place_simple", "pick_two_obj_and_place"
_NOT_IN_A_NOUN = either(
    """in; into; inside; on; onto; to; from; off; out; at; by; near; next; beside; behind; with; and
    under; underneath; below; above; that; which; it; them; up; away; down; back; over; side; end
    top; front; left; right; corner; edge; other; another; then; between"""
)
_WORD = rf"(?:(?:end|side) table|(?!{_NOT_IN_A_NOUN}\b)[a-z-]++)"
_NOUN = rf"{_WORD}(?: {_WORD}){{0,6}}"
_NEAR = either(
    r"""next to; beside; by; near; behind; under; underneath; below; above; in front of; with
    (?:to the )?(?:left|right) of"""
)
_PART = r"(?:(?:the )?(?:top|back|seat|edge|corner|middle|bottom) of )?"
_MOVE = re.compile(
    r"(?P<verb>(?:to )?(?:put|place|move|bring|carry|set|drop|take|transfer|relocate) )"
    rf"(?P<thing>{_NOUN})"
    rf"(?:(?P<leaving> (?:from|off|off of|out of) {_PART})(?P<source>{_NOUN}))?"
    rf"(?P<towards> (?:down |away |back |over )?(?P<way>in|into|inside|on|onto|to) (?:of )?{_PART})"
    rf"(?P<place>{_NOUN})"
    rf"(?:(?P<near> {_NEAR} )(?P<landmark>{_NOUN}))?(?P<end>\.?)"
)
_ROLE_OF_WAY = {"in": "into", "into": "into", "inside": "into", "on": "onto", "onto": "onto"}


class _Trial(BaseModel):
    type: str
    thing: str
    destination: str
    sliced: bool
    sentences: list[str]


class AlfredExamples(NamedTuple):
    """Meanings, and the pairs of a person's phrase and the name of what it meant."""

    meanings: list[Meaning]
    things: list[tuple[str, str]]
    places: list[tuple[str, str]]


def read_alfred(path: Path) -> AlfredExamples:
    """Read ALFRED's train.jsonl.xz. Raise InputError if it cannot be read."""
    try:
        with lzma.open(path) as file:
            trials = [_Trial.model_validate_json(line) for line in file]
    except (OSError, EOFError, lzma.LZMAError, ValidationError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(Place(str(path)), f"is not ALFRED's training set: {cause}") from None
    examples = AlfredExamples([], [], [])
    for trial in trials:
        for sentence in trial.sentences:
            match = _MOVE.fullmatch(normalize(sentence))
            if match is None:
                continue
            examples.places.append((match["place"], trial.destination.replace("_", " ")))
            if trial.type in _MOVES and not trial.sliced:
                examples.things.append((match["thing"], trial.thing.replace("_", " ")))
                examples.meanings.append(_meaning_of(match))
    examples.meanings[:] = dict.fromkeys(examples.meanings)
    return examples


def _meaning_of(match: re.Match[str]) -> Meaning:
    thing = match["thing"]
    if re.match(r"(?:an?|one|two|some)\b", thing):
        role = "any"
    else:
        role = "things" if re.search(r"^both\b|[^s]s$", thing) else "thing"
    markup = f"<put> {match['verb']}[{role} {thing}]"
    if match["source"]:
        markup += f"{match['leaving']}[at {match['source']}]"
    markup += f"{match['towards']}[{_ROLE_OF_WAY.get(match['way'], 'to')} {match['place']}]"
    if match["landmark"]:
        markup += f"{match['near']}[at {match['landmark']}]"
    return parse_markup(markup + match["end"])
