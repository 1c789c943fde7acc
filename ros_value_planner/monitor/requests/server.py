"""Taking a request in: reading it, trying it with the open ones, and answering for it."""

import asyncio
import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace

from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, ask_patiently
from ros_value_planner.messages.common import TriggerResponse
from ros_value_planner.messages.memory import LocateRequest, Whereabouts
from ros_value_planner.messages.requests import (
    CancelRequest,
    CoordinateRequest,
    CoordinateResponse,
    Forest,
    Phase,
    ReadRequest,
    RequestReport,
    RequestStatus,
)
from ros_value_planner.monitor.requests.offers import Offer, ShownOffers
from ros_value_planner.monitor.requests.store import AcceptedRequest
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.planning.prohibitions import states_ruled_out
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.requests.model import Request, RequestGoal, full_name, is_emptied
from ros_value_planner.world.requests.request_file import (
    MAX_CHARACTERS,
    check_request,
    on_the_clock,
    spelled_out,
)
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.safety.rules import SAFETY_RULE

MAX_OPEN = 20
_LOCATE_SECONDS = 10.0
_RELAXED = "a relaxation was agreed"
_IN_PART = "go on without what was not understood"


class _DeclinedError(Exception):
    def __init__(self, status: RequestStatus, phase: Phase, detail: str) -> None:
        self.status = replace(status, phase=phase, detail=detail, model_calls=())


