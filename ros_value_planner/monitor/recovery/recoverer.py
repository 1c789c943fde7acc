"""Recovering from a failure: choosing a remedy and applying it, or giving up."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from ros_value_planner.messages.bus import with_robot_timeout
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.execution import Activity, EventKind
from ros_value_planner.messages.people import Reply
from ros_value_planner.messages.recovery import Edge, Recovery, Remedy
from ros_value_planner.monitor.execution.dispatch import PlanFailure
from ros_value_planner.monitor.execution.grounder_client import GrounderClient, NoPlan
from ros_value_planner.monitor.execution.plan_tracker import PlanTracker
from ros_value_planner.monitor.recovery.error_matrix import Sign
from ros_value_planner.monitor.recovery.options import OptionFinder, ReplanKind
from ros_value_planner.monitor.recovery.policy import RecoveryOption
from ros_value_planner.planning.avoidance import matches_any
from ros_value_planner.world.facts import Fact, Step

_HAND_BACK = Edge(
    Remedy.HAND_BACK,
    level=4,
    description="give up",
    quality=0.0,
    cost=0.0,
    risk=0.0,
    probability=1.0,
)
# These are added to a plan's length, so that a short plan is also allowed some recoveries.
_EXTRA_STEPS = 4


class Recoverer:
    """Applies remedies to one goal's plan, up to a limit for the whole goal."""

    def __init__(self, plan: PlanTracker, grounder: GrounderClient) -> None:
        self._plan = plan
        self._context = plan.context
        self._grounder = grounder
        self._recoveries_allowed: int | None = None
        self._recoveries_used = 0
        # For each failed action, why each kind of replan has failed.
        self._failed_replans: dict[Fact, dict[ReplanKind, str]] = {}

    async def recover(self, failure: PlanFailure) -> NoPlan | None:
        """Return None if there is a plan to go on with, and else the reason for giving up."""
        context = self._context
        await self._plan.resolve_unfinished_steps()
        if self._recoveries_allowed is None:
            steps = len(self._plan.graph.steps) + _EXTRA_STEPS
            self._recoveries_allowed = context.config.parameters.recoveries_per_step * steps
        suspected = self._grounder.suspected_steps()
        traps = context.failures.known_traps(context.belief.state)
        context.status.update(avoided=traps)
        failed_replans = self._failed_replans_for(failure, traps)

        while (
            self._recoveries_used < self._recoveries_allowed
            and failure.reply is not Reply.UNANSWERED
        ):
            finder = OptionFinder(self._plan, failure, suspected)
            options = finder.options(failed_replans)
            if not options:
                break
            options, model_calls = await context.config.recovery_policy.ranked(
                context.bus, options, finder.recovery_context
            )
            self._report(failure, [option.edge for option in options], model_calls)
            self._recoveries_used += 1
            no_plan = await self._apply(options[0], failure, finder.implicated)
            if no_plan is None:
                return None
            kind = ReplanKind.AVOIDS_STEP if options[0].avoids else ReplanKind.KEEPS_STEP
            failed_replans[kind] = no_plan.reason
        self._report(failure, [_HAND_BACK], ())
        return NoPlan(self._reason_for_giving_up(failure, list(failed_replans.values())))

    def _failed_replans_for(
        self, failure: PlanFailure, traps: Sequence[Fact]
    ) -> dict[ReplanKind, str]:
        if failure.trial is None:
            return {}
        memory = self._context.failures
        failed_replans = self._failed_replans.setdefault(failure.trial.action, {})
        if (
            matches_any(failure.trial.action, traps)
            and memory.suspected_steps() - memory.trap_steps()
        ):
            # This step is now a known trap, so a plan through another suspect is worth a try.
            failed_replans.pop(ReplanKind.AVOIDS_STEP, None)
        return failed_replans

    async def _apply(
        self, option: RecoveryOption, failure: PlanFailure, implicated: frozenset[Fact]
    ) -> NoPlan | None:
        steps = option.steps
        if option.wait:
            await self._wait(option.wait, failure)
        if option.edge.remedy is Remedy.REPLAN:
            self._plan.emit(EventKind.REPLANNING, detail=failure.detail)
            new_plan = await self._replan(option, failure, implicated)
            if isinstance(new_plan, NoPlan):
                return new_plan
            steps = new_plan
        if failure.trial:
            self._context.failures.note_remedy(failure.trial, option.edge.remedy)
            if not option.avoids:
                self._plan.skill_parameters[failure.trial.action] = option.parameters
        if steps is not None:
            self._plan.follow(steps)
        return None

    async def _replan(
        self, option: RecoveryOption, failure: PlanFailure, implicated: frozenset[Fact]
    ) -> tuple[Step, ...] | NoPlan:
        without = implicated if option.avoids else ()
        allowing = () if option.avoids else implicated
        if self._context.config.recovery_policy.replans_in_part:
            avoided = self._grounder.suspected_steps().difference(allowing).union(without)
            steps = await self._grounder.replan_part(failure.index, avoided)
            if steps is not None:
                return steps
        return await self._grounder.plan(without=without, allowing=allowing)

    async def _wait(self, seconds: float, failure: PlanFailure) -> None:
        """Wait for the fault to pass. If a thing was out of sight, wait only until it is seen."""
        context = self._context
        context.status.set_activity(Activity.WAITING, failure.detail)
        if Sign.LOST_SIGHT in failure.signs:
            with contextlib.suppress(TimeoutError):
                is_seen = context.belief.scenes.until(lambda _: self._plan.review().flaw is None)
                await with_robot_timeout(context.bus, seconds, is_seen)
        else:
            await context.bus.sleep(seconds)
        context.status.set_activity(Activity.ACTING)
        await context.peers.look()

    def _report(
        self, failure: PlanFailure, edges: list[Edge], model_calls: tuple[ModelCall, ...]
    ) -> None:
        """Publish the diagnosis with the options. The first option is the one that is taken."""
        memory = self._context.failures
        matrix = self._context.config.error_matrix
        recovery = Recovery(
            signs=tuple(sorted(failure.signs)), edges=tuple(edges), model_calls=model_calls
        )
        if failure.signs or failure.trial:
            error = matrix.diagnose(failure.signs)
            recovery = replace(recovery, error=error, severity=matrix.errors[error].severity)
        if failure.trial:
            recovery = replace(
                recovery, doubt=memory.doubt(failure.trial), recalled=memory.recalled(failure.trial)
            )
        steps = self._plan.graph.steps
        self._plan.emit(
            EventKind.RECOVERING,
            action=Fact("") if failure.index is None else steps[failure.index].action,
            skill_id=failure.skill_id,
            detail=failure.detail,
            recovery=recovery,
        )

    def _reason_for_giving_up(self, failure: PlanFailure, replan_reasons: list[str]) -> str:
        parts = [failure.detail]
        if failure.trial:
            description = self._context.config.error_matrix.errors[failure.trial.error].description
            repeats = self._context.failures.repeats(failure.trial)
            parts.append(f"{description}, {repeats} times in a row" if repeats > 1 else description)
        if self._recoveries_used >= (self._recoveries_allowed or 0):
            parts.append(f"all {self._recoveries_allowed} recoveries are used up")
        return "; ".join([*parts, *replan_reasons[-1:]])
