"""The `request` action: taking a request, scheduling it with the open ones, and answering."""

import asyncio
import itertools
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, call_with_retry
from ros_value_planner.messages.common import TriggerResponse
from ros_value_planner.messages.memory import LocateRequest, Whereabouts
from ros_value_planner.messages.requests import (
    CancelRequest,
    CoordinateRequest,
    CoordinateResponse,
    Forest,
    Phase,
    RequestReport,
    RequestStatus,
)
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.decisions import current_situation
from ros_value_planner.monitor.requests.intake import (
    ClearRequest,
    NotAcceptedError,
    RequestIntake,
    speaker_name,
)
from ros_value_planner.monitor.requests.obstacles import with_obstacles
from ros_value_planner.monitor.requests.store import AcceptedRequest, is_distant
from ros_value_planner.monitor.safety.hazards import HazardTracker
from ros_value_planner.monitor.standing_orders.book import OrderBook
from ros_value_planner.monitor.standing_orders.giving import OrderTaker
from ros_value_planner.monitor.standing_orders.prohibitions import lasting_prohibitions
from ros_value_planner.planning.avoidance import states_ruled_out
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.pddl.model import required_literals
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.requests.model import (
    Constraint,
    ConstraintKind,
    Request,
    RequestGoal,
    Subtask,
    full_name,
    has_nothing_left,
    start_times,
)
from ros_value_planner.world.requests.request_file import (
    MAX_CHARACTERS,
    check_request,
    time_text,
    with_descriptions,
)
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.safety.rules import SAFETY_RULE
from ros_value_planner.world.state import State

MAX_OPEN = 20
_OFFERS_KEPT = 50
_LOCATE_TIMEOUT = 10.0
_RELAXATION_AGREED = "a relaxation was agreed"
# This is added to a time before it is shown, to round it to the nearest minute.
HALF_MINUTE = 30


class _ShownOffer(NamedTuple):
    """An offer is remembered, so that accepting it later means exactly what it said."""

    asked: object
    says: str
    relaxed: Request


