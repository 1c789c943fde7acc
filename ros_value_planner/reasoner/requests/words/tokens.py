"""Splitting text into tokens. Times, amounts and nouns get values, and idioms are simplified."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ros_value_planner.reasoner.requests.words.english import (
    DETERMINERS,
    PRONOUNS,
    either,
    expand_contraction,
    words,
)
from ros_value_planner.reasoner.requests.words.nouns import Noun, NounIndex
from ros_value_planner.reasoner.requests.words.quantities import Amount, amount_at
from ros_value_planner.reasoner.requests.words.times import Time, time_at

_WORD = re.compile(r"w/o|[\w']+|\n|\S")
_BULLET = re.compile(r"(?m)(?:^\s*(?:[-*•]|\d\d?[.)])|(?<=[\s:])\(?\d\d?\))\s")
_PLAIN_PUNCTUATION = str.maketrans('\u2018\u2019\u2013\u2014\u2044\u201c\u201d"', "''--/   ")
# This matches a line break between two words, unless the next line is a numbered item of a list.
_LINE_BREAK = re.compile(
    r"(?P<before>\b[\w']+|[^\w\s]) ?\n\s*+(?!\d\d?[.)]\s)(?=(?P<after>[\w']+))"
)
_CANNOT_END_A_LINE = words(
    """, not never dont no without except unless until till and or nor but then a an the my our your
    to into onto of with from than by at within under"""
)
_CANNOT_START_A_PARAGRAPH = words("or nor not")
_CANNOT_START_A_LINE = _CANNOT_START_A_PARAGRAPH | words(
    "and by to in into on onto of with without within except"
)
_FOLLOWS_A_VERB = DETERMINERS | PRONOUNS | words("me you i we")
_SUBJECTS = words("it there here that he she what whatever who someone everyone everything")

_END = r"(?=[,.!?]|$)"
_A_MOMENT = r"(?:'ve| get| have)(?: got)? a (?:moment|minute|chance|sec\w*)"
_GLAD_IF = r"(?:i|it|we)(?:'d| would)(?: \w+)? (?:appreciate it|love it|like it|be \w+) if"
_A_FEW = "(?:one|two|three|four|five|a few|a couple of|couple of)"
_THOSE = "(?:you do |doing )?(?:(?:either|any|both|all) (?:of )?)?(?:those|these|them|that)"
_A_COMMAND = r"(?= (?!is|are)\w+(?: \w+)? (?:the|my|me)\b)"
# These idioms are dropped. They ask for nothing, and their "and", "if", "not" or "when" would
# mislead the later stages.
_EMPTY_IDIOMS = either(
    rf"""(?:nice|go|try|come|peace|be sure|good|go ahead|lovely) and; be a \w+ and
    do(?:n'?t| not) forget(?: to)?; remember to; (?:in )?no (?:rush|hurry); no problem
    if (?:you (?:would|could|can|please|don'?t mind|wouldn'?t mind)|possible){_END}
    (?:when|once|whenever) you(?: can{_END}|{_A_MOMENT}); {_GLAD_IF} you(?: could)?
    i (?:wonder|was wondering) if; if you could; as soon as (?:possible|you can); i mean
    while you(?:'re| are) (?:at it|there|about it|in there); in (?:any|no particular) order
    at (?:the (?:very )?)?most; or (?:less|under|so|fewer); there's a (?:love|dear|good \w+)
    {_A_FEW} (?:\w+ )?(?:job|thing|task|chore)s?; at some (?:point|stage); for a change
    whatever (?:you do|happens); if (?:so|that'?s (?:ok|okay|alright|all right)); by the way
    if (?:needed|necessary|need be|(?:it|they) needs? it){_END}; for tomorrow{_END}
    and nothing else; pronto; sharpish; at (?:the outside|a push); not the other way a?round
    between (?:them|the two); all told; (?:sooner|earlier) than that; whenever you like
    (?:no|not|nothing|do(?:n'?t| not) (?:go|use|spend)) (?:any )?(?:more than|over|above) that"""
)
# Each idiom is replaced by these simpler words.
_IDIOMS = {
    _EMPTY_IDIOMS: "",
    _GLAD_IF: "make sure",
    "(?:wait|hold off|hold on) (?:until|till?) then(?: to| before)?": "from then",
    "(?:in|during|within) that (?:window|slot|period|time)": "at that time",
    "(?:until|till?|for) last": "last",
    "before (?:you do |doing )?anything else|first (?:of all|off)": "first",
    f"before {_THOSE}{_A_COMMAND}": "first",
    f"after {_THOSE}{_A_COMMAND}": "after that",
    "(?:start|begin)(?: off)? with": "first do",
    "(?:finish|end)(?: up| off)? with": "lastly do",
    "move on ?to": "then do",
    "next to|close to": "beside",
    "(?:every|each) (?:day|morning|evening|night)": "daily",
    "using neither": "without",
    "(?:your|the) first (?:job |task |thing )?is": "first do",
    "(?:your|the) (?:second|third|next|last) (?:job |task |thing )?is(?= the)": "then do",
    "on top of": "on",
    "(?:through|in) the wash(?![ -](?:up|bas))": "washed",
    "dig out|dig up": "fetch",
    "in my hands?": "to me",
    "kicks in": "starts",
    "(?:the )?same (?:goes )?(?:for|with)|likewise|ditto": "and",
    "(?<=the )wash(?![ -](?:up|bas))|(?<=a )wash(?= on| going)": "laundry",
    "hold (?:off|back) (?:on|with)": "wait with",
    "(?:get on|crack on|carry on) with|(?:make a start|get started|start) on(?= the)": "do",
    "see to it(?: that)?(?= the| it| you)": "make sure",
    "can (?:come|follow)(?= after| next| later| last| second|[.,])": "please",
    "use (?:that|this) one": "use it",
    "(?:run|rack|clock)(?:ning|ing)? up(?= more| over| a bill)": "spend",
    "no higher than": "under",
    "(?:over |through )?here to me|over here|(?<=it )here|(?<=them )here": "to me",
    "(?:takes?|has|have|gets?) (?:top )?priority": "first",
    r"as the (?:final|last) \w+": "last",
    "following(?= the| that| which)": "after",
}
_IDIOM_PATTERNS = [
    (re.compile(rf"(?:{idiom})\b"), replacement.split()) for idiom, replacement in _IDIOMS.items()
]


class Token(NamedTuple):
    """A word, a punctuation mark, a noun, a time or an amount, and its position in the text."""

    text: str
    start: int
    end: int
    value: Noun | Time | Amount | None = None


def normalize(text: str) -> str:
    """Return the text in lower case, with plain punctuation and without Markdown."""
    text = re.sub(r"(?<=\d)(?=[¼½¾])", " ", text)
    text = unicodedata.normalize("NFKC", text)
    text = re.sub(r"\*\*|`", "", text)
    text = text.translate(_PLAIN_PUNCTUATION).lower().replace("\r", "")
    text = re.sub(r"[^\S\n]+", " ", text)
    text = re.sub(r" ?[-=]> ?", " in ", text)
    text = re.sub(r"\b(turn|switch|shut) of\b", r"\1 off", text)
    text = _LINE_BREAK.sub(_join_if_wrapped, text)
    return _BULLET.sub("\n", text)


def _join_if_wrapped(match: re.Match[str]) -> str:
    """A line break ends a sentence, as in a list, unless the words around it show otherwise."""
    before, after = match["before"], match["after"]
    is_unfinished = before in _CANNOT_END_A_LINE or before.endswith("n't")
    has_blank_line = match[0].count("\n") > 1
    continues = after in (_CANNOT_START_A_PARAGRAPH if has_blank_line else _CANNOT_START_A_LINE)
    if is_unfinished or (continues and before not in ".!?:"):
        return f"{before} "
    return match[0]


def tokenize(
    text: str,
    clock: float,
    nouns: NounIndex,
    verbs: frozenset[str],
    substitutions: Mapping[str, str],
) -> list[Token]:
    """Split normalised text into tokens. `substitutions` maps unknown words to known ones."""
    scanned = list(_scan(text, clock, nouns, substitutions))
    texts = [token.text for token in scanned]
    tokens: list[Token] = []
    index = 0
    while index < len(scanned):
        token = scanned[index]
        found = None if token.value else nouns.longest_match(texts[index:])
        noun, length = found or (None, 1)
        follows_noun = bool(tokens) and isinstance(tokens[-1].value, Noun)
        if noun is None or _is_used_as_verb(texts, index, length, nouns, verbs, follows_noun):
            tokens.append(token)
            index += 1
        else:
            tokens.append(Token(noun.text, token.start, scanned[index + length - 1].end, noun))
            index += length
    return tokens


def _scan(
    text: str, clock: float, nouns: NounIndex, substitutions: Mapping[str, str]
) -> Iterator[Token]:
    """Yield the words, times and amounts. The nouns are still separate words."""
    position = 0
    while match := _WORD.search(text, position):
        word = match[0]
        start, position = match.span()
        is_hyphen = word == "-" and text[start - 1 : position + 1].replace("-", "").isalpha()
        if found := amount_at(text, start) or _time_without_amount(text, start, clock):
            value, position = found
            yield Token(text[start:position], start, position, value)
        elif idiom := _idiom_at(text, start):
            replacement, position = idiom
            yield from (Token(part, start, position) for part in replacement)
        elif _is_possessive(word, text[position:], nouns):
            owner = word.removesuffix("'s")
            yield Token(owner if nouns.longest_match([owner]) else "my", start, position)
        elif not is_hyphen:
            parts = substitutions.get(word, "").split() or expand_contraction(word)
            yield from (Token(part, start, position) for part in parts if part)


def _idiom_at(text: str, position: int) -> tuple[list[str], int] | None:
    """Return the words that replace the idiom at `position`, and the position where it ends."""
    for pattern, replacement in _IDIOM_PATTERNS:
        if match := pattern.match(text, position):
            return replacement, match.end()
    return None


def _is_possessive(word: str, rest: str, nouns: NounIndex) -> bool:
    """Return whether the word ends in an "'s" that marks an owner, and does not mean "is"."""
    if not word.endswith("'s") or word.removesuffix("'s") in _SUBJECTS:
        return False
    return nouns.longest_match(_WORD.findall(rest[:60])) is not None


def _time_without_amount(text: str, start: int, clock: float) -> tuple[Time, int] | None:
    """Return the time at `start`, unless its number belongs to an amount, as in "by 2 kWh"."""
    found = time_at(text, start, clock)
    if found is None:
        return None
    _, time_end = found
    for index in range(start + 1, time_end):
        if text[index - 1] == " " and (amount := amount_at(text, index)):
            _, amount_end = amount
            if amount_end > time_end:
                return None
    return found


def _is_used_as_verb(
    texts: list[str],
    index: int,
    length: int,
    nouns: NounIndex,
    verbs: frozenset[str],
    follows_noun: bool,
) -> bool:
    """Return whether the `length` words at `index`, which match a noun, are a verb here.

    For example, "water" is a verb in "water the plant".
    """
    word = texts[index]
    before = texts[index - 1] if index else ""
    rest = texts[index + length :]
    after = rest[0] if rest else ""
    if word == "can" and before == "one" and after in ("be", "wait", "go", "stay"):
        return True
    if before in DETERMINERS - PRONOUNS or (length > 1 and texts[index + 1] != "up"):
        return False
    has_object = after in _FOLLOWS_A_VERB or nouns.longest_match(rest) is not None
    if word == "can":
        return before not in ("empty", "old", "drinks")
    if word.endswith("ing") and word.removesuffix("ing") in verbs:
        return has_object or before in ("need", "needs", "want", "wants", "with")
    return word in verbs and has_object and (after in ("the", "my") or not follows_noun)