class RequestServer:
    """`on_change` is called when a request has been taken on or withdrawn."""

    def __init__(
        self, run: RunState, terms: RequestSettings, on_change: Callable[[], None]
    ) -> None:
        self._run, self._bus, self._docket = run, run.bus, run.docket
        self._terms = terms
        self._on_change = on_change
        self._listeners: dict[str, Callable[[RequestStatus], None]] = {}
        self._arrivals = 0
        self._offers = ShownOffers()
        # Once the run is over, a client that goes away withdraws nothing.
        self.is_closed = False
        # Held while a request is read or the timetable is made, so that neither is out of date.
        self.turn = asyncio.Lock()
        run.bus.serve_action(ports.REQUEST, self.take)
        run.bus.serve(ports.CANCEL_REQUEST, self._withdraw)

    async def take(
        self, goal: RequestGoal, feedback: Callable[[RequestReport], None] = lambda _: None
    ) -> RequestReport:
        self._docket.count += 1
        request = Request(str(self._docket.count), goal.text[:MAX_CHARACTERS])
        status = RequestStatus(0.0, request, Phase.READING)
        ended = asyncio.get_running_loop().create_future()

        def listen(status: RequestStatus) -> None:
            if not status.phase.is_final:
                feedback(RequestReport(status))
            elif not ended.done():
                ended.set_result(RequestReport(status))

        self._listeners[request.id] = listen
        self._arrivals += 1
        try:
            try:
                if self._arrivals + len(self._docket.open) > MAX_OPEN:
                    raise _DeclinedError(status, Phase.REFUSED, f"{MAX_OPEN} requests are open")
                self._publish(status)
                async with self.turn:
                    await self._run.peers.until_reasoner_has_loaded()
                    status = await self._understood(status, goal)
                    await self._admit(status, goal)
            finally:
                self._arrivals -= 1
        except _DeclinedError as declined:
            self._publish(declined.status)
        except PeerError as error:
            self._bus.report_fallback(f"a request could not be taken: {error}")
            self._publish(replace(status, phase=Phase.NOT_MET, detail=str(error)))
        except asyncio.CancelledError:
            self._publish(replace(status, phase=Phase.CANCELLED))
            raise
        try:
            report: RequestReport = await ended
        except asyncio.CancelledError:
            if not self.is_closed:
                await self._withdraw(CancelRequest(request.id))
            raise
        return report

    def take_over(self) -> None:
        """Tell of the requests that are open from before, and end those that no longer fit."""
        belief = self._run.belief()
        for commission in list(self._docket.commissions):
            try:
                check_request(commission.request, belief, self._terms)
                for text in itertools.chain(*commission.forbidden):
                    goal_of((), text, belief)
            except InputError as error:
                self._docket.commissions.remove(commission)
                cause = f"it does not fit the home as it is now: {error.cause}"
                self._bus.report_fallback(f"request {commission.request.id} is dropped, as {cause}")
                self._publish(replace(commission.status(0.0, cause), phase=Phase.NOT_MET))
        for commission in self._docket.open:
            self.tell(commission, "it is still open from before the last stop")

    async def arranged(self, cause: str, *new: RequestStatus) -> CoordinateResponse:
        run = self._run
        await run.peers.until_reasoner_has_loaded()
        guesses, timeout = await self._guesses(), run.parameters.reasoner_timeout
        situation = replace(run.plain_situation(), guesses=guesses)
        statuses = (entry.status(0.0, as_planned=True) for entry in self._docket.open)
        workload = CoordinateRequest(situation, run.clock(), (*statuses, *new), self._docket.forest)
        answer = await ask_patiently(run.bus, ports.COORDINATE, workload, timeout)
        return replace(answer, forest=replace(answer.forest, stamp=run.bus.now(), cause=cause))

    def tell(self, commission: AcceptedRequest, detail: str) -> None:
        self._publish(commission.status(0.0, detail))
        self._run.save()

    def close(self, commission: AcceptedRequest, phase: Phase, detail: str) -> None:
        commission.closed_at = self._run.clock()
        if phase is Phase.CANCELLED:
            self._docket.commissions.remove(commission)
        self._publish(replace(commission.status(0.0, detail), phase=phase))
        self._run.save()

    async def _guesses(self) -> tuple[Whereabouts, ...]:
        """A missing thing is planned for in its likeliest place, and sought when it is needed."""
        run = self._run
        if not (run.parameters.search_minutes and run.config.spots.missing(run.belief())):
            return ()
        reply = await ask_patiently(run.bus, ports.LOCATE, LocateRequest(), _LOCATE_SECONDS)
        return run.plausible(reply.guesses)

    async def _understood(self, status: RequestStatus, goal: RequestGoal) -> RequestStatus:
        run, clock = self._run, self._run.clock()
        if len(goal.text) > MAX_CHARACTERS:
            raise _unclear(status, f"the limit is {MAX_CHARACTERS:,} characters")
        timed = tuple(on_the_clock(constraint, clock) for constraint in goal.constraints)
        request = replace(status.request, subtasks=goal.subtasks, constraints=timed)
        try:
            if goal.subtasks or goal.constraints:
                check_request(request, run.belief(), self._terms)
        except InputError as error:
            raise _unclear(status, str(error)) from None
        wording = ReadRequest(run.scenes.message, clock, request, goal.choices)
        timeout = run.parameters.reasoner_timeout
        read = await ask_patiently(run.bus, ports.READ_REQUEST, wording, timeout)
        request = spelled_out(read.request, clock, self._terms)
        status = RequestStatus(0.0, request, Phase.UNDERSTOOD)
        self._publish(replace(status, model_calls=read.model_calls))
        if read.refusal:
            raise _DeclinedError(status, Phase.REFUSED, read.refusal)
        if request.ambiguities:
            raise _unclear(
                status, " ".join(ambiguity.question for ambiguity in request.ambiguities)
            )
        if not (request.subtasks or request.constraints):
            raise _unclear(status, "nothing that the robot can do was understood")
        if request.not_understood and not (read.is_safe_in_part or _is_agreed(_IN_PART, goal)):
            offered = replace(status, offer=_IN_PART)
            raise _unclear(offered, "a part that was not understood may limit the rest")
        return status

    async def _admit(self, status: RequestStatus, goal: RequestGoal) -> None:
        agreed, cause = "", f"request {status.request.id} has come"
        # An offer stands as it was shown, although its times have moved on since.
        if not goal.is_trial and (shown := self._offers.accepted_by(goal)):
            agreed, cause = f"agreed: {shown.says}", _RELAXED
            status = _as_agreed(status, shown.request, agreed)
        answer = await self.arranged(cause, status)
        self._bus.publish(ports.FOREST, answer.forest)
        offer = answer.forest.concessions[0].says if answer.relaxed else ""
        if answer.forest.fault and offer and _is_agreed(offer, goal) and not goal.is_trial:
            agreed = f"agreed: {offer}"
            relaxed = {request.id: request for request in answer.relaxed}
            for commission in self._docket.open:
                self._relax(commission, relaxed.get(commission.request.id), agreed)
            status = _as_agreed(status, relaxed[status.request.id], agreed)
            answer = await self.arranged(_RELAXED, status)
            self._bus.publish(ports.FOREST, answer.forest)
        if (forest := answer.forest).fault:
            offer = forest.concessions[0].says if forest.concessions else ""
            self._remember_offer(goal, offer, answer.relaxed)
            status = replace(status, conflict=forest.conflict, offer=offer)
            phase = Phase.UNDECIDED if forest.is_cut_short else Phase.CONFLICT
            phase = Phase.REFUSED if forest.is_forbidden else phase
            raise _DeclinedError(status, phase, _why_not(forest))
        request = status.request
        outlook = _outlook(request, forest)
        if goal.is_trial:
            raise _DeclinedError(status, Phase.FEASIBLE, outlook)
        commission = AcceptedRequest(request, request, self._run.clock(), self._forbidden(request))
        if not _is_agreed(_IN_PART, goal):
            commission.unmet += [f"not understood: {part}" for part in request.not_understood]
        self._docket.commissions.append(commission)
        self._docket.forest = forest
        self.tell(commission, f"{agreed}; {outlook}" if agreed else outlook)
        self._on_change()

    def _remember_offer(self, goal: RequestGoal, offer: str, relaxed: Sequence[Request]) -> None:
        """An offer that changes another request is not kept, as that one moves on meanwhile."""
        as_planned = [commission.planned for commission in self._docket.open]
        changed = [request for request in relaxed if request not in as_planned]
        if len(changed) == 1 and changed[0].id not in {request.id for request in as_planned}:
            self._offers.add(goal, Offer(offer, changed[0]))

    def _relax(self, commission: AcceptedRequest, request: Request | None, agreed: str) -> None:
        if request is None or request == commission.planned:
            return
        if is_emptied(commission.planned, request):
            self.close(commission, Phase.CANCELLED, agreed)
        else:
            commission.request = commission.planned = request
            commission.forbidden = self._forbidden(request)
            self.tell(commission, agreed)

    def _forbidden(self, request: Request) -> list[list[str]]:
        return [states_ruled_out(c, self._run.belief(), self._terms) for c in request.constraints]

    async def _withdraw(self, withdrawal: CancelRequest) -> TriggerResponse:
        meant = [c for c in self._docket.open if withdrawal.id in ("", c.request.id)]
        if not meant:
            return TriggerResponse(False, f"no {f'request {withdrawal.id}'.strip()} is open")
        for commission in meant:
            self.close(commission, Phase.CANCELLED, "it was withdrawn")
        self._on_change()
        return TriggerResponse(True, f"cancelled request {', '.join(c.request.id for c in meant)}")

    def _publish(self, status: RequestStatus) -> None:
        status, id_ = replace(status, stamp=self._bus.now()), status.request.id
        self._bus.publish(ports.REQUESTS, status)
        if listen := self._listeners.get(id_):
            listen(status)
        if status.phase.is_final:
            self._listeners.pop(id_, None)


def _is_agreed(offer: str, goal: RequestGoal) -> bool:
    return goal.agrees or offer in goal.accepts


def _as_agreed(status: RequestStatus, relaxed: Request, note: str) -> RequestStatus:
    request = replace(relaxed, id=status.request.id, notes=(*relaxed.notes, note))
    return replace(status, request=request)


def _unclear(status: RequestStatus, detail: str) -> _DeclinedError:
    return _DeclinedError(status, Phase.UNCLEAR, detail)


def _outlook(request: Request, forest: Forest) -> str:
    names = {full_name(request, subtask.name) for subtask in request.subtasks}
    if ends := [stage.end for stage in forest.stages if stage.subtask in names]:
        return f"it should be done by {clock_text(max(ends) + 30)}"
    return "as far as is known, there is nothing to do" if names else "it will be kept to"


def _why_not(forest: Forest) -> str:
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
