"""The rules, which read the documented phrases and the verbs of chores.yaml with no model.

A clause's nouns, times and amounts are found first. What is left must then be exactly one of the
known patterns, so the rules never pass over a word.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ros_value_planner.reasoner.requests.reading.english import (
    ANY_ONE,
    DETERMINERS,
    EVERY,
    either,
    stem,
    words,
)
from ros_value_planner.reasoner.requests.reading.meaning import (
    DESTINATIONS,
    OBJECTS,
    REPLIES,
    TASKS,
    Act,
    Clause,
    Meaning,
    Role,
    Span,
)
from ros_value_planner.reasoner.requests.reading.quantities import find_amounts
from ros_value_planner.reasoner.requests.reading.times import find_times

_WORD = re.compile(r"[\w']+(?:-\w+)*|\S")
_CLAUSE_BREAK = re.compile(
    r"[,;:.!?\n]+(?!\d)\s*|(?= (?:and|but|then|so|before you|after you)\b)(?<!\band)(?<!\bbut) "
)
_COURTESY = either(
    """please; pls; kindly; thanks; thank you; hi; hello; robot; now; also; for me; and; but; so
    (?:could|can|would|will) you"""
)
_ORDER_WORDS = {
    Role.THEN: either("then; after that; afterwards; once that(?:'s| is) done; finally"),
    Role.FIRST: "first",
    Role.LAST: "last",
    Role.BEFORE: "before(?= you )",
    Role.AFTER: "after(?= you )",
    Role.IN_ORDER: "in (?:that|this) order",
    Role.BY: "(?:by|before) then",
    Role.UNTIL: "until then",
}
_ROLE_OF_PREPOSITION = {
    "except": Role.EXCEPT,
    "into": Role.INTO,
    "onto": Role.ONTO,
    "to": Role.TO,
    "with": Role.WITH,
    "using": Role.WITH,
    **dict.fromkeys(("in", "on", "from", "by", "beside", "near", "of"), Role.AT),
}
_PREPOSITION = re.compile(rf"\b({'|'.join(_ROLE_OF_PREPOSITION)}) $")
_MOVING_VERBS = words("take get fetch bring carry move")
_PRONOUNS = words("it them there here everything")
_BUDGET = either(
    """(?:(?:use|using|spend|on|for) )?(?:under|less than|at most|no more than) #(?: of \\w+)?
    (?:use )?#(?: of \\w+)? (?:at most|max); ^\\W*#\\W*$"""
)
_DO_NOT = "(?:do not|don't|never)"
# In these patterns, N stands for the nouns of a clause.
_PATTERNS = {
    Act.LIMIT: either("(?:all |everything |be )?(?:finish|finished|done)?"),
    Act.AVOID: either(
        f"{_DO_NOT} (?:use|touch|enter|go) N; (?:stay|keep) out N; avoid N; leave N alone"
    ),
    Act.QUIET: either("keep N quiet; no noise N; be quiet(?: N)?"),
    Act.REMARK: either("(?:i|we) (?:leave|go out); (?:the |my |our )?guests (?:come|arrive)"),
    Act.YES: either("yes; ok; okay"),
    Act.NO: "no",
    Act.CANCEL: either("never mind; cancel that"),
}


class Verb(NamedTuple):
    """The act that a verb phrase has, and the prepositions that come before its destination."""

    act: Act
    prepositions: frozenset[str]


class Vocabulary(NamedTuple):
    """The words of one home and its chores."""

    # This returns how many of the first words form a noun. It is 0 if they form none.
    noun_length: Callable[[Sequence[str]], int]
    adjectives: Collection[str]
    # The key "" is for a clause that has no verb.
    verbs: Mapping[str, Verb]
    # These phrases rule a thing out, as "by hand" does.
    shuns: Collection[str]


class RuleReading(NamedTuple):
    """A meaning, in which each clause that the rules could not read has the act `other`."""

    meaning: Meaning
    is_complete: bool


