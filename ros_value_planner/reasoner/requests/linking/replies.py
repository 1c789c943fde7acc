"""Corrections in a request, and follow-ups that answer a question or change the last request."""

import contextlib
import re
from dataclasses import replace
from typing import NamedTuple

from ros_value_planner.messages.requests import FollowUp
from ros_value_planner.reasoner.requests.linking.composer import Setting, compose
from ros_value_planner.reasoner.requests.linking.draft import UnclearError
from ros_value_planner.reasoner.requests.linking.nouns import Noun
from ros_value_planner.reasoner.requests.linking.references import content_words, words_of
from ros_value_planner.reasoner.requests.reading.english import EVERY, PREPOSITIONS, PRONOUNS
from ros_value_planner.reasoner.requests.reading.meaning import (
    DESTINATIONS,
    NOUNS,
    OBJECTS,
    REPLIES,
    TASKS,
    TIMES,
    Act,
    Clause,
    Meaning,
    Role,
    Span,
)
from ros_value_planner.reasoner.requests.reading.times import find_times, named_day
from ros_value_planner.world.requests.model import Request

# A new value replaces the last span that has a role of the same family.
_FAMILIES = OBJECTS, DESTINATIONS | {Role.WITH}, TIMES, {Role.AMOUNT}, {Role.AT}
_TAKES_BACK = re.compile(r"\b(?:leave|forget|never mind|skip|not) +\|\W*$")
_RETRACTS = re.compile(r"\W*(?:(?:or|actually|oh) )?no(?: wait)?,")
_ADDS = re.compile(r"\b(?:same|likewise|too|also|as well)\b")
_HALF_OF_DAY = re.compile(r"(?<![a-z])[ap]\.?m\b|morning|afternoon|evening|tonight")
_DECLINING = Act.NO, Act.CANCEL


class Standing(NamedTuple):
    """A request as it stands after its corrections and follow-ups."""

    meaning: Meaning = ()
    choices: tuple[str, ...] = ()
    follow_up: FollowUp = FollowUp.NONE


def continued(earlier: Standing, meaning: Meaning, setting: Setting) -> Standing:
    """Return the request after these new words, which may follow up on the earlier ones."""
    said = [clause for clause in meaning if clause.act is not Act.REMARK]
    acts = {clause.act for clause in said}
    has_values = any(span.role for clause in said for span in clause.spans)
    if earlier.meaning and (chosen := _answer(earlier, meaning, setting)):
        return Standing(earlier.meaning, earlier.choices + chosen, FollowUp.CHANGES)
    if acts == {Act.YES}:
        return earlier._replace(follow_up=FollowUp.AGREES)
    if acts and acts.issubset(_DECLINING) and not has_values:
        return Standing(follow_up=FollowUp.WITHDRAWS)
    before = _ended(earlier.meaning)
    if not (before and said and (said[0].act in REPLIES or acts == {Act.LIMIT})):
        # A new request may still say "it" for what the earlier one named.
        says_it = any(s.text in ("it", "them") for clause in said for s in clause.find(OBJECTS))
        context = _as_remarks(before) if says_it else ()
        return Standing(context + _corrected(meaning, setting))
    if said[0].act in _DECLINING and not said[0].find(OBJECTS) and Act.CHANGE not in acts:
        before = _as_remarks(before)
    return Standing(_corrected(before + meaning, setting), earlier.choices, FollowUp.CHANGES)


def _answer(earlier: Standing, meaning: Meaning, setting: Setting) -> tuple[str, ...]:
    """Return the things that the words choose, if they answer a question about the request."""
    if any(c.verb or c.act not in REPLIES | {Act.DO, Act.REMARK, Act.LIMIT} for c in meaning):
        return ()
    setting = replace(setting, choices=(*setting.choices, *earlier.choices))
    questions = compose(earlier.meaning, setting).build_request(Request()).ambiguities
    spans = [span for clause in meaning for span in clause.find(NOUNS)]
    phrases = setting.phrase_reader()
    chosen: list[str] = []
    for question in questions:
        options = Noun("", question.options)
        for span in spans:
            content = [word for word in content_words(span.text) if word not in ("one", "ones")]
            if not EVERY.isdisjoint(span.text.split()):
                return question.options
            with contextlib.suppress(UnclearError):
                fitting = phrases.references.restrict(options, content)
                if fitting.things == options.things and content:
                    named = phrases.place_of(span)
                    fitting = options.narrowed(named.things)
                    if not fitting.things:
                        fitting = setting.nouns.narrow_to_place(options, named)
                options = fitting if fitting.things else options
        if len(options.things) == 1:
            chosen += options.things
    return tuple(chosen)


