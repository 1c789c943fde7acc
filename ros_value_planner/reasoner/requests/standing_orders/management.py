"""Words about the standing orders that there are: asking for them, and withdrawing them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ros_value_planner.messages.requests import ReadRequest, ReadResponse
from ros_value_planner.messages.standing_orders import StandingOrder
from ros_value_planner.reasoner.requests.reading.english import (
    DETERMINERS,
    PREPOSITIONS,
    either,
    stem,
    words,
)
from ros_value_planner.reasoner.requests.reading.quantities import NUMBER_WORDS
from ros_value_planner.reasoner.requests.standing_orders.repeats import take_repeat
from ros_value_planner.reasoner.requests.standing_orders.sentences import NOTHING
from ros_value_planner.world.requests.model import Ambiguity

_ORDERS = r"(?P<kind>standing orders?|orders?|reminders?|routines?)"
_LISTS = re.compile(
    rf"{NOTHING}(?:what|which|list|show|tell me|do (?:i|we|you) have|are there)"
    rf"(?: (?:are|is|me|my|our|your|the|all|any|of|what|current))* {_ORDERS}"
    rf"(?: (?:do|have|i|we|you|got|are|is|there|set|given))*{NOTHING}"
)
_END = either("cancel; withdraw; delete; remove; drop; stop; forget(?: about)?; clear; end")
_WITHDRAWS = (
    rf"{NOTHING}{_END} (?P<all>all (?:of )?|every )?(?:my |our |the |that |your )?"
    rf"(?P<about>(?:\w+ ){{0,3}}?){_ORDERS}\b(?P<what>.*)",
    rf"{NOTHING}(?:stop|quit) (?P<kind>reminding) (?P<who>\w+)(?P<what>.*)",
    rf"{NOTHING}(?:don't|do not|no need to) (?P<kind>remind) (?P<who>\w+)(?P<what>.*)",
)
_STOPS_DOING = re.compile(rf"{NOTHING}(?:you can )?(?:stop|quit) (?P<what>\w+ing (?!machine).*)")
_WORD = re.compile(r"[^\W_]+")
_NO_CONTENT = DETERMINERS | PREPOSITIONS
_NO_CONTENT |= words("about please thanks thank you any more anymore now again number i me s")


def read_management(text: str, asked: ReadRequest) -> ReadResponse | None:
    """Return the response to words that list or withdraw orders, or None for any other words."""
    if lists := _LISTS.fullmatch(text):
        orders = _of_kind(asked.orders, lists["kind"])
        kind = "reminders" if "remind" in lists["kind"] else "standing orders"
        answer = f"The {kind} are {_listed(orders)}." if orders else f"There are no {kind}."
        return ReadResponse(asked.request, answer=answer)
    for pattern in _WITHDRAWS:
        if match := re.fullmatch(pattern, text, re.DOTALL):
            return _withdrawal(match.groupdict(), asked)
    stops = _STOPS_DOING.fullmatch(text)
    if stops and (take_repeat(text)[0].is_repeated or re.search(r"\bwhen(?:ever)?\b", text)):
        return _withdrawal({"kind": "order", "what": stops["what"]}, asked)
    # With no word of when, this may be about an order, or only about what the robot is doing now.
    content = _content_words(stops["what"]) if stops else []
    if content and (fitting := _with_words(content, asked.orders)):
        example = f"cancel standing order {fitting[0].id}"
        question = f"Do you mean the standing order {_listed(fitting)}? If so, say '{example}'."
        return ReadResponse(replace(asked.request, ambiguities=(Ambiguity(question),)))
    return None


def _withdrawal(said: dict[str, str], asked: ReadRequest) -> ReadResponse:
    orders = _of_kind(asked.orders, said["kind"])
    who = said.get("who")
    if who or (said["kind"].startswith("reminder") and not said.get("all")):
        person = asked.speaker if who in (None, "me", "us") else who
        orders = [each for each in orders if not person or each.terms.person in ("", person)]
    what = f"{said.get('about', '')} {said['what']}"
    content = _content_words(what)
    if len(content) == 1 and (number := str(NUMBER_WORDS.get(content[0], content[0]))).isdigit():
        is_id = not who and "at" not in _WORD.findall(what)
        fitting = [each for each in asked.orders if each.id == number] if is_id else None
    else:
        fitting = None
    if fitting is None:
        fitting = _with_words(content, orders)
    if len(fitting) == 1 or (fitting and said.get("all")):
        return ReadResponse(asked.request, withdraws=tuple(each.id for each in fitting))
    question = "There is no such standing order."
    if candidates := fitting or orders:
        example = f"cancel standing order {candidates[0].id}"
        question = f"Which do you mean: {_listed(candidates)}? Say, for example, '{example}'."
    return ReadResponse(replace(asked.request, ambiguities=(Ambiguity(question),)))


def _content_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if word not in _NO_CONTENT]


def _with_words(content: Sequence[str], orders: Sequence[StandingOrder]) -> list[StandingOrder]:
    return [order for order in orders if set(map(stem, content)) <= _stems_of(order)]


def _of_kind(orders: Sequence[StandingOrder], kind: str) -> list[StandingOrder]:
    return [order for order in orders if order.terms.reminder or "remind" not in kind]


def _stems_of(order: StandingOrder) -> set[str]:
    return set(map(stem, _WORD.findall(f"{order.text} {order.says}".lower())))


def _listed(orders: Sequence[StandingOrder]) -> str:
    return "; ".join(f"({order.id}) {order.says}" for order in orders)
