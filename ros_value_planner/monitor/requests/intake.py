"""Having a request read, and deciding whether it is clear enough to be scheduled."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import fold_case
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, call_with_retry, call_with_timeout
from ros_value_planner.messages.household import GivenOpinion
from ros_value_planner.messages.requests import (
    FollowUp,
    Phase,
    ReadRequest,
    ReadResponse,
    RequestStatus,
)
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.household.opinion_words import opinion_in
from ros_value_planner.monitor.requests.conversation import Conversations, LastRequest
from ros_value_planner.monitor.requests.store import AcceptedRequest, is_distant
from ros_value_planner.monitor.standing_orders.book import OrderBook
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.requests.model import Request, RequestGoal, start_times
from ros_value_planner.world.requests.request_file import (
    MAX_CHARACTERS,
    MAX_DAYS_AHEAD,
    check_request,
    with_absolute_times,
    with_descriptions,
)
from ros_value_planner.world.requests.settings_file import RequestSettings

OFFER_TO_DO_PART = "go on without what was not understood"
_ONLY_A_REMARK = "I take that as a remark, and do nothing. If you want something done, say what."
_NOTHING_UNDERSTOOD = "nothing that the robot can do was understood"
_RESIDENT = "resident"
_NAME_SHOWN = 200
_OPINION_SECONDS = 5.0


class NotAcceptedError(Exception):
    """Ends a request before the robot has accepted it. `status` is the final answer."""

    def __init__(self, status: RequestStatus, phase: Phase, detail: str) -> None:
        self.status = replace(status, phase=phase, detail=detail, model_calls=())


class ClearRequest(NamedTuple):
    """A request that is ready to be scheduled."""

    status: RequestStatus
    # If the words agreed to an offer, this is the earlier goal, and it accepts that offer.
    goal: RequestGoal
    # The id of the open request that this one would replace, if it were not a trial.
    replaces: str = ""
    # The robot was not sure what was meant, and the speaker has confirmed it.
    is_confirmed: bool = False


class RequestIntake:
    """Reads each request as a part of its speaker's conversation.

    `publish` publishes a status, and `withdraw` cancels an open request with a reason.
    """

    def __init__(
        self,
        context: MonitorContext,
        settings: RequestSettings,
        orders: OrderBook,
        publish: Callable[[RequestStatus], None],
        withdraw: Callable[[AcceptedRequest, str], None],
    ) -> None:
        self._context = context
        self._settings = settings
        self._orders = orders
        self._publish = publish
        self._withdraw = withdraw
        self._conversations = Conversations()

    async def read(self, status: RequestStatus, goal: RequestGoal) -> ClearRequest:
        """Have the request read. Raises NotAcceptedError if there is nothing to schedule."""
        if len(goal.text) > MAX_CHARACTERS:
            raise _unclear(status, f"the limit is {MAX_CHARACTERS:,} characters")
        self._check_speaker(status)
        last = self._conversations.last_request(goal.speaker) if goal.is_in_words else None
        await self._context.day.note_speaker(goal.speaker)
        if reply := await self._take_as_opinion(goal, last):
            raise NotAcceptedError(status, Phase.ANSWERED, reply)
        earlier = self._conversations.earlier_words(goal)
        reading = await self._ask_reader(status, goal, earlier)

        if reading.refusal:
            status = self._show(status, reading)
            if reading.follow_up is FollowUp.NONE:
                self._conversations.remember(goal, reading, earlier)
            elif not goal.is_trial:
                self._conversations.note_offer(goal.speaker, status.request.id, "")
            raise NotAcceptedError(status, Phase.REFUSED, reading.refusal)
        if reading.answer:
            raise NotAcceptedError(self._show(status, reading), Phase.ANSWERED, reading.answer)
        if reading.withdraws:
            status = self._show(status, reading)
            detail = self._withdraw_orders(reading.withdraws, goal)
            raise NotAcceptedError(status, Phase.CANCELLED, detail)
        if reading.follow_up is FollowUp.WITHDRAWS:
            status = self._show(status, reading)
            raise NotAcceptedError(status, Phase.CANCELLED, self._take_back(last, goal))
        if reading.follow_up is FollowUp.AGREES:
            goal, reading = self._as_offered(status, goal, reading, last)

        self._conversations.remember(goal, reading, earlier)
        replaced = self._still_open(last) if reading.follow_up is FollowUp.CHANGES else None
        if replaced and not goal.is_trial:
            # The speaker must know this, because the change may still turn out to be unclear.
            notes = (*reading.request.notes, f"request {replaced.request.id} is withdrawn")
            reading = replace(reading, request=replace(reading.request, notes=notes))
        changed_order = self._order_given_by(last) if reading.follow_up is FollowUp.CHANGES else ""
        if changed_order and not goal.is_trial:
            notes = (*reading.request.notes, self._orders.withdraw(changed_order).message)
            reading = replace(reading, request=replace(reading.request, notes=notes))
        status = self._show(status, reading)
        if replaced and not goal.is_trial:
            self._withdraw(replaced, f"it was replaced by request {status.request.id}")
        self._check_is_clear(status, goal, reading.confirmation)
        replaces = replaced.request.id if replaced else ""
        return ClearRequest(status, goal, replaces, is_confirmed=bool(reading.confirmation))

    async def read_firing(
        self, status: RequestStatus, goal: RequestGoal, *, is_confirmed: bool
    ) -> ClearRequest:
        """Have the work of a standing order read. It is no part of any conversation."""
        reading = await self._ask_reader(status, goal, earlier=())
        status = self._show(status, reading)
        if reading.refusal:
            raise NotAcceptedError(status, Phase.REFUSED, reading.refusal)
        if reading.answer:
            raise NotAcceptedError(status, Phase.ANSWERED, reading.answer)
        self._check_is_clear(status, goal, "" if is_confirmed else reading.confirmation)
        return ClearRequest(status, goal)

    def note_end(self, status: RequestStatus) -> None:
        """Remember the offer or the standing order that a request has ended with, for a reply."""
        if status.phase is Phase.STANDING:
            self._conversations.note_order(status.speaker, status.request.id, status.order_id)
        elif status.offer and not status.is_firing:
            self._conversations.note_offer(status.speaker, status.request.id, status.offer)

    def _check_speaker(self, status: RequestStatus) -> None:
        universe = self._context.belief.state.universe
        known = universe.members.get(_RESIDENT, universe.objects)
        if status.speaker and status.speaker not in known:
            cause = unknown(_RESIDENT, status.speaker, known) if known else "nobody lives in it"
            raise _unclear(status, f"the speaker '{status.speaker}' is not of this home: {cause}")

    async def _take_as_opinion(self, goal: RequestGoal, last: LastRequest | None) -> str:
        """Pass on words such as "not now", and return the reply. It is empty if they are not taken.

        After an offer, and during the speaker's own request, such words are a reply to that.
        """
        opinion = opinion_in(goal.text) if goal.is_in_words else None
        if not opinion or goal.is_trial or (last and last.offer) or self._still_open(last):
            return ""
        bus = self._context.bus
        given = GivenOpinion(opinion, goal.speaker)
        try:
            response = await call_with_timeout(bus, ports.GIVE_OPINION, given, _OPINION_SECONDS)
        except PeerError as error:
            bus.report_fallback(f"an opinion was not taken: {error}")
            return ""
        return response.message if response.success else ""

    async def _ask_reader(
        self, status: RequestStatus, goal: RequestGoal, earlier: tuple[str, ...]
    ) -> ReadResponse:
        context = self._context
        now = context.clock.household_time()
        constraints = tuple(with_absolute_times(constraint, now) for constraint in goal.constraints)
        request = replace(
            status.request, subtasks=goal.subtasks, constraints=constraints, standing=goal.standing
        )
        if not goal.is_in_words:
            try:
                check_request(request, context.belief.state, self._settings)
            except InputError as error:
                raise _unclear(status, str(error)) from None

        read_request = ReadRequest(
            scene=replace(context.belief.scene, stamp=context.bus.now()),
            clock=now,
            request=request,
            choices=goal.choices,
            speaker=goal.speaker,
            date=context.clock.date_text(),
            earlier=earlier,
            deeds=context.deeds.until(now),
            orders=self._orders.active,
            is_firing=status.is_firing,
        )
        timeout = context.config.parameters.reasoner_timeout
        reading = await call_with_retry(context.bus, ports.READ_REQUEST, read_request, timeout)
        # Clients know a request by the words that they sent, also when those were a follow-up.
        read = replace(reading.request, id=request.id, text=request.text)
        return replace(reading, request=_with_prohibitions_on_the_day(read, now))

    def _show(self, status: RequestStatus, reading: ReadResponse) -> RequestStatus:
        """Publish what was understood, and return that status."""
        clock = self._context.clock
        request = with_descriptions(
            reading.request, clock.household_time(), self._settings, clock.date_text()
        )
        status = replace(status, request=request, phase=Phase.UNDERSTOOD)
        self._publish(replace(status, model_calls=reading.model_calls))
        return status

    def _still_open(self, last: LastRequest | None) -> AcceptedRequest | None:
        open_requests = self._context.requests.open
        return next((each for each in open_requests if last and each.request.id == last.id), None)

    def _order_given_by(self, last: LastRequest | None) -> str:
        """Return the id of the standing order that the request gave, if it is still there."""
        return last.order_id if last and self._orders.find(last.order_id) else ""

    def _withdraw_orders(self, ids: Sequence[str], goal: RequestGoal) -> str:
        """Withdraw these standing orders, and return what to tell the speaker."""
        if goal.is_trial:
            return f"this is a trial, so standing order {' and '.join(ids)} stays"
        return "; ".join(self._orders.withdraw(order_id).message for order_id in ids)

    def _take_back(self, last: LastRequest | None, goal: RequestGoal) -> str:
        """Withdraw the speaker's last request, and return what to tell the speaker."""
        accepted = self._still_open(last)
        if not goal.is_trial:
            self._conversations.forget(goal.speaker)
        if order_id := self._order_given_by(last):
            return self._withdraw_orders([order_id], goal)
        if accepted is None:
            return "nothing was withdrawn, as no recent request of yours is open"
        request = accepted.request
        parts = [subtask.description for subtask in request.subtasks]
        what = "; ".join(parts or [constraint.says for constraint in request.constraints])
        if goal.is_trial:
            return f"this is a trial, so request {request.id} stays open: {what}"
        self._withdraw(accepted, "it was withdrawn")
        return f"request {request.id} was withdrawn: {what}"

    def _as_offered(
        self,
        status: RequestStatus,
        reply: RequestGoal,
        reading: ReadResponse,
        last: LastRequest | None,
    ) -> tuple[RequestGoal, ReadResponse]:
        """Return the goal and the reading that a reply has agreed to, exactly as shown."""
        nothing = replace(reading, request=status.request)
        if not (last and last.offer) or (reply.accepts and last.offer not in reply.accepts):
            raise _unclear(self._show(status, nothing), "there is no offer to agree to")
        shown = last.reading.request
        if unread := [p for p in reading.request.not_understood if p not in shown.not_understood]:
            partly = replace(status.request, not_understood=tuple(unread))
            status = self._show(status, replace(reading, request=partly))
            raise _unclear(status, "a part of the reply was not understood, so the offer stands")
        accepts = (*last.goal.accepts, last.offer)
        goal = replace(last.goal, accepts=accepts, agrees=reply.agrees, is_trial=reply.is_trial)
        request = replace(shown, id=status.request.id, text=status.request.text)
        return goal, replace(reading, request=request, confirmation=last.reading.confirmation)

    def _check_is_clear(self, status: RequestStatus, goal: RequestGoal, confirmation: str) -> None:
        request = status.request
        if request.ambiguities:
            raise _unclear(status, " ".join(each.question for each in request.ambiguities))
        if not _asks_for_something(request):
            is_remark = request.notes and not request.not_understood
            raise _unclear(status, _ONLY_A_REMARK if is_remark else _NOTHING_UNDERSTOOD)
        latest = self._context.clock.household_time() + MAX_DAYS_AHEAD * DAY
        if any(max(each.start, each.end) > latest for each in request.constraints):
            raise _unclear(status, "a time may be at most a year ahead")
        # The words of a standing order are read again each time, so no part can be left out.
        may_do_part = not (request.standing or status.is_firing)
        if request.not_understood and not (may_do_part and goal.agrees_to(OFFER_TO_DO_PART)):
            status = replace(status, offer=OFFER_TO_DO_PART if may_do_part else "")
            raise _unclear(status, "a part was not understood, so nothing was done")
        if confirmation and not (goal.agrees_to(confirmation) or goal.is_trial):
            raise _unclear(replace(status, offer=confirmation), confirmation)


def speaker_name(text: str) -> str:
    """Return a speaker's name as the home would spell it."""
    return "_".join(fold_case(text[:_NAME_SHOWN]).split())


def _unclear(status: RequestStatus, detail: str) -> NotAcceptedError:
    return NotAcceptedError(status, Phase.UNCLEAR, detail)


def _asks_for_something(request: Request) -> bool:
    """A time or an order needs a subtask. A budget beside unread words was meant for those."""
    if request.standing.reminder or request.standing.task:
        return True
    if request.subtasks or any(constraint.things for constraint in request.constraints):
        return True
    return not request.not_understood and any(each.resource for each in request.constraints)


def _with_prohibitions_on_the_day(request: Request, now: float) -> Request:
    """If all the work is days ahead, a prohibition with no times begins with that work."""
    first_start = min(start_times(request).values(), default=now)
    if not is_distant(first_start, now):
        return request
    constraints = (
        replace(each, start=first_start) if each.things and not (each.start or each.end) else each
        for each in request.constraints
    )
    return replace(request, constraints=tuple(constraints))
