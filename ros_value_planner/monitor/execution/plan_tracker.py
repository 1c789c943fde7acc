"""The plan that an active goal follows, and how far it has come."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind, GoalOrigin
from ros_value_planner.messages.plans import Plan
from ros_value_planner.monitor.constraints import PlanConstraints
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.execution.plan_graph import PlanGraph
from ros_value_planner.monitor.execution.sent_step import SentStep
from ros_value_planner.planning.avoidance import matches_any
from ros_value_planner.planning.postprocessing import reorder_switching
from ros_value_planner.planning.robot_limits import plan_limit_violation
from ros_value_planner.world.facts import Amounts, Fact, Literal, Step
from ros_value_planner.world.pddl.model import Formula, Or
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.plans import Footprint, footprint, schedule, why_plan_fails
from ros_value_planner.world.safety.violations import find_violation
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.house_rules import why_plan_breaks_ban


class PlanReview(NamedTuple):
    # The indices of the steps that must still be taken.
    needed: list[int]
    # Why those steps would not reach the goal. It is None if they would.
    flaw: str | None


class PlanTracker:
    """Holds one goal's current plan, checks it against the belief, and reports its steps."""

    def __init__(
        self,
        context: MonitorContext,
        subgoal: Subgoal,
        origin: GoalOrigin,
        decision_id: str,
        severity: float,
    ) -> None:
        belief = context.belief.state
        self.context = context
        self.subgoal = subgoal
        self.origin = origin
        self._decision_id = decision_id
        self._severity = severity
        self.subgoal_formula = parse_goal(subgoal.goal, subgoal.condition, belief)
        # What the current plan is for: the subgoal, or a look for something that it needs.
        self.target = subgoal
        self.target_formula = self.subgoal_formula
        self.graph = PlanGraph((), belief, self.target_formula)
        # The steps that were sent and have not been seen to succeed, by their skill's id.
        self.unfinished: dict[str, SentStep] = {}
        # The parameters that a recovery has chosen for an action's next attempt.
        self.skill_parameters: dict[Fact, Amounts] = {}
        self.approved: set[Fact] = set()
        self.vetoed: set[Fact] = set()
        self.footprints: dict[Fact, Footprint] = {}
        # The changes of all the steps that have been sent.
        self.changes_made: set[Literal] = set()

    def emit(self, kind: EventKind, **fields: Any) -> None:
        """Publish an event about this goal."""
        self.context.events.emit(
            kind, origin=self.origin, decision_id=self._decision_id, subgoal=self.subgoal, **fields
        )

    def set_target(self, target: Subgoal, or_until: Formula | None = None) -> None:
        """Say what the next plan is for. Once `or_until` holds, the rest of it is not needed."""
        formula = parse_goal(target.goal, target.condition, self.context.belief.state)
        self.target = target
        self.target_formula = Or((formula, or_until)) if or_until else formula

    def follow(self, steps: Sequence[Step], done: Collection[int] = ()) -> None:
        """Make these steps the current plan, and publish it."""
        self.graph = PlanGraph(steps, self.context.belief.state, self.target_formula, done)
        for step in steps:
            self.footprints[step.action] = footprint(step.action, self.context.config.domain)
        self.publish()

    def publish(self) -> None:
        bus = self.context.bus
        links = self.graph.as_messages(self.context.belief.state)
        bus.publish(ports.PLAN, Plan(bus.now(), self.subgoal, self.graph.steps, links))

    def postpone(self, waits: Collection[Fact]) -> None:
        """Move these steps as late in the plan as they can go."""
        belief = self.context.belief.state
        original = [step.action for step in self.graph.steps]
        actions = original
        for index in range(len(actions) - 1):
            swapped = [*actions[:index], actions[index + 1], actions[index], *actions[index + 2 :]]
            steps = [Step(action, 0.0, 0.0) for action in swapped]
            if actions[index] in waits and not self.find_flaw(steps, belief):
                actions = swapped
        if actions != original:
            self.follow(schedule(actions, belief))

    def schedule_repaired(self, actions: Sequence[Fact], belief: State) -> tuple[Step, ...]:
        """Give times to a plan that the monitor has repaired, with nothing left on needlessly."""
        if not belief.domain.is_temporal:
            rules = self.context.config.safety_rules
            turned_on = self.context.switches.to_turn_off(belief)
            actions = reorder_switching(rules, actions, belief, self.target_formula, turned_on)
        return schedule(actions, belief)

    def may_change(self, fact: Fact) -> bool:
        """Whether any step that was ever planned for this goal may change the fact."""
        return any(footprint.may_write(fact) for footprint in self.footprints.values())

    def will_change(self, fact: Fact) -> bool:
        """Whether a step that has not yet ended may change the fact."""
        pending = self.graph.pending_steps
        return any(self.footprints[step.action].may_write(fact) for step in pending)

    def constraints(self) -> PlanConstraints:
        return self.context.constraints.for_goal(self.subgoal, self.origin, self._severity)

    def review(self) -> PlanReview:
        """Check the rest of the plan against the belief."""
        graph = self.graph
        belief = self.context.belief.state
        if belief.holds(self.target_formula) and not self.find_safety_violation((), belief):
            return PlanReview([], None)
        needed = graph.needed(belief)
        needed_steps = [graph.steps[index] for index in needed]
        if needed != graph.pending and not self.find_flaw(needed_steps, belief):
            return PlanReview(needed, None)
        return PlanReview(graph.pending, self.find_flaw(graph.pending_steps, belief))

    def find_flaw(self, steps: Sequence[Step], belief: State) -> str | None:
        """Say why the steps would miss the target, or break a rule or a limit, if they would."""
        return (
            why_plan_fails(steps, belief, self.target_formula)
            or self.find_broken_constraint(steps, belief)
            or self.find_safety_violation(steps, belief)
            or plan_limit_violation(steps, belief, self.context.belief.capabilities.limits)
        )

    def find_broken_constraint(self, steps: Sequence[Step], belief: State) -> str | None:
        """Say how the steps go against a house rule or a request, if they do."""
        constraints = self.constraints()
        for step in steps:
            if matches_any(step.action, constraints.avoided_steps):
                return f"a request or a courtesy rules out {step.action}"
        try:
            bans = self.context.constraints.bans(constraints.restrictions, belief)
        except InputError as error:
            return f"a house rule cannot be read: {error}"
        return why_plan_breaks_ban(bans, steps, belief, self.context.clock.time_of_day())

    def find_safety_violation(
        self, steps: Sequence[Step], belief: State, *, reaches_goal: bool = True
    ) -> str | None:
        """Say how the steps go against a safety rule. Unless `reaches_goal`, more will follow."""
        context = self.context
        goal = self.target_formula if reaches_goal else None
        turned_on = context.switches.to_turn_off(belief)
        violation = find_violation(context.config.safety_rules, steps, belief, goal, turned_on)
        return violation.says if violation else context.inspection.find_blind_start(steps, belief)

    def running_steps(self) -> list[SentStep]:
        return [sent for sent in self.unfinished.values() if not sent.has_failed]

    def start_step(self, sent: SentStep) -> None:
        """Record and save a step, just before its skill is sent."""
        context = self.context
        self.unfinished[sent.id] = sent
        self.changes_made.update(sent.changes)
        context.belief.expect(sent.changes)
        context.switches.note_step(
            sent.changes, self.subgoal.goal, context.belief.state, context.bus.now()
        )
        context.requests.note_changes(self.subgoal, sent.changes)
        self._save_and_publish_running()

    def skip_step(self, index: int) -> None:
        self.graph.done.add(index)
        self.emit(
            EventKind.STEP_SKIPPED,
            action=self.graph.steps[index].action,
            step=index + 1,
            step_count=len(self.graph.steps),
        )

    def end_step(
        self, sent: SentStep, outcome: Outcome, detail: str = "", assumed: tuple[Literal, ...] = ()
    ) -> None:
        """Record and publish a step's outcome. A failed step stays until it is resolved."""
        del self.unfinished[sent.id]
        if outcome is Outcome.SUCCEEDED:
            self.graph.done.add(sent.index)
            self.approved.discard(sent.step.action)
        elif outcome is Outcome.FAILED:
            self.unfinished[sent.id] = replace(sent, has_failed=True)
        self._save_and_publish_running()
        self.emit(
            EventKind.STEP_ENDED,
            action=sent.step.action,
            skill_id=sent.id,
            parameters=sent.parameters,
            step=sent.index + 1,
            step_count=len(self.graph.steps),
            duration=self.context.bus.now() - sent.time,
            outcome=outcome,
            detail=detail,
            assumed=assumed,
        )

    async def resolve_unfinished_steps(self) -> None:
        """Wait for the robot to stop, and find out what each failed or interrupted step did."""
        context = self.context
        await context.belief.recheck_places()
        if not self.unfinished:
            return
        await context.peers.wait_until_robot_ready()
        if self.running_steps():
            await context.peers.look()
        for sent in list(self.unfinished.values()):
            await context.belief.note_broken_off(sent)
            belief = context.belief.state
            was_carried_out = sent.was_carried_out(belief)
            if was_carried_out:
                self.graph.done.add(sent.index)
                undone = (Literal(fact, not holds) for fact, holds in sent.changes)
                context.account.credit(belief.with_literals(undone), belief)
            if sent.has_failed:
                del self.unfinished[sent.id]
            else:
                self.end_step(sent, Outcome.SUCCEEDED if was_carried_out else Outcome.CANCELLED)

    def _save_and_publish_running(self) -> None:
        self.context.saver.save()
        self.context.status.update(running=tuple(sent.step for sent in self.running_steps()))
