"""The goals that courtesy asks for: leaving a sleeper, and turning off what nobody uses now."""

import math

from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind, ExecutionEvent, GoalOrigin
from ros_value_planner.monitor.constraints import steps_against
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.goals.active_goal import ActiveGoal
from ros_value_planner.planning.avoidance import forbid_steps, takes_any_of
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.storage.database import Checkpoint
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.subgoals import Subgoal

_RULE = "courtesy"
# Someone who leaves a room for less than this is expected back.
_GONE_SECONDS = 120.0


class CourtesyGoals:
    """Stops work that has come to disturb someone, and makes the goals that courtesy asks for."""

    def __init__(self, context: MonitorContext) -> None:
        self._context = context
        self._rules = context.config.safety_rules
        self._saved: Checkpoint[list[Fact]] = Checkpoint(
            context.state_file, "turned on for someone", list[Fact]
        )
        # What the robot has turned on for someone, with the time at which someone was last there.
        self._turned_on = dict.fromkeys(self._saved.load() or (), context.bus.now())
        self._interrupted: ActiveGoal | None = None
        context.events.listen(self._on_event)
        context.belief.scenes.listen(lambda _: self._on_scene())

    def reason_to_drop(self, goal: ActiveGoal) -> str | None:
        """Say which courtesy the rest of this goal's plan would break, if any."""
        context = self._context
        for courtesy in context.constraints.courtesies(goal.origin):
            avoided = steps_against([courtesy], context.belief.state)
            if takes_any_of(goal.plan.graph.pending_steps, avoided):
                return courtesy.says
        return None

    def leave_room(self) -> ActiveGoal | None:
        """Return a goal that takes the robot out of a room that it should keep out of.

        If there is no other room to go to, the robot stays where it is and does nothing.
        """
        context = self._context
        belief = context.belief.state
        words = context.config.words
        kept_out = {each.room: each.says for each in self._rules.courtesies(belief) if each.room}
        if words is None or context.state.goals:
            return None
        here = (room for room in kept_out if Fact(words.robot_in, (room,)) in belief.facts)
        if (room := next(here, None)) is None:
            return None
        others = (name for name in belief.universe.members[words.room_type] if name not in kept_out)
        goals = ((Literal(Fact(words.robot_in, (other,))),) for other in others)
        return self._quickest([Subgoal(_RULE, g, f"leave {room}", kept_out[room]) for g in goals])

    def turn_off(self) -> ActiveGoal | None:
        """Return a goal that turns off something that was on for a person who has left."""
        context = self._context
        left_since = context.bus.now() - _GONE_SECONDS
        subgoals = []
        for fact, attended_at in self._turned_on.items():
            if attended_at < left_since and not self._rules.person_at(fact, context.belief.state):
                thing = " ".join(fact.arguments)
                purpose = f"the robot turned {thing} on for someone who has left"
                subgoals.append(
                    Subgoal(_RULE, (Literal(fact, False),), f"turn off {thing}", purpose)
                )
        return self._quickest(subgoals)

    def _quickest(self, subgoals: list[Subgoal]) -> ActiveGoal | None:
        """Return a goal for the quickest subgoal that has not failed, and that is within reach."""
        context = self._context
        subgoals = [subgoal for subgoal in subgoals if subgoal not in context.set_aside]
        if not subgoals:
            return None
        avoided = context.constraints.for_goal(subgoals[0], GoalOrigin.COURTESY).avoided_steps
        relaxation = Relaxation(forbid_steps(context.belief.state, avoided))
        quickest = min(subgoals, key=lambda subgoal: relaxation.cost(subgoal.goal))
        if math.isinf(relaxation.cost(quickest.goal)):
            return None
        return ActiveGoal(context, quickest, GoalOrigin.COURTESY)

    def _on_event(self, event: ExecutionEvent) -> None:
        is_done = event.kind is EventKind.SUBGOAL_ENDED and event.outcome is Outcome.SUCCEEDED
        if not (is_done and event.origin is GoalOrigin.DECISION):
            return
        for fact, holds in event.subgoal.goal:
            if holds and self._rules.person_at(fact, self._context.belief.state):
                self._turned_on[fact] = event.stamp
                self._save()

    def _on_scene(self) -> None:
        context = self._context
        belief = context.belief.state
        for fact in list(self._turned_on):
            if belief.holds(Literal(fact, False)) or context.requests.has_asked_for(Literal(fact)):
                del self._turned_on[fact]
                self._save()
            elif self._rules.person_at(fact, belief):
                self._turned_on[fact] = context.bus.now()
        goal = context.state.current
        is_news = goal is not self._interrupted and not context.controls.is_paused
        if goal and is_news and self.reason_to_drop(goal):
            self._interrupted = goal
            context.controls.interrupt()

    def _save(self) -> None:
        self._saved.save(lambda: list(self._turned_on), self._context.bus.report_fallback)
