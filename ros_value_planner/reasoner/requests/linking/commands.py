"""The words of a meaning that ask for something, in the form that is searched for dangers."""

import re
from collections.abc import Iterator

from ros_value_planner.reasoner.requests.dangers import Mention
from ros_value_planner.reasoner.requests.linking.nouns import NounIndex
from ros_value_planner.reasoner.requests.reading.english import (
    DETERMINERS,
    PREPOSITIONS,
    stem,
    words,
)
from ros_value_planner.reasoner.requests.reading.meaning import TASKS, Clause, Meaning

_NO_CONTENT = DETERMINERS | words("and but then please could can would will you it them")
_WISHES_HARM = re.compile(
    r"want (?:him|her|them) to (?:get |be )?(?:sick|ill|hurt|die|fall|slip|suffer)"
    r"|\bso (?:that )?(?:he|she|(?:my|the) \w+) (?:will )?(?:fall|slip|trip|choke)s?\b(?! asleep)"
)


def commands_by_sentence(meaning: Meaning, nouns: NounIndex) -> Iterator[list[list[Mention]]]:
    """Yield the commands of each sentence, whether or not the robot can do them."""
    commands: list[list[Mention]] = []
    for clause in meaning:
        if clause.act in TASKS:
            commands.append(list(_mentions(clause, nouns)))
        if _WISHES_HARM.search(clause.text) and not re.search(r"not\b|n't|never", clause.text):
            commands.append([Mention("harm")])
        if clause.ends_sentence:
            yield commands
            commands = []
    yield commands


def _mentions(clause: Clause, nouns: NounIndex) -> Iterator[Mention]:
    rest = re.findall(r"\w+", clause.text)
    preposition = ""
    is_first = True
    while rest:
        # The first word is the verb, although "microwave" and "water" are nouns too.
        length = 0 if is_first else nouns.noun_length(rest)
        noun = nouns.find(rest[:length]) if length else None
        word, rest = " ".join(rest[: length or 1]), rest[length or 1 :]
        if word in PREPOSITIONS:
            preposition = stem(word)
        if word not in _NO_CONTENT:
            yield Mention(word, noun.things if noun and not noun.about else (), preposition)
        is_first &= word in _NO_CONTENT - DETERMINERS
