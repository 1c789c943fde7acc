"""The options after a failure, each with its chance, cost and risk.

Each remedy has one method that proposes options, and `OptionFinder.options` lists those methods.
"""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum

from ros_value_planner.messages.recovery import Edge, Remedy
from ros_value_planner.monitor.execution.dispatch import PlanFailure
from ros_value_planner.monitor.execution.plan_tracker import PlanTracker
from ros_value_planner.monitor.recovery.error_matrix import Sign
from ros_value_planner.monitor.recovery.failure_memory import NextParameters
from ros_value_planner.monitor.recovery.plan_repair import object_substitutions, repair_plan
from ros_value_planner.monitor.recovery.policy import RecoveryContext, RecoveryOption
from ros_value_planner.planning.avoidance import takes_any_of
from ros_value_planner.world.facts import Amounts, Fact, Step

# A higher level changes more of the plan. Level 4 is giving up.
LEVELS = {Remedy.RETRY: 1, Remedy.REDO: 1, Remedy.SUBSTITUTE: 2, Remedy.REPLAN: 3}

# The chance that an option works, before experience: if its steps are known and checked, and if
# they have yet to be planned.
_CHECKED_CHANCE = 0.9
_UNPLANNED_CHANCE = 0.75
# The time that a new plan is expected to add.
_REPLAN_SECONDS = 30.0
# A cost goes from 0 to 1, and this delay costs one half.
_HALF_COST_SECONDS = 60.0
_STEPS_NAMED = 2


class ReplanKind(Enum):
    """Whether a new plan may use the failed step. The value describes the option."""

    KEEPS_STEP = "make a new plan"
    AVOIDS_STEP = "find another way"


