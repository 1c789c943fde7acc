"""The plan that a pursuit follows, and how far it has come."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from ros_value_planner.execution.aftermath import restore_whereabouts, was_carried_out
from ros_value_planner.execution.plan_graph import PlanGraph
from ros_value_planner.execution.progress import Sent
from ros_value_planner.execution.run_state import RunState
from ros_value_planner.grounding.limits import excess_in
from ros_value_planner.messages import ports
from ros_value_planner.messages.records import Amounts, EventKind, Outcome, Plan, Subgoal
from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.pddl.model import Formula, Or
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.plans import Footprint, flaw_in, footprint, schedule
from ros_value_planner.world.state import State


class Itinerary:
    def __init__(self, run: RunState, subgoal: Subgoal, emit: Callable[..., None]) -> None:
        self.run = run
        self.subgoal = subgoal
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
            or self.run.breach_in(steps, belief, self.subgoal)
            or excess_in(steps, belief, self.run.capabilities().limits)
        )

    def review(self) -> tuple[list[int], str | None]:
        """The steps that are still to be taken, and why they would not work, if they would not."""
        graph, belief = self.graph, self.run.belief()
        if belief.holds(self.goal):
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