class RequestServer:
    """Accepts or declines each request, and publishes its status until it ends.

    `on_change` is called when a request has been accepted or withdrawn.
    """

    def __init__(
        self,
        context: MonitorContext,
        settings: RequestSettings,
        hazards: HazardTracker,
        orders: OrderBook,
        on_change: Callable[[], None],
    ) -> None:
        self._context = context
        self._bus = context.bus
        self._store = context.requests
        self._settings = settings
        self._hazards = hazards
        self._on_change = on_change
        self._orders = orders
        self._order_taker = OrderTaker(context, settings, orders)
        self._intake = RequestIntake(context, settings, orders, self._publish, self._withdraw)
        self._listeners: list[Callable[[RequestStatus], None]] = []
        self._reasoner_timeout = context.config.parameters.reasoner_timeout
        # For each request that still has a client, the function that passes it each status.
        self._clients: dict[str, Callable[[RequestStatus], None]] = {}
        self._undecided_count = 0
        self._shown_offers: deque[_ShownOffer] = deque(maxlen=_OFFERS_KEPT)
        # Once the run is over, a client that goes away does not withdraw its request.
        self.is_stopped = False
        # This is held while a request is read or a timetable is made, so that neither is stale.
        self.lock = asyncio.Lock()
        context.bus.serve_action(ports.REQUEST, self.serve_request)
        context.bus.serve(ports.CANCEL_REQUEST, self._serve_cancel)

    async def serve_request(
        self, goal: RequestGoal, feedback: Callable[[RequestReport], None] = lambda _: None
    ) -> RequestReport:
        """Handle one request until its end. Cancelling this call withdraws the request."""
        goal = replace(goal, speaker=speaker_name(goal.speaker))
        first_status = self._new_status(goal)
        request = first_status.request
        result: asyncio.Future[RequestReport] = asyncio.get_running_loop().create_future()

        def pass_to_client(status: RequestStatus) -> None:
            if not status.phase.is_final:
                feedback(RequestReport(status))
            elif not result.done():
                result.set_result(RequestReport(status))

        self._clients[request.id] = pass_to_client
        await self._accept_or_decline(first_status, lambda: self._intake.read(first_status, goal))
        try:
            return await result
        except asyncio.CancelledError:
            if not self.is_stopped:
                await self._serve_cancel(CancelRequest(request.id))
            raise

    async def take_firing(
        self, goal: RequestGoal, order_id: str, deadline: float, *, is_confirmed: bool
    ) -> None:
        """Accept or decline the work of a standing order. A `deadline` of 0 means none."""
        status = replace(self._new_status(goal), order_id=order_id)

        async def read() -> ClearRequest:
            clear = await self._intake.read_firing(status, goal, is_confirmed=is_confirmed)
            return self._with_deadline(clear, deadline) if deadline else clear

        await self._accept_or_decline(status, read)

    def listen(self, listener: Callable[[RequestStatus], None]) -> None:
        """Call `listener` with each status that is published."""
        self._listeners.append(listener)

    def continue_saved_requests(self) -> None:
        """Publish the requests that are open from before, and drop those that no longer fit."""
        belief = self._context.belief.state
        for accepted in list(self._store.all):
            try:
                check_request(accepted.request, belief, self._settings)
                for forbidden_state in itertools.chain(*accepted.forbidden):
                    parse_goal((), forbidden_state, belief)
            except InputError as error:
                self._store.all.remove(accepted)
                cause = f"it does not fit the home as it is now: {error.cause}"
                self._bus.report_fallback(f"request {accepted.request.id} is dropped, as {cause}")
                self._publish(replace(accepted.status(cause), phase=Phase.NOT_MET))
        for accepted in self._store.open:
            self.publish_progress(accepted, "it is still open from before the last stop")

    async def schedule(self, cause: str, new: ClearRequest | None = None) -> CoordinateResponse:
        """Ask the reasoner for a timetable of the open requests and any `new` one.

        Of the open requests, it has the work around the times of the new one, or else around now.
        """
        context = self._context
        await context.peers.wait_for_reasoner()
        guesses = await self._guess_missing_things()
        now = context.clock.household_time()
        times = _work_times(new.status.request, now) if new else [now]
        others = [each for each in self._store.open if not new or each.request.id != new.replaces]
        statuses = [status for each in others if (status := each.status_around(times, now))]
        candidate = self._as_accepted(new.status) if new else None
        lasting = lasting_prohibitions(
            self._store.lasting, context.clock, context.belief.state, self._settings.words, times
        )
        request = CoordinateRequest(
            situation=replace(current_situation(context), guesses=guesses),
            clock=now,
            requests=(*statuses, new.status) if new else tuple(statuses),
            held=self._store.forest,
            date=context.clock.date_text(),
            urgent=tuple(self._hazards.urgent_subgoals(candidate)),
            lasting=tuple(each.as_rule for each in lasting),
        )
        response = await call_with_retry(
            self._bus, ports.COORDINATE, request, self._reasoner_timeout
        )
        forest = replace(
            response.forest, stamp=self._bus.now(), cause=cause, clock=now, date=request.date
        )
        return replace(response, forest=forest)

    def publish_progress(self, accepted: AcceptedRequest, detail: str) -> None:
        self._context.deeds.note_request(accepted)
        self._publish(accepted.status(detail))
        self._context.saver.save()

    def close(self, accepted: AcceptedRequest, phase: Phase, detail: str) -> None:
        accepted.closed_at = self._context.clock.household_time()
        self._context.deeds.note_request(accepted)
        if phase is Phase.CANCELLED:
            self._store.all.remove(accepted)
        self._publish(replace(accepted.status(detail), phase=phase))
        self._context.saver.save()

    def _new_status(self, goal: RequestGoal) -> RequestStatus:
        self._store.count += 1
        request = Request(str(self._store.count), goal.text[:MAX_CHARACTERS])
        return RequestStatus(0.0, request, Phase.READING, speaker=goal.speaker)

    def _with_deadline(self, clear: ClearRequest, time: float) -> ClearRequest:
        request = clear.status.request
        if not request.subtasks:
            return clear
        clock = self._context.clock
        constraints = *request.constraints, Constraint(ConstraintKind.DEADLINE, end=time)
        request = replace(request, constraints=constraints)
        request = with_descriptions(
            request, clock.household_time(), self._settings, clock.date_text()
        )
        return clear._replace(status=replace(clear.status, request=request))

    async def _accept_or_decline(
        self, status: RequestStatus, read: Callable[[], Awaitable[ClearRequest]]
    ) -> None:
        is_asked = not status.is_firing
        self._undecided_count += is_asked
        try:
            # Many orders may be due at the same minute, and their number has its own limit.
            asked = sum(not accepted.order_id for accepted in self._store.open)
            if is_asked and self._undecided_count + asked > MAX_OPEN:
                raise NotAcceptedError(status, Phase.REFUSED, f"{MAX_OPEN} requests are open")
            self._publish(status)
            async with self.lock:
                await self._context.peers.wait_for_reasoner()
                clear = await read()
                status = clear.status
                await (self._accept_order if status.request.standing else self._accept)(clear)
        except NotAcceptedError as error:
            self._intake.note_end(error.status)
            self._publish(error.status)
        except PeerError as error:
            self._bus.report_fallback(f"a request could not be taken: {error}")
            self._publish(replace(status, phase=Phase.NOT_MET, detail=str(error)))
        except asyncio.CancelledError:
            self._publish(replace(status, phase=Phase.CANCELLED))
            raise
        finally:
            self._undecided_count -= is_asked

    async def _accept_order(self, clear: ClearRequest) -> None:
        """Enter a standing order, unless its work would break a rule.

        Any other obstacle may be gone when the order fires, so it gives only a warning.
        """
        entry = self._order_taker.draft(clear)
        warning = ""
        if trial := self._order_taker.first_firing(clear, entry.order):
            forest = (await self.schedule("a standing order is tried", trial)).forest
            if forest.is_forbidden:
                status = replace(clear.status, conflict=forest.conflict)
                raise NotAcceptedError(status, Phase.REFUSED, _explain_conflict(forest))
            warning = _explain_conflict(forest) if forest.fault else ""
        status = self._order_taker.enter(clear, entry, warning)
        self._intake.note_end(status)
        self._publish(status)
        if entry.order.terms.lasting:
            self._on_change()

    async def _accept(self, clear: ClearRequest) -> None:
        """Schedule the request, and add it to the store. Raises NotAcceptedError if it cannot."""
        status, goal = clear.status, clear.goal
        agreement = ""
        cause = f"request {status.request.id} has come"
        # An offer is accepted as it was shown, although time has passed since then.
        if not goal.is_trial and (shown := self._shown_offer_accepted_by(goal)):
            agreement = f"agreed: {shown.says}"
            cause = _RELAXATION_AGREED
            status = _as_agreed(status, shown.relaxed, agreement)
        response = await self._schedule_and_publish(cause, clear._replace(status=status))

        offer = response.forest.concessions[0].says if response.relaxed else ""
        if response.forest.fault and offer and goal.agrees_to(offer) and not goal.is_trial:
            agreement = f"agreed: {offer}"
            relaxed = {request.id: request for request in response.relaxed}
            for accepted in self._store.open:
                self._relax(accepted, relaxed.get(accepted.request.id), agreement)
            status = _as_agreed(status, relaxed[status.request.id], agreement)
            response = await self._schedule_and_publish(
                _RELAXATION_AGREED, clear._replace(status=status)
            )
        if response.forest.fault:
            raise self._conflict(status, goal, response)

        request = status.request
        forecast = _forecast(request, response.forest)
        if goal.is_trial:
            raise NotAcceptedError(status, Phase.FEASIBLE, forecast)
        if status.is_firing and not self._orders.find(status.order_id):
            raise NotAcceptedError(status, Phase.CANCELLED, "its standing order was withdrawn")
        accepted = self._as_accepted(status)
        self._store.all.append(accepted)
        # A timetable of a distant day lacks the work that is under way.
        now = response.forest.clock
        if now in _work_times(request, now):
            self._store.forest = response.forest
        self.publish_progress(accepted, f"{agreement}; {forecast}" if agreement else forecast)
        self._on_change()

    def _as_accepted(self, status: RequestStatus) -> AcceptedRequest:
        request = status.request
        belief = self._context.belief.state
        return AcceptedRequest(
            request=request,
            planned=request,
            accepted_at=self._context.clock.household_time(),
            forbidden=self._forbidden_states(request),
            speaker=status.speaker,
            kept_until_turn={each.name: _ended_by(each, belief) for each in request.subtasks},
            order_id=status.order_id,
        )

    async def _schedule_and_publish(self, cause: str, new: ClearRequest) -> CoordinateResponse:
        response = await self.schedule(cause, new)
        self._bus.publish(ports.FOREST, response.forest)
        return response

    def _conflict(
        self, status: RequestStatus, goal: RequestGoal, response: CoordinateResponse
    ) -> NotAcceptedError:
        forest = response.forest
        offer = forest.concessions[0].says if forest.concessions else ""
        self._remember_offer(goal, offer, response.relaxed)
        if forest.is_forbidden:
            phase = Phase.REFUSED
        elif forest.is_cut_short:
            phase = Phase.UNDECIDED
        else:
            phase = Phase.CONFLICT
        status = replace(status, conflict=forest.conflict, offer=offer)
        detail = _explain_conflict(forest)
        if phase is Phase.CONFLICT:
            detail = with_obstacles(detail, self._context)
        return NotAcceptedError(status, phase, detail)

    def _remember_offer(self, goal: RequestGoal, offer: str, relaxed: Sequence[Request]) -> None:
        """An offer that changes another request is not kept, because that request moves on."""
        open_requests = [accepted.planned for accepted in self._store.open]
        changed = [request for request in relaxed if request not in open_requests]
        if len(changed) == 1 and changed[0].id not in {request.id for request in open_requests}:
            self._shown_offers.append(_ShownOffer(_what_is_asked(goal), offer, changed[0]))

    def _shown_offer_accepted_by(self, goal: RequestGoal) -> _ShownOffer | None:
        """Return the latest offer for this same request whose exact words the goal accepts."""
        for offer in reversed(self._shown_offers):
            if offer.asked == _what_is_asked(goal) and offer.says in goal.accepts:
                return offer
        return None

    def _relax(self, accepted: AcceptedRequest, relaxed: Request | None, agreement: str) -> None:
        if relaxed is None or relaxed == accepted.planned:
            return
        if has_nothing_left(accepted.planned, relaxed):
            self.close(accepted, Phase.CANCELLED, agreement)
        else:
            accepted.request = accepted.planned = relaxed
            accepted.forbidden = self._forbidden_states(relaxed)
            self.publish_progress(accepted, agreement)

    def _forbidden_states(self, request: Request) -> list[list[str]]:
        belief = self._context.belief.state
        return [states_ruled_out(each, belief, self._settings) for each in request.constraints]

    async def _guess_missing_things(self) -> tuple[Whereabouts, ...]:
        """A missing thing is scheduled in its likeliest place, and searched for when needed."""
        config = self._context.config
        belief = self._context.belief
        if not (config.parameters.search_minutes and config.spots.missing(belief.state)):
            return ()
        response = await call_with_retry(self._bus, ports.LOCATE, LocateRequest(), _LOCATE_TIMEOUT)
        return belief.harmless_guesses(response.guesses)

    def _withdraw(self, accepted: AcceptedRequest, reason: str) -> None:
        self.close(accepted, Phase.CANCELLED, reason)
        self._on_change()

    async def _serve_cancel(self, cancel: CancelRequest) -> TriggerResponse:
        """Withdraw one request, or all of them if the id is empty."""
        withdrawn = [each for each in self._store.open if cancel.id in ("", each.request.id)]
        if not withdrawn:
            which = f"request {cancel.id}" if cancel.id else "request"
            return TriggerResponse(False, f"no {which} is open")
        for accepted in withdrawn:
            self.close(accepted, Phase.CANCELLED, "it was withdrawn")
        self._on_change()
        ids = ", ".join(accepted.request.id for accepted in withdrawn)
        return TriggerResponse(True, f"cancelled request {ids}")

    def _publish(self, status: RequestStatus) -> None:
        clock = self._context.clock
        status = replace(
            status, stamp=self._bus.now(), clock=clock.household_time(), date=clock.date_text()
        )
        self._bus.publish(ports.REQUESTS, status)
        for listener in self._listeners:
            listener(status)
        if pass_to_client := self._clients.get(status.request.id):
            pass_to_client(status)
        if status.phase.is_final:
            self._clients.pop(status.request.id, None)


