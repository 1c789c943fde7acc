"""Small words and word forms that are the same in every home. The rest is in chores.yaml."""

import re
from functools import lru_cache


def words(text: str) -> frozenset[str]:
    """Return the set of the words in `text`."""
    return frozenset(text.split())


def either(text: str) -> str:
    """Return a regular expression that matches any phrase of `text`, as semicolons divide it."""
    phrases = (part.strip() for part in re.split(r"[;\n]", text))
    return f"(?:{'|'.join(phrases)})"


ANY_ONE = words("a an any some another either")
EVERY = words("all both every each")
DETERMINERS = ANY_ONE | EVERY | words("the my our your his her their its this that these those")
PRONOUNS = words("it them they both that this those these")
PREPOSITIONS = words(
    """in into inside on onto upon to from off at over under by near beside with for using of across
    around round through against down"""
)

_IRREGULAR = {
    "brought": "bring", "threw": "throw", "thrown": "throw", "took": "take", "taken": "take",
    "made": "make", "done": "do", "doing": "do", "hung": "hang", "lit": "light", "left": "leave",
    "fed": "feed", "gave": "give", "given": "give", "swept": "sweep", "drawn": "draw",
    "stuck": "stick", "kept": "keep", "going": "go", "knives": "knife", "shelves": "shelf",
    "scarves": "scarf", "onto": "on", "upon": "on", "into": "in", "inside": "in", "frying": "fry",
}  # fmt: skip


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


@lru_cache(maxsize=4096)
def plurals(noun: str) -> tuple[str, ...]:
    """Return every possible regular plural of a noun. Most of them are not real words."""
    return f"{noun}s", f"{noun}es", re.sub("y$", "ies", noun), re.sub("fe?$", "ves", noun)


def is_typo_for(word: str, known: str) -> bool:
    """Return whether `word` is a typo. "Frigde" is one for "fridge", but "paint" is a word."""
    if len(word) != len(known):
        return abs(len(word) - len(known)) == 1 and word[0] == known[0]
    return sorted(word) == sorted(known)
