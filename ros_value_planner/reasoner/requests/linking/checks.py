"""Checking a clause against the few words that a reader must never overlook, such as "don't"."""

import re
from dataclasses import replace

from ros_value_planner.reasoner.requests.reading.meaning import (
    DESTINATIONS,
    OBJECTS,
    PROHIBITIONS,
    QUESTIONS,
    SWITCHING,
    TASKS,
    Act,
    Clause,
    Role,
    Span,
)

_FORBIDS = re.compile(
    r"^\W*(?:(?:and|but|so|please|just) )*(?:don'?t|do not|never|without|no need to)\b"
    r"(?! (?:forget|you (?:think|want)|mind|let|leave|suppose|worry|know)\b)"
)
_STOPS_DOING = re.compile(
    r"^\W*(?:(?:and|but|so|please|just|you can|can you|could you) )*"
    r"(?:stop|quit|cease|no more|enough) (?!washing machine)\w+ing(?: \w+)? +\|"
)
_OR = re.compile(r"\W*n?or\b")
_LEAVES_ALONE = re.compile(r"^[^|]*\bleave +\| +(?:\w+ )?(?:alone|where (?:it is|they are))\b")
_BEFORE_THAT_TASK = re.compile(r"before you (?:do|start(?: on)?|begin) (?:that|this|it|anything.*)")
_VAGUE = re.compile(r"(?:the|that) (?:thing\w*|machine|gadget|device)")
_PLACE_AND_PURPOSE = re.compile(r"(?P<place>.+?) (?P<purpose>(?:that|which|you|we|i) .+)")
WAITS = re.compile(r"\b(?:wait|hold|leave|not|never|dont)\b|n't")


def checked(clause: Clause, before: Clause | None) -> Clause:
    """Return the clause with the act and the roles that its small words call for."""
    text = clause.loose_text
    # Markup and bare punctuation are not speech, so no reader can know what they ask for.
    if re.search(r"[<>={}]|&\w+;|\$[a-z]", clause.text) or not re.search(r"\w", clause.text):
        return Clause(Act.OTHER, (Span(None, "".join(span.text for span in clause.spans)),))
    # In "don't wash the plate or wipe the table", both are forbidden.
    goes_on_forbidding = before and before.act in PROHIBITIONS and _OR.match(text)
    if clause.act in TASKS and (goes_on_forbidding or _LEAVES_ALONE.search(text)):
        return replace(clause, act=Act.AVOID, verb="")
    # "Stop playing the radio" turns it off, but "stop watering the plant" must not water it.
    ends_something = clause.act is Act.TURN_OFF and not re.search(r"\b(?:off|out)\b", text)
    if clause.act in TASKS and _STOPS_DOING.match(text) and not ends_something:
        return replace(clause, act=Act.AVOID, verb="")
    if clause.act in TASKS - {Act.OTHER} and _FORBIDS.match(text):
        # "Don't wash it before six" gives a start, and "don't wash it" forbids it.
        is_late = any(re.search("after|later", span.text) for span in clause.find([Role.BY]))
        if not clause.has(Role.BY, Role.UNTIL, Role.FROM):
            return replace(clause, act=Act.AVOID, verb="")
        return clause if is_late else clause.with_role([Role.BY, Role.UNTIL], Role.FROM)
    if WAITS.search(text) and any(re.match("un?til|till", s.text) for s in clause.find([Role.BY])):
        return clause.with_role([Role.BY], Role.UNTIL)
    if clause.act in QUESTIONS and re.match(r"(?:should|shall|may|must) (?:i|we)\b", clause.text):
        return replace(clause, act=Act.ASK_OTHER)
    # A time that is ruled out, as in "any day but today", is none that a task can have.
    if (
        clause.act is not Act.REMARK
        and clause.act not in PROHIBITIONS
        and any(
            re.search(rf"\b(?:not|day but|except) {re.escape(span.text)}\W*$", clause.text)
            for span in clause.find([Role.WHEN])
        )
    ):
        return clause.with_role([Role.WHEN], Role.OTHER)
    # One word before a colon, such as "Jobs:", only heads a list.
    if clause.act is Act.ASK_OTHER and re.fullmatch(r"(?!never|not?\b|dont)\w+:", clause.text):
        return replace(clause, act=Act.REMARK)
    clause = _with_whole_description(replace(clause, spans=tuple(map(_as_order, clause.spans))))
    if clause.act is Act.PUT and not clause.find(DESTINATIONS):
        return _with_word_marked(clause, "there", Role.TO)
    if clause.act in SWITCHING and not clause.has(Role.AT):
        return _with_word_marked(clause, "here", Role.AT)
    return clause


def _as_order(span: Span) -> Span:
    """Make "before you do that" a word of order. It is not a deadline."""
    is_order = span.role is Role.BY and _BEFORE_THAT_TASK.fullmatch(span.text)
    return span._replace(role=Role.BEFORE) if is_order else span


def _with_whole_description(clause: Clause) -> Clause:
    """In "the thing in the hall that makes light", join the purpose to the thing."""
    spans = clause.spans
    for index, (thing, _, place) in enumerate(zip(spans, spans[1:], spans[2:], strict=False)):
        match = _PLACE_AND_PURPOSE.fullmatch(place.text)
        if match and place.role and thing.role in OBJECTS and _VAGUE.fullmatch(thing.text):
            described = Span(thing.role, f"the thing {match['purpose']}")
            middle = described, spans[index + 1], Span(Role.AT, match["place"])
            return replace(clause, spans=(*spans[:index], *middle, *spans[index + 3 :]))
    return clause


def _with_word_marked(clause: Clause, word: str, role: Role) -> Clause:
    """Give this role to the word, if it comes after the clause's last span."""
    *spans, last = clause.spans
    match = re.search(rf"\b{word}\b", last.text)
    if last.role or not (spans and match):
        return clause
    before, after = last.text[: match.start()], last.text[match.end() :]
    return replace(clause, spans=(*spans, Span(None, before), Span(role, word), Span(None, after)))
