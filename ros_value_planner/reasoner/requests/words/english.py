"""Word lists and word forms that are the same in every home. The rest is in chores.yaml."""

import re
from collections.abc import Iterable
from functools import lru_cache


def words(text: str) -> frozenset[str]:
    """Return the set of the words in `text`."""
    return frozenset(text.split())


def phrases(text: str) -> tuple[str, ...]:
    """Split `text` into phrases, at semicolons and line breaks."""
    return tuple(part.strip() for part in re.split(r"[;\n]", text))


def either(text: str) -> str:
    """Return a regular expression that matches any of the phrases in `text`."""
    return f"(?:{'|'.join(phrases(text))})"


ANY_ONE = words("a an any some one another either whichever")
EVERY = words("all both every each any")
DETERMINERS = ANY_ONE | EVERY | words("the my our your his her their its this that these those")
PRONOUNS = words("it them they everything both that this those these")
PREPOSITIONS = words(
    "in into inside on onto upon to from off at over under by near beside with for using of across"
    " around through"
)
ORIGINS = words("from off of by near beside at around")
# These words do not change what is to be done.
FILLER = (
    DETERMINERS
    | PREPOSITIONS
    | PRONOUNS
    | words(
        """i me we us you am is are be been being was were has have had having do does did done
        doing will would could can shall should must may might need needs
    needed wanted ought want wants like love
        please pls plz kindly thanks thank thx ta cheers hi hey hello oh ok okay well dear robot now
        just also too as again up out back there here so and but or then if when once after before
        while get got getting make sure see let go going quick quickly really very right straight
        away immediately asap soon possible today tonight job jobs task tasks list chore chores
        thing things bit little lot first next last finally lastly afterwards though only still
        already yes good great lovely nice fine morning evening afternoon ready finished finish
        complete completed sorted all else rest other own way time meantime meanwhile more most much
        mind able hope wonder possibly maybe perhaps sorry what whatever which who where how both
        too s properly thoroughly carefully gently help favour favor chance down urgent urgently
        important priority definitely anyway actually either yourself myself tho yeah yep obviously
        trouble honestly basically simply nicely darling mate pal thankyou
        careful gets ensure second secondly third"""
    )
)
# These adjectives do not change which things a noun means.
PLAIN_ADJECTIVES = words(
    """hot fresh nice big small little large warm cold old new favourite favorite empty clean proper
    quick strong spare whole remaining leftover red blue green white black yellow brown grey gray"""
)
# In a clause that was not understood, these words suggest that it restricts the other clauses.
_LIMITING = words(
    """not no never without neither nor except unless until till before after under less most max
    maximum limit budget within deadline avoid least quiet cheap cheaply kwh kw litres liters
    hour hours minute minutes tomorrow daily weekly
    monday tuesday wednesday thursday friday saturday sunday"""
)

_ABBREVIATIONS = {
    "can't": "can not", "cannot": "can not", "won't": "will not", "dont": "do not",
    "cant": "can not", "u": "you", "ur": "your", "&": "and", "+": "and", "plus": "and",
    "let's": "let us", "w/o": "without", "/": "or", "im": "i am",
    "n": "and", "til": "until", "till": "until",
}  # fmt: skip
_CONTRACTED_ENDINGS = {
    "n't": "not",
    "'m": "am",
    "'re": "are",
    "'ve": "have",
    "'d": "would",
    "'ll": "will",
    "'s": "is",
}
_IRREGULAR = {
    "brought": "bring", "threw": "throw", "thrown": "throw", "took": "take", "taken": "take",
    "made": "make", "done": "do", "did": "do", "doing": "do", "got": "get", "hung": "hang",
    "lit": "light", "had": "have", "ran": "run", "left": "leave", "fed": "feed", "laid": "lay",
    "gave": "give", "given": "give", "swept": "sweep", "drawn": "draw", "drew": "draw",
    "stuck": "stick", "kept": "keep", "going": "go", "eaten": "eat", "knives": "knife",
    "shelves": "shelf", "scarves": "scarf", "onto": "on", "upon": "on", "into": "in",
    "inside": "in", "us": "me", "frying": "fry",
}  # fmt: skip


def expand_contraction(word: str) -> list[str]:
    """Return the words that a contraction or an abbreviation stands for, or else the word."""
    if word in _ABBREVIATIONS:
        return _ABBREVIATIONS[word].split()
    for ending, full in _CONTRACTED_ENDINGS.items():
        if word.endswith(ending) and word != ending:
            return [word.removesuffix(ending), full]
    return [word.strip("'")]


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Return the stem that all forms of a word share. It is not always a real word."""
    word = _IRREGULAR.get(word, word)
    if word == "off":
        return word
    word = re.sub(r"(?<=..)(ied|ies)$", "y", word)
    word = re.sub(
        r"(?<=[aeiouy].)(ing|ed)$|(?<=[aeiouy]..)(ing|ed)$|(?<=[aeiouy]...)(ing|ed)$|(?<=..[^s])s$",
        "",
        word,
    )
    return re.sub(r"(?<=..)e$|(?<=(.))\1$", "", word)


def has_limiting_word(texts: Iterable[str]) -> bool:
    """Return whether any of these words suggests a restriction, as "not" or a number does."""
    return any(word in _LIMITING or word[:1].isdigit() for word in texts)


@lru_cache(maxsize=4096)
def plurals(noun: str) -> tuple[str, ...]:
    """Return every possible regular plural of a noun. Most of them are not real words."""
    return f"{noun}s", f"{noun}es", re.sub("y$", "ies", noun), re.sub("fe?$", "ves", noun)
