"""Deciding what to do with the readings of some words: do it, confirm it, answer or ask."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ros_value_planner.messages.requests import FollowUp, ReadResponse
from ros_value_planner.reasoner.requests.linking.composer import Setting, compose
from ros_value_planner.reasoner.requests.linking.replies import Standing, continued
from ros_value_planner.reasoner.requests.reading.meaning import REPLIES, Meaning, Reading
from ros_value_planner.world.requests.model import Ambiguity, Request
from ros_value_planner.world.requests.request_file import with_descriptions

# The robot acts from the first confidence, and offers to act from the second.
_ACTS_FROM = 0.5
_OFFERS_FROM = 0.25
_SENSELESS_WEIGHT = 0.15
_NOT_SURE = "I am not sure what you mean. Can you say it in another way?"


class Decision(NamedTuple):
    """A response, and the meaning that it is for."""

    response: ReadResponse
    meaning: Meaning


@dataclass
class _Outcome:
    """A response, with the probability of all readings that lead to it."""

    response: ReadResponse
    # This is the likeliest of those readings.
    meaning: Meaning
    probability: float
    # The probability that its words were tied to the right things.
    link_confidence: float
    is_a_guess: bool
    is_senseless: bool

    @property
    def acts(self) -> bool:
        request = self.response.request
        is_clear = not (request.ambiguities or request.not_understood)
        return is_clear and bool(request.subtasks or request.constraints)


def decide(readings: Sequence[Reading], earlier: Sequence[Meaning], setting: Setting) -> Decision:
    """Return the response to the likeliest reading.

    Readings that lead to the same request count together, so a doubt that changes nothing does not
    cause a question. `earlier` has the meanings of the speaker's last request and its follow-ups.
    """
    standing = Standing()
    for meaning in earlier:
        standing = continued(standing, meaning, setting)
    outcomes: dict[object, _Outcome] = {}
    total = 1.0
    for meaning, probability in readings:
        outcome = _outcome(standing, meaning, setting)
        # People seldom say what makes no sense in their home, so such a reading counts for less.
        weight = probability * (_SENSELESS_WEIGHT if outcome.is_senseless else 1.0)
        total -= probability - weight
        outcome = outcomes.setdefault(_essence(outcome), outcome)
        outcome.probability += weight
        if outcome.probability * outcome.link_confidence > total * _ACTS_FROM:
            break
    ranked = sorted(outcomes.values(), key=lambda outcome: -outcome.probability)
    best = ranked[0]
    offer = next((outcome for outcome in ranked if outcome.acts), None)
    confidence = offer.probability / total * offer.link_confidence if offer else 0.0
    if offer is best and confidence >= _ACTS_FROM and not best.is_a_guess:
        return Decision(best.response, best.meaning)
    if offer and confidence >= _OFFERS_FROM and not best.response.answer:
        confirmation = _confirmation(offer.response.request, setting)
        return Decision(replace(offer.response, confirmation=confirmation), offer.meaning)
    if best.acts:
        request = replace(setting.asked.request, ambiguities=(Ambiguity(_NOT_SURE),))
        return Decision(replace(best.response, request=request), best.meaning)
    return Decision(best.response, best.meaning)


def fits_scene(meaning: Meaning, setting: Setting) -> bool:
    """Return whether all of the meaning can be tied to the scene, apart from a choice of things."""
    request = _outcome(Standing(), meaning, setting).response.request
    is_reply = all(clause.act in REPLIES for clause in meaning)
    return is_reply or (not request.not_understood and all(q.options for q in request.ambiguities))


def _outcome(earlier: Standing, meaning: Meaning, setting: Setting) -> _Outcome:
    standing = continued(earlier, meaning, setting)
    setting = replace(setting, choices=(*setting.choices, *standing.choices))
    draft = compose(standing.meaning, setting)
    request = draft.build_request(setting.asked.request)
    has_more = request.subtasks or request.constraints or request.ambiguities
    answer = "" if has_more or request.not_understood else " ".join(draft.answers)
    if answer or standing.follow_up is FollowUp.WITHDRAWS:
        request = setting.asked.request
    response = ReadResponse(request, answer=answer, follow_up=standing.follow_up)
    return _Outcome(response, meaning, 0.0, draft.confidence, draft.is_a_guess, draft.is_senseless)


def _essence(outcome: _Outcome) -> object:
    """Return what is the same in two outcomes for which the robot would do the same."""
    response = outcome.response
    request = response.request
    if not outcome.acts:
        return response.answer, response.follow_up
    goals = frozenset(subtask.goal for subtask in request.subtasks)
    return goals, frozenset(request.constraints), response.follow_up


def _confirmation(request: Request, setting: Setting) -> str:
    described = with_descriptions(request, setting.now.clock, setting.settings, setting.asked.date)
    tasks = " and ".join(subtask.description for subtask in described.subtasks)
    limits = "; ".join(constraint.says for constraint in described.constraints)
    return f"Shall I {tasks} ({limits})?" if tasks and limits else f"Shall I {tasks or limits}?"
