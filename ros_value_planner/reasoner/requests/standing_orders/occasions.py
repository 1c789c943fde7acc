"""Deciding on which occasions an order fires: at its times, or at an event."""

from ros_value_planner.reasoner.requests.linking.composer import Setting
from ros_value_planner.reasoner.requests.linking.draft import UnclearError
from ros_value_planner.reasoner.requests.standing_orders.events import trigger_for
from ros_value_planner.reasoner.requests.standing_orders.hours import (
    Assumptions,
    days_of,
    timed_terms,
)
from ros_value_planner.reasoner.requests.standing_orders.sentences import OrderSentence
from ros_value_planner.world.requests.model import OrderTerms

_WHEN = "When is that to be done? Say, for example, 'every day at 8am' or 'whenever I get home'."


def occasion_of(
    sentence: OrderSentence, rest: str, setting: Setting, assumed: Assumptions
) -> OrderTerms:
    """Return the terms that say when. `rest` is what is to be done. Raises UnclearError."""
    repeat = sentence.repeat
    if sentence.event is None:
        if not (repeat.is_repeated or repeat.has_time):
            raise UnclearError(_WHEN)
        return timed_terms(repeat, rest, setting.now, assumed)
    if sentence.event.is_delayed:
        raise UnclearError("I can start when that happens, but not some time after it.")
    if repeat.at or repeat.by or repeat.starts or not repeat.is_weekly:
        raise UnclearError("I can wait for a time or for an event, but not for both.")
    trigger = trigger_for(sentence.event, rest, setting)
    return OrderTerms(
        days=days_of(repeat),
        when=trigger.condition,
        event=trigger.says,
        once=not sentence.is_repeated,
    )
