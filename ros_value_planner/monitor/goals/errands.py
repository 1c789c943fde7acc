"""The goals that the monitor sets itself: putting a thing down, docking and patrolling."""

import math

from ros_value_planner.messages.execution import GoalOrigin
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.goals.active_goal import ActiveGoal, FailedGoal
from ros_value_planner.monitor.goals.errands_file import Errand
from ros_value_planner.planning.avoidance import forbid_steps
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.robot_limits import apply_limits
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.homes.loading import Sight
from ros_value_planner.world.plans import states_along
from ros_value_planner.world.safety.violations import is_safe_goal
from ros_value_planner.world.subgoals import Subgoal

_PUT_DOWN_TRIES = 3
_PATROL_PURPOSE = "it has not been seen for a while"


class Errands:
    """Makes the goals that free the robot's hand and take it to its dock."""

    def __init__(self, context: MonitorContext) -> None:
        self._context = context
        self._recipes = context.config.errands
        self._failed_put_downs = 0

    @property
    def has_put_down_failed(self) -> bool:
        """Whether a thing could not be put down, so that another place should be tried."""
        return self._failed_put_downs > 0

    def note_failed_put_down(self, failure: FailedGoal) -> None:
        self._failed_put_downs += _PUT_DOWN_TRIES if failure.was_refused else 1

    def forget_failures(self) -> None:
        self._failed_put_downs = 0

    def put_down(self, purpose: str) -> ActiveGoal | None:
        """Return a goal that frees the hand, or None if it is free or no place is left to try."""
        if self._failed_put_downs >= _PUT_DOWN_TRIES:
            return None
        return self._goal(Errand.PUT_DOWN, GoalOrigin.PUT_DOWN, purpose)

    def put_down_before(self, goal: ActiveGoal) -> ActiveGoal | None:
        """Return a goal that frees the hand first, if the plan for `goal` would free it anyway.

        The planner would leave the thing in any place, and the recipes choose a sensible one.
        """
        if goal.decision_id or goal.origin is GoalOrigin.PUT_DOWN:
            return None
        put_down = self.put_down(f"the hand is needed to {goal.subgoal.description}")
        if put_down is None:
            return None
        states = states_along(goal.plan.graph.steps, self._context.belief.state)
        keeps_holding = all(self._recipes.subgoal(Errand.PUT_DOWN, state) for _, _, state in states)
        return None if keeps_holding else put_down

    def dock(self, purpose: str) -> ActiveGoal | None:
        return self._goal(Errand.DOCK, GoalOrigin.DOCK, purpose)

    def _goal(self, errand: Errand, origin: GoalOrigin, purpose: str) -> ActiveGoal | None:
        """Use the first recipe that is safe and has not failed lately, unless it holds already."""
        context = self._context
        belief = context.belief.state
        for subgoal in self._recipes.subgoals(errand, belief, purpose):
            if subgoal in context.set_aside:
                continue
            if is_safe_goal(context.config.safety_rules, belief, subgoal.goal):
                is_done = all(map(belief.holds, subgoal.goal))
                return None if is_done else ActiveGoal(context, subgoal, origin)
        return None


class Patrol:
    """Sends a robot that sees only its own room to the places that it has not seen for a while."""

    def __init__(self, context: MonitorContext) -> None:
        self._context = context
        config = context.config
        self._interval = 60 * config.parameters.patrol_minutes if config.sight is Sight.ROOM else 0
        self._seen_at: dict[tuple[Literal, ...], float] = {}
        self._round_started_at: float | None = None
        self._next_round_at = -math.inf
        if self._interval:
            context.belief.scenes.listen(self._on_scene)

    def next_goal(self, seconds_free: float) -> ActiveGoal | None:
        """Return the nearest stop that is due, if there is time to go there and back.

        Each stop is tried once in a round, so a room that cannot be entered waits for the next.
        """
        if not self._interval:
            return None
        now = self._context.bus.now()
        round_start = now if self._round_started_at is None else self._round_started_at
        travel_seconds = self._due_stops(round_start)
        nearest = min(travel_seconds, key=travel_seconds.__getitem__, default=None)
        if nearest is None or 2 * travel_seconds[nearest] > seconds_free:
            if self._round_started_at is not None:
                self._round_started_at = None
                self._next_round_at = now + self._interval / 2
            return None
        self._seen_at[nearest.goal] = now
        self._round_started_at = round_start
        return ActiveGoal(self._context, nearest, GoalOrigin.PATROL)

    def _due_stops(self, round_start: float) -> dict[Subgoal, float]:
        """Return the stops of this round, each with the time that it takes to get there.

        A round has only the stops that were due at its start, so that other work gets its turn.
        """
        stops = self._update_stops()
        if not stops or self._context.bus.now() < self._next_round_at:
            return {}
        belief = self._context.belief.state
        avoided = self._context.constraints.for_goal(Subgoal(), GoalOrigin.PATROL).avoided_steps
        capabilities = self._context.belief.capabilities
        relaxation = Relaxation(forbid_steps(apply_limits(belief, capabilities.limits), avoided))
        due = {
            stop: relaxation.cost(stop.goal)
            for stop in stops
            if self._seen_at.get(stop.goal, -math.inf) <= round_start - self._interval
        }
        # A stop that courtesy, a request or a missing server rules out is not tried, and stays due.
        may_wait = avoided or capabilities.missing
        return {stop: cost for stop, cost in due.items() if math.isfinite(cost) or not may_wait}

    def _on_scene(self, _: Scene) -> None:
        self._update_stops()

    def _update_stops(self) -> list[Subgoal]:
        """Return all the stops, and mark the one that the robot is at as seen."""
        context = self._context
        belief = context.belief.state
        stops = list(context.config.errands.subgoals(Errand.PATROL, belief, _PATROL_PURPOSE))
        for stop in stops:
            if all(map(belief.holds, stop.goal)):
                self._seen_at[stop.goal] = context.bus.now()
        return stops
