"""Asking the reasoner what to do, and resting when there is nothing to do."""

import asyncio
import contextlib
from dataclasses import replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import (
    Latest,
    PeerError,
    call_with_retry,
    call_with_timeout,
    run_interruptible,
    with_robot_timeout,
)
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.decisions import (
    AdjustRequest,
    Decision,
    DeliberateGoal,
    LeftRunning,
    ModelStatus,
    Situation,
)
from ros_value_planner.messages.execution import Activity, EventKind, GoalOrigin
from ros_value_planner.messages.memory import RecallRequest, RecallResponse
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.household.recent_gains import RecentGains
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.subgoals import Subgoal

_LONGEST_REST_SECONDS = 300
# While everyone is asleep or away, no need grows that the robot could meet.
_LONGEST_REST_ALONE_SECONDS = 900
# A trap lapses with time, and work that it has ruled out is then worth another try.
_LONGEST_REST_WITH_TRAPS_SECONDS = 120
_SHORTEST_REST_SECONDS = 1.0
_RECALL_TIMEOUT = 10.0


def current_situation(context: MonitorContext) -> Situation:
    """Describe the home and the run for the reasoner, without the constraints of requests."""
    context.account.count_losses()
    config = context.config
    earliest_return = context.bus.now() - config.parameters.late_seconds
    left_running = tuple(
        LeftRunning(goal.subgoal, wait.step, wait.running.seconds_left(earliest_return), wait.back)
        for goal, wait in context.state.waiting.items()
    )
    return Situation(
        scene=context.belief.scene,
        tallies=dict(context.account.ledger.tallies),
        set_aside=context.set_aside.current(),
        seconds_left=context.clock.seconds_left(),
        time_of_day=context.clock.time_of_day(),
        course=context.state.course,
        avoid=context.failures.known_traps(context.belief.state),
        limits=context.belief.capabilities.limits,
        waits=config.waits_left_running.names,
        left_running=left_running,
        date=context.clock.date_text(),
    )