@dataclass(frozen=True)
class RuleReader:
    """Reads normalised text, with the words of one home."""

    vocabulary: Vocabulary

    def read(self, text: str) -> RuleReading:
        clauses: list[Clause] = []
        for spans in self._split(text):
            previous = clauses[-1] if clauses and not clauses[-1].ends_sentence else None
            clause = self._clause(spans, previous)
            if previous and clause is None:
                clauses[-1] = replace(previous, spans=previous.spans + spans)
            else:
                clauses.append(clause or Clause(Act.LIMIT, spans))
        if len(clauses) > 1:
            # A reply among other clauses may take any of them back.
            clauses = [replace(c, act=Act.OTHER) if c.act in REPLIES else c for c in clauses]
        is_complete = bool(clauses) and all(clause.act is not Act.OTHER for clause in clauses)
        return RuleReading(tuple(clauses), is_complete)

    def _split(self, text: str) -> Iterator[tuple[Span, ...]]:
        """Yield the spans of each clause. A list of nouns stays in one clause."""
        exact = [(start, end, role) for start, end, role in find_times(text)]
        exact += [(start, end, Role.AMOUNT) for start, end in find_amounts(text)]
        patterns = [*_ORDER_WORDS.items(), *((Role.WITHOUT, shun) for shun in self._shuns())]
        for role, pattern in patterns:
            exact += [(*match.span(), role) for match in re.finditer(rf"\b{pattern}\b", text)]
        breaks = [
            match.end()
            for match in _CLAUSE_BREAK.finditer(text)
            if not any(start < match.end() <= end for start, end, _ in exact)
        ]
        pending: list[Span] = []
        for first, last in zip([0, *breaks], [*breaks, len(text)], strict=True):
            spans = []
            for start, end, role in sorted(exact, key=lambda found: (found[0], -found[1])):
                if first <= start and end <= last:
                    spans += [*self._with_nouns(text[first:start]), Span(role, text[start:end])]
                    first = end
            spans += self._with_nouns(text[first:last])
            if pending and not _continues_list(pending, spans):
                yield tuple(pending)
                pending = []
            pending += [span for span in spans if span.text]
        if pending:
            yield tuple(pending)

    def _shuns(self) -> list[str]:
        return [re.escape(phrase) for phrase in self.vocabulary.shuns]

    def _with_nouns(self, text: str) -> list[Span]:
        """Mark each noun phrase, with the role that its preposition usually gives it."""
        tokens = list(_WORD.finditer(text))
        texts = [token[0] for token in tokens]
        spans = []
        position = index = 0
        while index < len(tokens):
            length = self._phrase_length(texts[index:])
            opening = _outline([Span(None, text[: tokens[index].start()])])
            is_verb = self._is_verb(texts[index]) and opening in ("", "you")
            # "Washing" is also a noun, but not in "the plate needs washing".
            is_needed = index > 0 and texts[index - 1] in ("need", "needs")
            if not length or is_needed or (is_verb and self._phrase_length(texts[index + 1 :])):
                index += 1
                continue
            start, end = tokens[index].start(), tokens[index + length - 1].end()
            role = _role_of_noun(text[position:start], texts[index])
            spans += [Span(None, text[position:start]), Span(role, text[start:end])]
            position = end
            index += length
        return [*spans, Span(None, text[position:])]

    def _phrase_length(self, texts: list[str]) -> int:
        """Return how many of the first words are a noun phrase, such as "the dirty mug"."""
        if texts[:2] == ["the", "one"]:
            return 2
        if texts and texts[0] in _PRONOUNS:
            return 1
        index = length = 0
        while index < len(texts):
            if noun := self.vocabulary.noun_length(texts[index:]):
                length = index = index + noun
            elif not length and (
                texts[index] in DETERMINERS or texts[index] in self.vocabulary.adjectives
            ):
                index += 1
            else:
                break
        return length

    def _is_verb(self, phrase: str) -> bool:
        return phrase in self.vocabulary.verbs

    def _clause(self, spans: tuple[Span, ...], previous: Clause | None) -> Clause | None:
        """Return the clause, or None if it has only words of courtesy."""
        unread = Clause(Act.OTHER, spans)
        outline = _outline(spans)
        if not outline and not any(span.role for span in spans):
            return None
        is_question = "?" in unread.text and not re.search(
            r"\b(?:could|can|w\w+) you ", unread.text
        )
        if is_question or sum(span.role in OBJECTS for span in spans) > _listed(spans):
            return unread
        for act, pattern in _PATTERNS.items():
            if re.fullmatch(pattern, outline):
                return Clause(act, _as_objects(spans) if "N" in outline else spans)
        if re.fullmatch(rf"{_DO_NOT} .* N", outline) and unread.has(Role.UNTIL):
            spans = tuple(s._replace(role=Role.FROM) if s.role is Role.UNTIL else s for s in spans)
            outline = re.sub(_DO_NOT, "", outline)
        if outline == "N" and unread.find(OBJECTS)[:1] == [Span(Role.THING, "the one")]:
            return Clause(Act.CHANGE, spans)
        # What is for the speaker has no other destination, as in "bring me the book on the bed".
        if " me " in outline:
            verb = self._verb(outline) or self._verb(outline.replace(" me ", " "))
            return Clause(self.vocabulary.verbs[verb].act, spans, verb) if verb else unread
        verb = self._verb(outline)
        if verb is None:
            return unread
        # "And the lamp by six" shares the verb of the clause before it.
        if not verb and previous and previous.verb:
            verb = previous.verb
        elif not verb and previous and previous.act not in TASKS:
            return unread
        # In "take the book on the bed", the bed may say where the book is, or where it is to go.
        if verb in _MOVING_VERBS and unread.has(Role.AT) and not unread.find(DESTINATIONS):
            return unread
        act, prepositions = self.vocabulary.verbs.get(verb, Verb(Act.DO, frozenset()))
        return Clause(act, _with_destination(spans, prepositions), verb)

    def _verb(self, outline: str) -> str | None:
        """Return the verb phrase that these words are. It is "" if there are only nouns."""
        texts = [word for word in outline.split() if word != "N"]
        phrase = " ".join(texts)
        if not texts or self._is_verb(phrase):
            is_statement = outline.startswith("N") and len(phrase) > len("off")
            return None if is_statement and phrase not in ("away", "back") else phrase
        # These are "the plants need watering" and "have the laundry done".
        if re.fullmatch(
            r"N needs? \w+ing(?: \w+)?|(?:have |get )?N done|(?:have|get) N \w+ed", outline
        ):
            stems = [stem(word) for word in texts if word not in ("need", "needs", "have", "get")]
            verbs = self.vocabulary.verbs
            return next((verb for verb in verbs if list(map(stem, verb.split())) == stems), None)
        return None


