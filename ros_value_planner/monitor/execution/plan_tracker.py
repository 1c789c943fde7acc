"""The plan that a pursuit follows, and how far it has come."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind
from ros_value_planner.messages.plans import Plan
from ros_value_planner.monitor.execution.plan_graph import PlanGraph
from ros_value_planner.monitor.execution.step_outcome import restore_whereabouts, was_carried_out
from ros_value_planner.monitor.goals.origin import GoalOrigin
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.monitor.state import Sent
from ros_value_planner.planning.avoidance import is_among
from ros_value_planner.planning.robot_limits import excess_in
from ros_value_planner.planning.switch_ordering import attended
from ros_value_planner.world.facts import Amounts, Fact, Literal, Step
from ros_value_planner.world.pddl.model import Formula, Or
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.plans import Footprint, flaw_in, footprint, schedule
from ros_value_planner.world.safety.violations import violation_in
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.house_rules import Restriction, bans_of, breach_in


class Itinerary:
    def __init__(
        self,
        run: RunState,
        subgoal: Subgoal,
        origin: GoalOrigin,
        severity: float,
        emit: Callable[..., None],
    ) -> None:
        self.run = run
        self.subgoal, self.origin, self._severity = subgoal, origin, severity
        self.emit = emit
        self.own_goal = goal_of(subgoal.goal, subgoal.condition, run.belief())
        # What the present plan is for: the subgoal, or a look for something that it needs.
        self.aim, self.goal = subgoal, self.own_goal
        self.graph = PlanGraph((), run.belief(), self.goal)
        # Steps that have been sent, and not seen to succeed.
        self.unsettled: dict[str, Sent] = {}
        self.parameters: dict[Fact, Amounts] = {}
        self.approved: set[Fact] = set()
        self.vetoed: set[Fact] = set()
        self.footprints: dict[Fact, Footprint] = {}
        # All that the steps sent so far were to change.
        self.changes_made: set[Literal] = set()

    def aim_at(self, aim: Subgoal, unless: Formula | None = None) -> None:
        """Once `unless` holds, the rest of the plan is not needed."""
        goal = goal_of(aim.goal, aim.condition, self.run.belief())
        self.aim, self.goal = aim, Or((goal, unless)) if unless else goal

    def put_off(self, waits: Collection[Fact]) -> None:
        """Have as much of the plan as can be done before these steps."""
        belief, actions = self.run.belief(), [step.action for step in self.graph.steps]
        for index in range(len(actions) - 1):
            trial = [*actions[:index], actions[index + 1], actions[index], *actions[index + 2 :]]
            steps = [Step(action, 0.0, 0.0) for action in trial]
            if actions[index] in waits and not self.flaw_in(steps, belief):
                actions = trial
        if actions != [step.action for step in self.graph.steps]:
            self.follow(schedule(actions, belief))

    def follow(self, steps: Sequence[Step], done: Collection[int] = ()) -> None:
        run, belief = self.run, self.run.belief()
        self.graph = PlanGraph(steps, belief, self.goal, done)
        self.footprints |= {step.action: footprint(step.action, run.domain) for step in steps}
        self.show_plan()

    def show_plan(self) -> None:
        bus, links = self.run.bus, self.graph.as_messages(self.run.belief())
        bus.publish(ports.PLAN, Plan(bus.now(), self.subgoal, tuple(self.graph.steps), links))

    def flaw_in(self, steps: Sequence[Step], belief: State) -> str | None:
        return (
            flaw_in(steps, belief, self.goal)
            or self.breach_in(steps, belief)
            or self.danger_in(steps, belief)
            or excess_in(steps, belief, self.run.capabilities().limits)
        )

    def scheduled(self, actions: Sequence[Fact], belief: State) -> tuple[Step, ...]:
        """Make steps of a plan that the monitor has patched, with nothing left on needlessly."""
        if not belief.domain.is_temporal:
            rules, turned_on = self.run.config.safety_rules, self.run.switches.to_turn_off(belief)
            actions = attended(rules, actions, belief, self.goal, turned_on)
        return schedule(actions, belief)

    def restraints(self) -> tuple[set[Fact], tuple[Restriction, ...]]:
        return self.run.restraints(self.subgoal, self.origin, self._severity)

    def breach_in(self, steps: Sequence[Step], belief: State) -> str | None:
        """Say how the steps go against a house rule or a request, if they do."""
        avoided, restrictions = self.restraints()
        for step in (step for step in steps if is_among(step.action, avoided)):
            return f"a request rules out {step.action}"
        try:
            bans = self.run.config.house_rules.bans(belief) + bans_of(restrictions, belief)
        except InputError as error:
            return f"a house rule cannot be read: {error}"
        return breach_in(bans, steps, belief, self.run.time_of_day())

    def danger_in(
        self, steps: Sequence[Step], belief: State, *, is_whole: bool = True
    ) -> str | None:
        """Say how the steps go against a safety rule. Unless `is_whole`, more steps will follow."""
        run, goal = self.run, self.goal if is_whole else None
        turned_on = run.switches.to_turn_off(belief)
        violation = violation_in(run.config.safety_rules, steps, belief, goal, turned_on)
        return violation.says if violation else run.inspection.flaw_in(steps, belief)

    def review(self) -> tuple[list[int], str | None]:
        """The steps that are still to be taken, and why they would not work, if they would not."""
        graph, belief = self.graph, self.run.belief()
        if belief.holds(self.goal) and not self.danger_in((), belief):
            return [], None
        needed, pending = graph.needed(belief), graph.pending
        if needed != pending and not self.flaw_in([graph.steps[i] for i in needed], belief):
            return needed, None
        return pending, self.flaw_in([graph.steps[index] for index in pending], belief)

    def tell_end(
        self, sent: Sent, outcome: Outcome, detail: str = "", assumed: tuple[Literal, ...] = ()
    ) -> None:
        self.unsettled.pop(sent.id)
        if outcome is Outcome.SUCCEEDED:
            self.graph.done.add(sent.index)
            self.approved.discard(sent.step.action)
        elif outcome is Outcome.FAILED:
            self.unsettled[sent.id] = replace(sent, has_failed=True)
        self.run.save()
        self.show_running()
        self.emit(
            EventKind.STEP_ENDED,
            action=sent.step.action,
            skill_id=sent.id,
            parameters=sent.parameters,
            step=sent.index + 1,
            step_count=len(self.graph.steps),
            duration=self.run.bus.now() - sent.time,
            outcome=outcome,
            detail=detail,
            assumed=assumed,
        )

    def show_running(self) -> None:
        running = (sent.step for sent in self.unsettled.values() if not sent.has_failed)
        self.run.board.update(running=tuple(running))

    async def settle(self) -> None:
        """Once the robot stands still, see what came of each step that failed or was cut short."""
        if not self.unsettled:
            return
        run = self.run
        await run.peers.until_ready()
        if not all(sent.has_failed for sent in self.unsettled.values()):
            await run.peers.look()
        for sent in list(self.unsettled.values()):
            await restore_whereabouts(run, sent)
            belief = run.belief()
            if is_done := was_carried_out(sent, belief):
                self.graph.done.add(sent.index)
                run.credit(
                    belief.with_literals(Literal(f, not is_so) for f, is_so in sent.changes), belief
                )
            if sent.has_failed:
                del self.unsettled[sent.id]
            else:
                self.tell_end(sent, Outcome.SUCCEEDED if is_done else Outcome.CANCELLED)
