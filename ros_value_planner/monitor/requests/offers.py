"""The offers that people have been shown, so that to accept one means just what it said."""

from collections import deque
from typing import NamedTuple

from ros_value_planner.world.requests.model import Request, RequestGoal

_OFFERS_KEPT = 50


class Offer(NamedTuple):
    says: str
    # The request as the offer would leave it.
    request: Request


class ShownOffers:
    def __init__(self) -> None:
        self._shown: deque[tuple[object, Offer]] = deque(maxlen=_OFFERS_KEPT)

    def add(self, goal: RequestGoal, offer: Offer) -> None:
        self._shown.append((_what_is_asked(goal), offer))

    def accepted_by(self, goal: RequestGoal) -> Offer | None:
        """Return the latest offer for this same request whose exact words the goal accepts."""
        own = (offer for asked, offer in reversed(self._shown) if asked == _what_is_asked(goal))
        return next((offer for offer in own if offer.says in goal.accepts), None)


def _what_is_asked(goal: RequestGoal) -> object:
    return goal.text, goal.subtasks, goal.constraints, goal.choices
