"""The meaning of a request's words: clauses, each with an act and with spans that have roles.

Every reader writes this form. Its spans are words of the sentence, so it does not depend on a home.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import NamedTuple


class Act(StrEnum):
    """What a clause does. The trained reader's weights name these, so the names must stay."""

    # Tasks. chores.yaml gives the verbs of each.
    PUT = auto()
    PUT_AWAY = auto()
    THROW_AWAY = auto()
    TAKE = auto()
    BRING = auto()
    CLEAN = auto()
    WATER = auto()
    TIDY = auto()
    EMPTY = auto()
    LOAD = auto()
    FILL = auto()
    TURN_ON = auto()
    TURN_OFF = auto()
    OPEN = auto()
    CLOSE = auto()
    COOK = auto()
    BOIL = auto()
    CHILL = auto()
    RECHARGE = auto()
    GO = auto()
    # The verb is vague or missing, as in "see to the plants" or "the window by 9:30".
    DO = auto()
    # The verb is none of these.
    OTHER = auto()
    # Needs that name no thing. chores.yaml gives the remedies.
    THIRSTY = auto()
    HUNGRY = auto()
    COLD = auto()
    HOT = auto()
    DARK = auto()
    BRIGHT = auto()
    BORED = auto()
    # Limits on the work.
    AVOID = auto()
    KEEP = auto()
    QUIET = auto()
    LIMIT = auto()
    IF = auto()
    UNLESS = auto()
    REMARK = auto()
    # Replies to what was said before.
    CHANGE = auto()
    CANCEL = auto()
    YES = auto()
    NO = auto()
    # Questions.
    ASK_STATE = auto()
    ASK_WHICH = auto()
    ASK_WHERE = auto()
    ASK_INSIDE = auto()
    ASK_LOG = auto()
    ASK_OTHER = auto()


class Role(StrEnum):
    """What a span is for. docs/request-words.md explains each, with an example."""

    THING = auto()
    THINGS = auto()
    ANY = auto()
    AT = auto()
    INTO = auto()
    ONTO = auto()
    TO = auto()
    WITH = auto()
    WITHOUT = auto()
    EXCEPT = auto()
    IS_ON = auto()
    IS_OFF = auto()
    IS_OPEN = auto()
    IS_CLOSED = auto()
    IS_DIRTY = auto()
    IS_CLEAN = auto()
    IS_DRY = auto()
    IS_WATERED = auto()
    IS_FULL = auto()
    IS_EMPTY = auto()
    IS_COOKED = auto()
    BY = auto()
    FROM = auto()
    WHEN = auto()
    UNTIL = auto()
    BETWEEN = auto()
    ASIDE = auto()
    AMOUNT = auto()
    THEN = auto()
    FIRST = auto()
    LAST = auto()
    AFTER = auto()
    BEFORE = auto()
    IN_ORDER = auto()
    OTHER = auto()


def _from_to(first: Act, last: Act) -> frozenset[Act]:
    acts = list(Act)
    return frozenset(acts[acts.index(first) : acts.index(last) + 1])


TASKS = _from_to(Act.PUT, Act.OTHER)
SWITCHING = _from_to(Act.TURN_ON, Act.CLOSE)
NEEDS = _from_to(Act.THIRSTY, Act.BORED)
QUESTIONS = _from_to(Act.ASK_STATE, Act.ASK_OTHER)
PROHIBITIONS = frozenset({Act.AVOID, Act.KEEP, Act.QUIET})
CONDITIONS = frozenset({Act.IF, Act.UNLESS})
REPLIES = _from_to(Act.CHANGE, Act.NO)

OBJECTS = frozenset({Role.THING, Role.THINGS, Role.ANY})
DESTINATIONS = frozenset({Role.INTO, Role.ONTO, Role.TO})
NOUNS = OBJECTS | DESTINATIONS | {Role.AT, Role.WITH, Role.WITHOUT, Role.EXCEPT}
STATES = frozenset(role for role in Role if role.startswith("is_"))
TIMES = frozenset({Role.BY, Role.FROM, Role.WHEN, Role.UNTIL, Role.BETWEEN})

_SENTENCE_END = re.compile(r"(?<![ap]\.m)[.!?]\W*$|\n\s*$")
_CLAUSE = re.compile(r"<(\w+)>([^<>]+)")
_PIECE = re.compile(r"\[(\w+) ([^\[\]]+)\]|([^\[\]]+)")


class Span(NamedTuple):
    """Some words, and their role. Words that have no role have None."""

    role: Role | None
    text: str


@dataclass(frozen=True)
class Clause:
    """An act, and all the words of its clause in their order."""

    act: Act
    spans: tuple[Span, ...]
    # The rules give the phrase of chores.yaml that they have found. It replaces the act's verbs.
    verb: str = ""

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans).strip()

    @property
    def quoted(self) -> str:
        """The words, without the punctuation and the "and" that join them to other clauses."""
        return re.sub(r"^\W*(?:(?:and|but) )?|\W+$", "", self.text)

    @property
    def loose_text(self) -> str:
        """The words that have no role, with a bar in the place of each span that has one."""
        return "".join(" | " if span.role else span.text for span in self.spans)

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search("".join(span.text for span in self.spans)))

    def find(self, roles: Iterable[Role]) -> list[Span]:
        wanted = set(roles)
        return [span for span in self.spans if span.role in wanted]

    def has(self, *roles: Role) -> bool:
        return bool(self.find(roles))

    def with_role(self, old: Collection[Role], new: Role | None) -> "Clause":
        """Return the clause in which each span with one of the old roles has the new one."""
        spans = (Span(new, span.text) if span.role in old else span for span in self.spans)
        return replace(self, spans=tuple(spans))


Meaning = tuple[Clause, ...]


class Reading(NamedTuple):
    """A meaning that the words may have, and its probability."""

    meaning: Meaning
    probability: float = 1.0


def parse_markup(line: str) -> Meaning:
    """Parse a line such as `<put> put [thing the cup] in [into the sink]`.

    Raise ValueError if it is malformed.
    """
    if not line.strip() or _CLAUSE.sub("", line.strip()):
        raise ValueError("each clause must start with its act, such as <put>, and have words")
    clauses = []
    for act, text in _CLAUSE.findall(line.strip()):
        if _PIECE.sub("", text):
            raise ValueError("a bracket is not matched, or a span has no words")
        spans = [
            Span(Role(role), words) if role else Span(None, loose)
            for role, words, loose in _PIECE.findall(text.lstrip())
        ]
        clauses.append(Clause(Act(act), tuple(spans)))
    return tuple(clauses)