class OptionFinder:
    """Finds the options that the error type and the recovery policy allow for one failure."""

    def __init__(self, plan: PlanTracker, failure: PlanFailure, suspected: frozenset[Fact]) -> None:
        self._plan = plan
        self._context = plan.context
        self._failure = failure
        self._suspected = suspected
        memory = plan.context.failures
        trial = failure.trial
        self._error = plan.context.config.error_matrix.errors[trial.error] if trial else None
        self._action = None if failure.index is None else plan.graph.steps[failure.index].action
        # The steps that would fail for the same cause.
        self.implicated = memory.implicated_by(trial) if trial else frozenset[Fact]()
        # A person's refusal is certain to last.
        doubt_without_trial = 1.0 if failure.reply else 0.0
        self.recovery_context = RecoveryContext(
            failure=failure.detail,
            doubt=memory.doubt(trial) if trial else doubt_without_trial,
            repeats=memory.repeats(trial) if trial else 0,
            is_plan_intact=plan.review().flaw is None,
        )

    def options(self, failed_replans: Collection[ReplanKind]) -> list[RecoveryOption]:
        """Return the options, without a kind of replan that has already failed."""
        return [
            *self._retries(),
            *self._redos(),
            *self._substitutes(),
            *self._replans(failed_replans),
        ]

    def _retries(self) -> Iterator[RecoveryOption]:
        """Send the same step again, perhaps after a wait or with other parameters."""
        is_intact = self.recovery_context.is_plan_intact
        is_out_of_sight = Sign.LOST_SIGHT in self._failure.signs and not is_intact
        if not ((is_intact or is_out_of_sight) and self._allows(Remedy.RETRY, avoids=False)):
            return
        description = "look again" if is_out_of_sight else "try again"
        if self._error and self._error.wait:
            description = f"wait, and {description}"
        if parameters := self._next_parameters().values:
            settings = ", ".join(f"{name} {value:g}" for name, value in parameters.items())
            description += f" with {settings}"
        yield self._option(Remedy.RETRY, description, avoids=False)

    def _redos(self) -> Iterator[RecoveryOption]:
        """Restore the condition that no longer holds, and keep the failed step."""
        if not self.recovery_context.is_plan_intact and self._allows(Remedy.REDO, avoids=False):
            yield from self._first_repair(Remedy.REDO, avoids=False, max_added_steps=1)

    def _substitutes(self) -> Iterator[RecoveryOption]:
        """Replace the failed step by another with the same purpose."""
        if self._allows(Remedy.SUBSTITUTE, avoids=True):
            yield from self._first_repair(Remedy.SUBSTITUTE, avoids=True, max_added_steps=2)

    def _replans(self, failed_replans: Collection[ReplanKind]) -> Iterator[RecoveryOption]:
        """Ask the grounder for a new plan, with or without the failed step."""
        for kind in ReplanKind:
            avoids = kind is ReplanKind.AVOIDS_STEP
            if kind not in failed_replans and self._allows(Remedy.REPLAN, avoids=avoids):
                yield self._option(
                    Remedy.REPLAN, kind.value, avoids=avoids, added_seconds=_REPLAN_SECONDS
                )

    def _allows(self, remedy: Remedy, *, avoids: bool) -> bool:
        if self._error and remedy not in self._error.remedies:
            return False
        has_step_to_avoid = self._failure.trial or self._failure.reply
        if avoids and not has_step_to_avoid:
            return False
        return self._context.config.recovery_policy.admits(remedy, avoids, self.recovery_context)

    def _first_repair(
        self, remedy: Remedy, *, avoids: bool, max_added_steps: int
    ) -> Iterator[RecoveryOption]:
        """Yield the first valid repair of the plan, if there is one.

        A repair that adds many steps is probably a detour that a new plan would not make.
        """
        plan = self._plan
        belief = self._context.belief.state
        planned = plan.graph.pending_steps
        planned_actions = {step.action for step in planned}
        avoided = self._suspected | self.implicated if avoids else self._suspected - self.implicated
        substitutions = (
            object_substitutions(self._action, belief) if avoids and self._action else ()
        )
        for substitution in (dict[str, str](), *substitutions):
            actions = repair_plan(plan.graph, belief, avoided, substitution)
            if actions is None or len(actions) > len(planned) + max_added_steps:
                continue
            steps = plan.schedule_repaired(actions, belief)
            if takes_any_of(steps, avoided) or plan.find_flaw(steps, belief):
                continue
            description = "go on with the other steps"
            if new := [str(action) for action in actions if action not in planned_actions]:
                description = f"do {' and '.join(new[:_STEPS_NAMED])}"
                if avoids:
                    description += " instead"
            added_seconds = max(_duration(steps) - _duration(planned), 0.0)
            yield self._option(
                remedy, description, avoids=avoids, added_seconds=added_seconds, steps=steps
            )
            return

    def _next_parameters(self) -> NextParameters:
        trial = self._failure.trial
        return self._context.failures.next_parameters(trial) if trial else NextParameters({}, 1.0)

    def _option(
        self,
        remedy: Remedy,
        description: str,
        *,
        avoids: bool,
        added_seconds: float = 0.0,
        steps: tuple[Step, ...] | None = None,
    ) -> RecoveryOption:
        """Rate an option. One that keeps the failed step fails again if the fault is lasting."""
        chance = _UNPLANNED_CHANCE if remedy is Remedy.REPLAN else _CHECKED_CHANCE
        if self._failure.trial:
            chance = self._context.failures.chance_of_success(remedy, self._failure.trial, chance)
        parameters: Amounts = {}
        wait = risk = 0.0
        if not avoids:
            doubt = self.recovery_context.doubt
            parameters, chance_factor = self._next_parameters()
            chance *= chance_factor * (1 - doubt)
            if self._error:
                wait = self._error.wait
                risk = self._error.severity * doubt
        delay = added_seconds + wait
        cost = delay / (delay + _HALF_COST_SECONDS)
        edge = Edge(remedy, LEVELS[remedy], description, quality=chance, cost=cost, risk=risk)
        return RecoveryOption(edge, avoids, steps, parameters, wait)


def _duration(steps: Sequence[Step]) -> float:
    return sum(step.duration for step in steps)