def _corrected(meaning: Meaning, setting: Setting) -> Meaning:
    """Apply each clause that changes or takes back what was said before it."""
    clauses: list[Clause] = []
    for index, said in enumerate(meaning):
        takes_back = said.act is Act.CHANGE and _TAKES_BACK.search(said.loose_text)
        clause = (
            replace(said, act=Act.CANCEL)
            if takes_back and not said.find(TIMES | DESTINATIONS)
            else said
        )
        is_before_change = any(later.act is Act.CHANGE for later in meaning[index + 1 :][:1])
        tasks = [earlier for earlier in clauses if earlier.act in TASKS]
        # "The same for the bowl" adds a task, and replaces none.
        if clause.act is Act.CHANGE and tasks and _ADDS.search(clause.loose_text):
            destination = () if clause.find(DESTINATIONS) else tasks[-1].find(DESTINATIONS)
            clause = Clause(tasks[-1].act, (*destination, *clause.spans), tasks[-1].verb)
        # In "open it, no, shut it", the new task takes the place of the last one.
        if clause.act in TASKS and _RETRACTS.match(clause.text):
            clauses = _taken_back(clauses, tasks[-1:])
        is_bare = clause.act is Act.CHANGE and not any(span.role for span in clause.spans)
        is_before_task = any(later.act in TASKS for later in meaning[index + 1 :][:1])
        if is_bare and is_before_task and _RETRACTS.fullmatch(clause.text):
            clause, is_bare = replace(clause, act=Act.CANCEL), False
        # "No, sorry" says nothing by itself, if the clause beside it has the new value.
        beside = (*meaning[:index][-1:], *meaning[index + 1 :][:1])
        if is_bare and any(c.act is Act.CHANGE and c.find(Role) for c in beside):
            continue
        if clause.act is Act.CHANGE and any(earlier.act is not Act.REMARK for earlier in clauses):
            _change(clauses, clause, setting)
        elif clause.act is Act.CHANGE:
            clauses.append(replace(clause, act=Act.OTHER))
        elif clause.act is Act.CANCEL and clause.find(OBJECTS):
            clauses.append(clause)
        elif "yet" in clause.text and clause.act in _DECLINING and tasks and tasks[-1].find(TIMES):
            # In "close it this evening, not yet", nothing is taken back.
            continue
        elif clause.act in _DECLINING and not is_before_change:
            clauses = _taken_back(clauses, tasks[-1:])
        elif clause.act not in REPLIES:
            clauses.append(clause)
    return tuple(clauses)


def _taken_back(clauses: list[Clause], tasks: list[Clause]) -> list[Clause]:
    """Return the clauses, with these tasks turned into remarks."""
    return [_as_remarks((clause,))[0] if clause in tasks else clause for clause in clauses]


def _change(clauses: list[Clause], change: Clause, setting: Setting) -> None:
    values = [span for span in change.spans if span.role and span.text not in PRONOUNS]
    # "Not the milk, the juice" names the old value too.
    old = [content_words(span.text) for clause in clauses for span in clause.spans if span.role]
    values = [span for span in values if content_words(span.text) not in old]
    # In "give it to Ann, I mean Bob", the reader does not know that the last word is a name.
    if not values and any(clause.has(Role.TO) for clause in clauses):
        people = [word for word in words_of(change.text) if word in setting.nouns.people]
        values = [Span(Role.TO, name) for name in people if [name] not in old][-1:]
    if not values:
        clauses.append(replace(change, act=Act.OTHER))
    while values:
        first = _with_likely_role(values.pop(0), clauses, setting)
        new = [first]
        while values and first.role in NOUNS and values[0].role in (Role.AT, first.role):
            new += [Span(None, " "), values.pop(0)]
        _replace_last(clauses, new, setting)


