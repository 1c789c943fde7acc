"""Grouping the tokens of a request into clauses."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from ros_value_planner.reasoner.requests.words.english import FILLER, either, phrases, words
from ros_value_planner.reasoner.requests.words.nouns import Noun, NounIndex
from ros_value_planner.reasoner.requests.words.quantities import Amount
from ros_value_planner.reasoner.requests.words.times import Time
from ros_value_planner.reasoner.requests.words.tokens import Token

# A link is a word or a phrase that joins two clauses. These are the kinds of link.
THEN = phrases(
    """then; after that; after it; after which; after this; afterwards; afterward; followed by
    following which"""
)
AFTER = phrases(
    """after; once; when; as soon as; until; not until; not before; only after; only once
    only when"""
)
BEFORE = phrases("before; ahead of; prior to")
SUBORDINATE = *AFTER, *BEFORE
BEFOREHAND = phrases("before that; beforehand")
REASONS = phrases("because; as; since; while; whilst; so; where; which; otherwise")
WITHOUT = phrases("without; instead of; rather than")
EXCEPT = phrases("except; apart from; other than")
CONDITIONS = phrases("if; unless")
JOINS = phrases("and; as well as; along with; together with")
_OTHERS = phrases("but; although; as long as; provided; providing")
_KINDS = THEN, SUBORDINATE, BEFOREHAND, REASONS, WITHOUT, EXCEPT, CONDITIONS, JOINS, _OTHERS
_LINKS = sorted((link.split() for kind in _KINDS for link in kind), key=len, reverse=True)

_STOPS = frozenset(".!?\n")
_PAUSES = frozenset(",:()-;")
_BEFORE_A_TIME = words("by until before there here after from")
_APPOSITION = r"^(?:just |i mean )?the ones? (?:that \w+ )?(?:in|on|from) (?:the |my )?N(?: N)?$"
# These words start the main clause after a subordinate one, even without a comma.
_MAIN = re.compile(
    either("(?:i|we) (?:need|want|would); (?:can|could|would|will|should) you; make sure")
    + "|it needs|they need|you can"
)
_LEADS_TO_A_TIME = "(?:start|begin|^anytime|^sometime|^(?:any|some) time|sure(?: that)?)$"
_OBJECTS = words("the my it them me")
_ENDS_A_CLAUSE = words("done finished ready that")
_SUBJECTS = words("i we he she they it there")


@dataclass
class Clause:
    """One clause. Its times and amounts are kept apart from its other tokens."""

    sentence: int
    # These join it to the previous clause. "," stands for any short pause, and ";" for a long one.
    links: list[str] = field(default_factory=list)
    # These links end the clause, as in "wipe it afterwards".
    trailing_links: list[str] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    times: list[Time] = field(default_factory=list)
    amounts: list[Amount] = field(default_factory=list)
    text: str = ""
    opens_with_a_time: bool = False
    opens_with_a_verb: bool = False
    # A list may follow a heading, as in "dishes to do:".
    is_a_heading: bool = False

    @property
    def outline(self) -> str:
        """The words of the clause, with "N" in place of each noun."""
        return " ".join("N" if token.value else token.text for token in self.tokens)

    @property
    def nouns(self) -> list[Noun]:
        return [token.value for token in self.tokens if isinstance(token.value, Noun)]

    def matches(self, pattern: str) -> bool:
        """Return whether the regular expression matches whole words anywhere in the outline."""
        return re.search(rf"(?<!\w)(?:{pattern})(?!\w)", self.outline) is not None

    def has_only(self, *vocabularies: frozenset[str]) -> bool:
        """Return whether it has no noun, and only filler words or words of these vocabularies."""
        known = FILLER.union(*vocabularies)
        return all(not token.value and token.text in known for token in self.tokens)

    def is_linked_by(self, *links: str) -> bool:
        return any(link in self.links for link in links)

    def add_token(self, token: Token) -> None:
        if isinstance(token.value, Time):
            self.times.append(token.value)
            if not self.tokens or self.matches(_LEADS_TO_A_TIME):
                self.opens_with_a_time = True
        elif isinstance(token.value, Amount):
            self.amounts.append(token.value)
        else:
            self.tokens.append(token)


def split_clauses(
    text: str, tokens: list[Token], nouns: NounIndex, verbs: frozenset[str]
) -> list[Clause]:
    """Return the clauses of `text`, given its tokens."""
    clauses = _split_at_links(text, tokens, nouns, verbs)
    _find_trailing_links(clauses)
    clauses = [clause for clause in clauses if clause.text]
    for clause in clauses:
        clause.opens_with_a_verb = _opens_with_a_verb(clause, verbs)
    return _merge_appositions(_merge_leading_times(clauses))


def _split_at_links(
    text: str, tokens: list[Token], nouns: NounIndex, verbs: frozenset[str]
) -> list[Clause]:
    """Start a new clause at each link and punctuation mark. Some clauses may be empty."""
    clauses = [Clause(0)]
    index = 0
    clause_start = 0
    while index < len(tokens):
        token = tokens[index]
        clause = clauses[-1]
        link = _link_at(tokens, index, nouns)
        next_two_words = " ".join(ahead.text for ahead in tokens[index : index + 2])
        index += len(link) or 1
        if token.text == ":" or (token.text == "!" and clause.outline == "N"):
            clause.is_a_heading = True
        if token.text in _STOPS:
            clauses.append(Clause(clause.sentence + 1))
        elif link or token.text in _PAUSES:
            if clause.text:
                clauses.append(Clause(clause.sentence))
            pause = ";" if token.text == ";" else ","
            clauses[-1].links.append(" ".join(link) or pause)
        else:
            if _starts_the_main_clause(clause, next_two_words, verbs):
                clause = Clause(clause.sentence, links=[","])
                clauses.append(clause)
            if not clause.text:
                clause_start = token.start
            clause.text = text[clause_start : token.end]
            clause.add_token(token)
    return clauses


def _find_trailing_links(clauses: list[Clause]) -> None:
    """Give each clause the links that come between it and the next pause or full stop."""
    for clause, following in pairwise(clauses):
        if following.sentence != clause.sentence:
            continue
        if "," in following.links:
            clause.trailing_links += following.links[: following.links.index(",")]
        elif not following.text:
            clause.trailing_links += following.links


def _opens_with_a_verb(clause: Clause, verbs: frozenset[str]) -> bool:
    for token in clause.tokens:
        if token.text not in ("please", "just", "now"):
            return not token.value and token.text in verbs
    return False


def _merge_leading_times(clauses: list[Clause]) -> list[Clause]:
    """Merge a clause that is only a time into the next, as in "and then, after six, make tea"."""
    result: list[Clause] = []
    for clause in clauses:
        if result and clause.links == [","] and clause.opens_with_a_verb:
            previous = result[-1]
            if previous.times and not previous.tokens and previous.is_linked_by("and", "then"):
                result.pop()
                clause.links = previous.links
                clause.times = previous.times + clause.times
                clause.opens_with_a_time = True
        result.append(clause)
    return result


def _starts_the_main_clause(clause: Clause, next_two_words: str, verbs: frozenset[str]) -> bool:
    """Return whether the next words start a new clause although there is no comma.

    An example is "put them" in "when they are clean put them away".
    """
    if len(clause.tokens) < 2:
        return False
    if clause.links and _MAIN.fullmatch(next_two_words):
        return True
    verb, _, after = next_two_words.partition(" ")
    if verb not in verbs or after not in _OBJECTS:
        return False
    last = clause.tokens[-1]
    is_complete_subordinate = (
        clause.is_linked_by(*SUBORDINATE, "while")
        and clause.matches("is|are|have|has")
        and last.text not in FILLER - _ENDS_A_CLAUSE
    )
    ends_with_its_object = (
        len(clause.tokens) > 2 and last.value is not None and not clause.matches("let|have|make")
    )
    return is_complete_subordinate or ends_with_its_object


def _merge_appositions(clauses: list[Clause]) -> list[Clause]:
    """Rewrite "bring my book, the one on the bed" as "bring my book that on the bed"."""
    result: list[Clause] = []
    for clause in clauses:
        owner = next((earlier for earlier in reversed(result) if earlier.nouns), None)
        is_another_thing = clause.is_linked_by("and", "but", *EXCEPT, *WITHOUT)
        if owner is None or is_another_thing or not clause.matches(_APPOSITION):
            result.append(clause)
            continue
        noun_end = next(index for index, token in enumerate(owner.tokens) if token.value)
        while noun_end < len(owner.tokens) and owner.tokens[noun_end].value:
            noun_end += 1
        one_at = next(i for i, token in enumerate(clause.tokens) if token.text in ("one", "ones"))
        that = clause.tokens[0]._replace(text="that")
        owner.tokens[noun_end:noun_end] = [that, *clause.tokens[one_at + 1 :]]
        owner.times += clause.times
        owner.amounts += clause.amounts
    return result


def _link_at(tokens: list[Token], index: int, nouns: NounIndex) -> list[str]:
    """Return the words of the link that starts at `index`, or an empty list if none does."""
    texts = ["" if token.value else token.text for token in tokens[index : index + 4]] + [""]
    link = next((link for link in _LINKS if texts[: len(link)] == link), [])
    before = tokens[index - 1].text if index else ""
    after = texts[1]
    # In these cases the word has another meaning, and joins no clauses.
    match link:
        case ["and"] if _joins_rooms(tokens, index, nouns):
            return []
        case ["as"] if after not in _SUBJECTS:
            return []
        case ["so"] if before in ("is", "are", "was", "be", "am", "looks"):
            return []
        case ["then"] if before in _BEFORE_A_TIME:
            return []
        case ["until" | "before" | "after"] if after == "then":
            return []
        case ["which"] if after in ("is", "are"):
            return []
        case ["once"] if before in ("at", "a") or after == "over":
            return []
    return link


def _joins_rooms(tokens: list[Token], index: int, nouns: NounIndex) -> bool:
    """Return whether the "and" at `index` joins two rooms.

    It does not in "the lamp in the study and the hall light", where it joins two things.
    """
    following = [token.value for token in tokens[index + 1 : index + 4] if token.text != "the"]
    if index == 0 or not following:
        return False
    sides = (tokens[index - 1].value, following[0])
    if not all(isinstance(side, Noun) and nouns.is_room(side) for side in sides):
        return False
    follows_in = any(token.text == "in" for token in tokens[max(0, index - 3) : index])
    starts_a_compound = len(following) > 1 and isinstance(following[1], Noun)
    return not (follows_in and starts_a_compound)