def _what_is_asked(goal: RequestGoal) -> object:
    return goal.text, goal.subtasks, goal.constraints, goal.choices, goal.speaker


def _ended_by(subtask: Subtask, belief: State) -> list[Literal]:
    """Return the literals that hold now, and that the subtask's goal rules out."""
    try:
        required = required_literals(parse_goal((), subtask.goal, belief))
    except InputError:  # The belief may lack a type that the reasoner has only just guessed.
        return []
    return list(filter(belief.holds, (Literal(fact, not holds) for fact, holds in required)))


def _work_times(request: Request, now: float) -> list[float]:
    """Return the distant times at which the request's work starts, and `now` for any other."""
    starts = start_times(request).values()
    return [start if is_distant(start, now) else now for start in starts] or [now]


def _as_agreed(status: RequestStatus, relaxed: Request, note: str) -> RequestStatus:
    notes = (*relaxed.notes, note)
    request = replace(relaxed, id=status.request.id, text=status.request.text, notes=notes)
    return replace(status, request=request)


def _forecast(request: Request, forest: Forest) -> str:
    names = {full_name(request, subtask.name) for subtask in request.subtasks}
    if ends := [stage.end for stage in forest.stages if stage.subtask in names]:
        end = time_text(max(ends) + HALF_MINUTE, forest.clock, forest.date)
        return f"it should be done by {end}"
    first_start = min(start_times(request).values(), default=0.0)
    if is_distant(first_start, forest.clock):
        return f"it will be seen to at {time_text(first_start, forest.clock, forest.date)}"
    return "as far as is known, there is nothing to do" if names else "it will be kept to"


def _explain_conflict(forest: Forest) -> str:
    # A rule's description has its own quotes. A subtask's or a constraint's gets them here.
    parts = [
        part if part.endswith("'") or part.startswith(SAFETY_RULE) else f"'{part}'"
        for part in forest.conflict
    ]
    if forest.is_cut_short:
        return f"the search gave up before it found a way to meet all of: {'; '.join(parts)}"
    if forest.is_forbidden:
        rules = [part for part in parts if not part.startswith("'")]
        return f"it would break {' and '.join(rules)}"
    if len(parts) < 2:
        return f"no way was found to do {parts[0]}" if parts else forest.fault
    return f"these cannot all be met: {'; '.join(parts)}"