def _with_likely_role(span: Span, clauses: list[Clause], setting: Setting) -> Span:
    """In "put it in the fridge, no, the cupboard", the cupboard is a destination."""
    if span.role in OBJECTS and find_times(f"at {span.text}") == [
        (0, len(span.text) + 3, Role.WHEN)
    ]:
        return span._replace(role=Role.WHEN)
    destinations = [each for clause in clauses for each in clause.find(DESTINATIONS)]
    if span.role in OBJECTS and destinations:
        with contextlib.suppress(UnclearError):
            noun = setting.phrase_reader().references.resolve(span.text, Role.THING)
            if not setting.nouns.are_items(noun):
                return span._replace(role=destinations[-1].role)
    # A place answers "where is it to go?", if the last task is to put and has no destination.
    last = next((clause for clause in reversed(clauses) if clause.act in TASKS), None)
    if span.role is Role.AT and last and last.act is Act.PUT and not last.find(DESTINATIONS):
        return span._replace(role=Role.TO)
    return span


def _replace_last(clauses: list[Clause], new: list[Span], setting: Setting) -> None:
    """Put the new spans in the place of the last one like them, or else into the last clause."""
    role = new[0].role
    family = next((roles for roles in _FAMILIES if role in roles), {role})
    asking = [index for index, clause in enumerate(clauses) if clause.act is not Act.REMARK]
    for index in reversed(asking[-1:] if role is Role.AT else asking):
        spans = clauses[index].spans
        for at in reversed([at for at, span in enumerate(spans) if span.role in family]):
            end = at + 1
            # The old thing's place goes with it.
            while role in NOUNS and [span.role for span in spans[end : end + 2]] == [None, Role.AT]:
                end += 2
            new[0] = _completed(new[0], spans[at], setting)
            clauses[index] = replace(clauses[index], spans=(*spans[:at], *new, *spans[end:]))
            return
    last = clauses[asking[-1]]
    *spans_before, end_span = (*last.spans, Span(None, "")) if last.spans[-1].role else last.spans
    clauses[asking[-1]] = replace(last, spans=(*spans_before, Span(None, " "), *new, end_span))


def _completed(new: Span, old: Span, setting: Setting) -> Span:
    """Take from the old span what the new one leaves out: a time's role and day, or a noun."""
    if new.role in TIMES:
        has_preposition = new.text.split()[0] in PREPOSITIONS | {"before", "after", "until"}
        day = "" if named_day(new.text) else named_day(old.text)
        half = None if _HALF_OF_DAY.search(new.text) else _HALF_OF_DAY.search(old.text)
        is_clock = not (named_day(new.text) or re.search("min|hour", new.text))
        parts = new.text, half[0] if half and is_clock else "", day
        return Span(new.role if has_preposition else old.role, " ".join(filter(None, parts)))
    if new.role not in OBJECTS:
        return new
    nouns = setting.nouns
    *modifiers, head = content_words(new.text)
    old_head = content_words(old.text)[-1]
    if head in ("one", "ones"):
        return new._replace(text=" ".join([*modifiers, old_head]))
    # In "the kitchen light, no, the hall", it is the hall's light.
    new_noun, old_noun = nouns.find([*modifiers, head]), nouns.find([old_head])
    if new_noun and old_noun and nouns.is_room(new_noun) and not nouns.is_room(old_noun):
        return new._replace(text=f"{new.text} {old_head}")
    return new


def _ended(meaning: Meaning) -> Meaning:
    if not meaning or meaning[-1].ends_sentence:
        return meaning
    return (*meaning[:-1], replace(meaning[-1], spans=(*meaning[-1].spans, Span(None, ". "))))


def _as_remarks(meaning: Meaning) -> Meaning:
    """Return clauses that ask for nothing, but still say what a later "it" means."""
    return tuple(
        Clause(Act.REMARK, tuple(s if s.role in NOUNS else Span(None, s.text) for s in each.spans))
        for each in meaning
    )