class ReasonerClient:
    """Gets decisions from the reasoner, and reports their outcomes to the memory."""

    def __init__(self, context: MonitorContext) -> None:
        self._context = context
        self._personas = Latest(context.bus, ports.PERSONA)
        self._recent_gains = RecentGains(context)
        # This is set when the model has given answers that the latest decision may have lacked.
        self._has_new_answers = asyncio.Event()
        self._answers_revision = 0
        context.bus.subscribe(ports.MODEL_STATUS, self._on_model_status)
        # The subgoal of the latest decision with its outcome, for the next call to the memory.
        self._latest_outcome = RecallRequest(keep=True)
        # The outcomes of earlier decisions, whose goals waited for an appliance.
        self._late_outcomes: list[RecallRequest] = []

    async def decide(self, seconds: float) -> Decision | None:
        """Ask what to do within `seconds`. Return None if the reasoner does not answer."""
        context = self._context
        context.status.set_activity(Activity.THINKING)
        await context.peers.wait_for_reasoner()
        situation = await self._situation()
        # To the reasoner, exactly zero means that there is no limit.
        situation = replace(situation, seconds_left=min(seconds, situation.seconds_left) or -1.0)
        timeout = context.config.parameters.reasoner_timeout
        self._has_new_answers.clear()
        try:
            result = await call_with_retry(
                context.bus, ports.DELIBERATE, DeliberateGoal(situation), timeout
            )
        except PeerError as error:
            context.bus.report_fallback(f"no decision, so the robot waits: {error}")
            return None
        self._adopt(result.decision)
        return result.decision

    async def adjust(self, failed: Subgoal, reason: str, action: Fact) -> Decision | None:
        """Ask for a new decision after a failure. Return None if the reasoner does not answer."""
        context = self._context
        request = AdjustRequest(await self._situation(), failed, reason, action)
        context.status.set_activity(Activity.THINKING)
        timeout = context.config.parameters.reasoner_timeout
        try:
            result = await call_with_retry(context.bus, ports.ADJUST, request, timeout)
        except PeerError as error:
            context.bus.report_fallback(f"the failed subgoal was not adjusted: {error}")
            return None
        self._adopt(result.decision)
        return result.decision

    def note_outcome(self, subgoal: Subgoal, outcome: Outcome, *, has_waited: bool = False) -> None:
        """Keep the outcome of a decision's subgoal, to report it before the next decision."""
        if subgoal == self._latest_outcome.subgoal:
            self._latest_outcome = RecallRequest(keep=True, subgoal=subgoal, outcome=outcome)
        elif has_waited:
            self._late_outcomes.append(RecallRequest(keep=False, subgoal=subgoal, outcome=outcome))

    async def rest(
        self,
        at_most: float = _LONGEST_REST_SECONDS,
        *,
        since: Scene | None = None,
        detail: str = "",
    ) -> None:
        """Wait until a new decision could differ from the last.

        That is when the facts differ from those of `since` (by default, the latest scene), the
        persona changes, the model has new answers, a need may have grown, or a goal is no longer
        set aside.
        """
        context = self._context
        facts = (since or context.belief.scene).facts
        context.status.set_activity(Activity.IDLE, detail)
        longest = _LONGEST_REST_ALONE_SECONDS if context.day.is_alone else _LONGEST_REST_SECONDS
        if context.failures.known_traps(context.belief.state):
            longest = _LONGEST_REST_WITH_TRAPS_SECONDS
        seconds = min(context.set_aside.seconds_until_retry(), at_most, longest)
        seconds = max(seconds, _SHORTEST_REST_SECONDS)
        persona = self._personas.message if self._personas.available else None

        async def persona_change() -> Exception:
            await self._personas.until(lambda latest: latest != persona)
            return TimeoutError()

        async def new_answers() -> Exception:
            await self._has_new_answers.wait()
            self._has_new_answers.clear()
            return TimeoutError()

        async def fact_change() -> None:
            change = context.belief.scenes.until(lambda scene: scene.facts != facts)
            await run_interruptible(new_answers(), change)

        with contextlib.suppress(TimeoutError):
            await run_interruptible(
                persona_change(), with_robot_timeout(context.bus, seconds, fact_change())
            )

    def _on_model_status(self, status: ModelStatus) -> None:
        if status.revision != self._answers_revision:
            self._answers_revision = status.revision
            self._has_new_answers.set()

    async def _situation(self) -> Situation:
        """Return the situation with what the memory recalls, so that the decision records that."""
        context = self._context
        memory = await self._recall()
        situation = current_situation(context)
        constraints = context.constraints.for_decision()
        courtesies = context.constraints.courtesies(GoalOrigin.DECISION)
        return replace(
            situation,
            avoid=(*situation.avoid, *sorted(constraints.avoided_steps)),
            restrictions=constraints.restrictions,
            courtesies=tuple(dict.fromkeys(each.says for each in courtesies)),
            preferences=context.state.preferences,
            personas=context.day.personas,
            recent_gains=self._recent_gains.current() if context.day.personas else {},
            recalled=memory.recalled,
            guesses=context.belief.harmless_guesses(memory.guesses),
        )

    async def _recall(self) -> RecallResponse:
        """Report the outcomes to the memory, and get similar scenes from it."""
        bus = self._context.bus
        request = self._latest_outcome
        self._latest_outcome = RecallRequest(keep=True)
        if not bus.is_served(ports.RECALL_SCENES):
            return RecallResponse()  # Peers reports a missing scene_graph.
        try:
            while self._late_outcomes:
                await call_with_timeout(
                    bus, ports.RECALL_SCENES, self._late_outcomes.pop(), _RECALL_TIMEOUT
                )
            return await call_with_timeout(bus, ports.RECALL_SCENES, request, _RECALL_TIMEOUT)
        except PeerError as error:
            bus.report_fallback(f"this decision does without the memory: {error}")
            return RecallResponse()

    def _adopt(self, decision: Decision) -> None:
        context = self._context
        context.events.emit(EventKind.DECIDED, decision_id=decision.id)
        context.state.course = decision.agenda[1:]
        context.belief.assume(decision.appraisals, decision.situation.guesses)
        context.account.count_findings()
        first = decision.agenda[0] if decision.agenda else Subgoal()
        self._latest_outcome = RecallRequest(keep=True, subgoal=first)
        for option in decision.options:
            if option.unreachable:
                context.set_aside.add(option.subgoal)
