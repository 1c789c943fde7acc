"""Cutting a request into clauses."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from ros_value_planner.reasoner.requests.words.english import FILLER, either, phrases, words
from ros_value_planner.reasoner.requests.words.nouns import Noun, Nouns
from ros_value_planner.reasoner.requests.words.numbers import Amount
from ros_value_planner.reasoner.requests.words.times import Time
from ros_value_planner.reasoner.requests.words.tokens import Token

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

_STOPS, _PAUSES = frozenset(".!?\n"), frozenset(",:()-;")
_BEFORE_A_TIME = words("by until before there here after from")
_APPOSITION = r"^(?:just |i mean )?the ones? (?:that \w+ )?(?:in|on|from) (?:the |my )?N(?: N)?$"
# With no comma, these start the main clause after one that opens the sentence.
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
    sentence: int
    # The words that join it to what came before; "," for a pause, and ";" for a longer one.
    links: list[str]
    # Those that end it, as in "wipe it afterwards".
    closers: list[str] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    times: list[Time] = field(default_factory=list)
    amounts: list[Amount] = field(default_factory=list)
    text: str = ""
    opens_with_a_time: bool = False
    opens_with_a_verb: bool = False
    # A list may follow it, as it does "dishes to do:".
    is_a_heading: bool = False

    @property
    def outline(self) -> str:
        """With N for each noun."""
        return " ".join("N" if token.value else token.text for token in self.tokens)

    @property
    def nouns(self) -> list[Noun]:
        return [token.value for token in self.tokens if isinstance(token.value, Noun)]

    def says(self, pattern: str) -> bool:
        return re.search(rf"(?<!\w)(?:{pattern})(?!\w)", self.outline) is not None

    def has_only(self, *vocabularies: frozenset[str]) -> bool:
        known = FILLER.union(*vocabularies)
        return all(not token.value and token.text in known for token in self.tokens)

    def is_linked_by(self, *links: str) -> bool:
        return any(link in self.links for link in links)

    def take(self, token: Token) -> None:
        if isinstance(token.value, Time):
            self.times.append(token.value)
            self.opens_with_a_time |= not self.tokens or self.says(_LEADS_TO_A_TIME)
        elif isinstance(token.value, Amount):
            self.amounts.append(token.value)
        else:
            self.tokens.append(token)


def clauses_of(text: str, tokens: list[Token], nouns: Nouns, verbs: frozenset[str]) -> list[Clause]:
    clauses, index, start = [Clause(0, [])], 0, 0
    while index < len(tokens):
        token, last, link = tokens[index], clauses[-1], _link_at(tokens, index, nouns)
        ahead = " ".join(token.text for token in tokens[index : index + 2])
        index += len(link) or 1
        last.is_a_heading |= token.text == ":" or (token.text == "!" and last.outline == "N")
        if token.text in _STOPS:
            clauses.append(Clause(last.sentence + 1, []))
        elif link or token.text in _PAUSES:
            clauses += [Clause(last.sentence, [])] * bool(last.text)
            clauses[-1].links.append(" ".join(link) or (";" if token.text == ";" else ","))
        else:
            if _starts_the_main_clause(last, ahead, verbs):
                clauses.append(last := Clause(last.sentence, [","]))
            start = start if last.text else token.start
            last.text = text[start : token.end]
            last.take(token)
    for clause, following in pairwise([*clauses, Clause(-1, [])]):
        if following.sentence == clause.sentence and (not following.text or "," in following.links):
            links = following.links
            clause.closers += links[: links.index(",")] if "," in links else links
        first = next((t for t in clause.tokens if t.text not in ("please", "just", "now")), None)
        clause.opens_with_a_verb = bool(first and not first.value and first.text in verbs)
    return _with_appositions(_with_leading_times([clause for clause in clauses if clause.text]))


def _with_leading_times(clauses: list[Clause]) -> list[Clause]:
    """In "and then, after six, make tea", the links and the time belong to what follows."""
    result: list[Clause] = []
    for clause in clauses:
        lead = result[-1] if result and clause.links == [","] and clause.opens_with_a_verb else None
        if lead and lead.times and not lead.tokens and lead.is_linked_by("and", "then"):
            clause.links, clause.times = result.pop().links, lead.times + clause.times
            clause.opens_with_a_time = True
        result.append(clause)
    return result


def _starts_the_main_clause(last: Clause, ahead: str, verbs: frozenset[str]) -> bool:
    """As "put them" does, in "when they are clean put them away"."""
    if not last.tokens[1:]:
        return False
    verb, _, after = ahead.partition(" ")
    is_whole = last.is_linked_by(*SUBORDINATE, "while") and last.says("is|are|have|has")
    is_whole &= last.tokens[-1].text not in FILLER - _ENDS_A_CLAUSE
    is_whole |= bool(last.tokens[2:] and last.tokens[-1].value) and not last.says("let|have|make")
    is_main = bool(last.links and _MAIN.fullmatch(ahead))
    return is_main or (is_whole and verb in verbs and after in _OBJECTS)


def _with_appositions(clauses: list[Clause]) -> list[Clause]:
    """As in "bring my book, the one on the bed"."""
    result: list[Clause] = []
    for clause in clauses:
        owner = next((earlier for earlier in reversed(result) if earlier.nouns), None)
        is_another = clause.is_linked_by("and", "but", *EXCEPT, *WITHOUT)
        if is_another or not (owner and clause.says(_APPOSITION)):
            result.append(clause)
            continue
        end = next(index for index, token in enumerate(owner.tokens) if token.value)
        while end < len(owner.tokens) and owner.tokens[end].value:
            end += 1
        which = next(i for i, token in enumerate(clause.tokens) if token.text in ("one", "ones"))
        owner.tokens[end:end] = [
            clause.tokens[0]._replace(text="that"),
            *clause.tokens[which + 1 :],
        ]
        owner.times += clause.times
        owner.amounts += clause.amounts
    return result


def _link_at(tokens: list[Token], index: int, nouns: Nouns) -> list[str]:
    texts = ["" if token.value else token.text for token in tokens[index : index + 4]] + [""]
    link = next((link for link in _LINKS if texts[: len(link)] == link), [])
    before, after = tokens[index - 1].text if index else "", texts[1]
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


def _joins_rooms(tokens: list[Token], index: int, nouns: Nouns) -> bool:
    """Not as in "the lamp in the study and the hall light", where two things are meant."""
    rest = [token.value for token in tokens[index + 1 : index + 4] if token.text != "the"]
    before, after, next_ = (tokens[index - 1].value, *rest, None, None)[:3]
    is_qualifier = any(token.text == "in" for token in tokens[max(0, index - 3) : index])
    is_of_rooms = all(isinstance(side, Noun) and nouns.is_room(side) for side in (before, after))
    return is_of_rooms and not (is_qualifier and isinstance(next_, Noun))