def _with_destination(spans: tuple[Span, ...], prepositions: frozenset[str]) -> tuple[Span, ...]:
    """Make the first "in" or "on" the destination, if the verb takes one and has none."""
    places = [
        (index, match[1])
        for index, span in enumerate(spans)
        if span.role is Role.AT and (match := _PREPOSITION.search(spans[index - 1].text))
    ]
    places = [place for place in places if place[1] in prepositions]
    if not places or any(span.role in DESTINATIONS | {Role.EXCEPT} for span in spans):
        return spans
    index, preposition = places[0]
    role = Role.INTO if preposition == "in" else Role.ONTO
    return (*spans[:index], spans[index]._replace(role=role), *spans[index + 1 :])


def _role_of_noun(before: str, first_word: str) -> Role:
    if match := _PREPOSITION.search(before):
        is_particle = match[1] == "on" and re.search(r"\b(?:turn|switch|put|power) on $", before)
        if not is_particle:
            return _ROLE_OF_PREPOSITION[match[1]]
    if first_word in ANY_ONE:
        return Role.ANY
    return Role.THINGS if first_word in EVERY else Role.THING


def _outline(spans: Sequence[Span]) -> str:
    """Return the words that are not accounted for yet, with one N for each run of nouns."""
    text = ""
    for role, words_of_span in spans:
        if role is None:
            text += words_of_span
        elif role is Role.AMOUNT:
            text += "#"
        elif role in OBJECTS:
            text += "N"
        elif role in _ROLE_OF_PREPOSITION.values():
            text = _PREPOSITION.sub("", text) + "N"
        elif role in (Role.BEFORE, Role.AFTER):
            text += "could"  # The "you" that follows is then taken for courtesy.
    text = re.sub(rf"\b{_COURTESY}\b|[,;:.!?]", " ", re.sub(_BUDGET, "", text))
    return re.sub(r"N(?: N)+", "N", " ".join(text.split()))


def _continues_list(before: Sequence[Span], spans: Sequence[Span]) -> bool:
    """Return whether these words go on with a list of things, as "and the cheese in the bin"."""
    marked = [span.role for span in before if span.role]
    ends_with_thing = bool(marked) and marked[-1] in OBJECTS and _outline(before).endswith("N")
    is_open = ends_with_thing and not Clause(Act.OTHER, tuple(before)).ends_sentence
    roles = [span.role for span in spans if span.role]
    starts_with_thing = bool(roles) and roles[0] in OBJECTS and _outline(spans).startswith("N")
    return is_open and starts_with_thing


def _listed(spans: Sequence[Span]) -> int:
    """Return how many things a clause may have: one, and another for each "and" or comma."""
    return 1 + sum(len(re.findall(r"\band\b|,", span.text)) for span in spans if not span.role)


def _as_objects(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """In "stay out of the study", the study is the thing that is meant, and not where it is."""
    if any(span.role in OBJECTS for span in spans):
        return spans
    places = Role.AT, Role.INTO, Role.TO
    return tuple(span._replace(role=Role.THING) if span.role in places else span for span in spans)
