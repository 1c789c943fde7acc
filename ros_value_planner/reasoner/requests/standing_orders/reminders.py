"""Reading a reminder: when it is due, whom it is for, and what it says."""

import re
from dataclasses import replace

from ros_value_planner.messages.requests import ReadResponse
from ros_value_planner.reasoner.requests.linking.composer import Setting
from ros_value_planner.reasoner.requests.linking.draft import UnclearError
from ros_value_planner.reasoner.requests.reading.meaning import Role
from ros_value_planner.reasoner.requests.standing_orders.hours import (
    SEPARATELY,
    Assumptions,
    take_one_time,
)
from ros_value_planner.reasoner.requests.standing_orders.occasions import occasion_of
from ros_value_planner.reasoner.requests.standing_orders.repeats import (
    GAP,
    ONE_OCCASION,
    UNREAD_REPEAT,
)
from ros_value_planner.reasoner.requests.standing_orders.sentences import (
    OrderSentence,
    reminder_in,
    without_gaps,
)
from ros_value_planner.world.requests.model import OrderTerms
from ros_value_planner.world.requests.order_terms import occasion_text
from ros_value_planner.world.requests.recurrence import WITHIN_A_DAY

_SECOND_PERSON = {"my": "your", "our": "your", "me": "you", "i": "you", "myself": "yourself"}
_SECOND_PERSON |= {"i'm": "you're", "i am": "you are", "i was": "you were", "mine": "yours"}


def read_reminder(sentence: OrderSentence, setting: Setting) -> ReadResponse:
    """Return the order that the words of a reminder give. Raises UnclearError."""
    assumed = Assumptions()
    terms, rest = _occasion_and_rest(_with_name_for_pronoun(sentence), setting, assumed)
    found = reminder_in(rest)
    if found is None:
        raise UnclearError(SEPARATELY)
    who, what = found
    # What stands between "remind me" and "to" can only say when.
    unread = re.search(rf"\bremind {who},? (?!to\b|that\b|about\b|of\b|please\b)(\w.*)", rest)
    is_bounded = terms and not terms.once and ONE_OCCASION.search(what)
    if not terms or (unread and ":" not in rest) or is_bounded or UNREAD_REPEAT.search(what):
        raise UnclearError("I could not tell when. When shall I remind you?")
    person = _person(who, setting)
    if who in ("me", "us"):
        pattern = "|".join(sorted(_SECOND_PERSON, key=len, reverse=True))
        what = re.sub(rf"\b(?:{pattern})\b(?!')", lambda word: _SECOND_PERSON[word[0]], what)
    what = what or terms.event or "it is the time that you asked for"
    terms = replace(terms, reminder=what, person=person)
    request = replace(setting.asked.request, standing=terms, notes=tuple(assumed.notes))
    question = f"Shall I, {occasion_text(terms)}, remind {person or 'you'}: {what}?"
    return ReadResponse(request, confirmation=question if assumed.is_in_doubt else "")


def _occasion_and_rest(
    sentence: OrderSentence, setting: Setting, assumed: Assumptions
) -> tuple[OrderTerms, str]:
    """Return the terms that say when, which may be empty, and the words without them."""
    repeat = sentence.repeat
    if not (sentence.event or repeat.is_repeated or (sentence.is_repeated and repeat.has_time)):
        head, _, tail = sentence.text.partition(GAP)
        terms, head = take_one_time(head, setting.now, assumed)
        return terms, without_gaps(head + tail)
    if not (sentence.event or repeat.has_time or repeat.frequency in WITHIN_A_DAY):
        raise UnclearError("At what time shall I remind you?")
    terms = occasion_of(sentence, sentence.rest, setting, assumed)
    if terms.by:
        terms = replace(terms, at=terms.at or (terms.by,), by="")
    return terms, sentence.rest


def _with_name_for_pronoun(sentence: OrderSentence) -> OrderSentence:
    """Both "remind Sam when he gets home" and "when Sam gets home, remind him" are about Sam."""
    event = sentence.event
    found = reminder_in(sentence.rest)
    if event and found and event.subject in ("he", "she"):
        is_another = found[0] not in ("me", "us")
        return replace(sentence, event=event._replace(subject=found[0])) if is_another else sentence
    if event and event.has_a_name:
        gapped = re.sub(r"(?<=\bremind )(?:him|her)\b", event.subject, sentence.gapped, count=1)
        return replace(sentence, gapped=gapped)
    return sentence


def _person(who: str, setting: Setting) -> str:
    if who in ("me", "us", "everyone"):
        return ""
    noun = setting.phrase_reader().references.resolve(who, Role.TO).narrowed(setting.nouns.people)
    named = noun.narrowed(setting.choices).things or noun.things
    if len(named) != 1:
        raise UnclearError(f"Who is {who}?", named)
    return named[0]
