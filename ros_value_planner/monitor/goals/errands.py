"""The monitor's small errands: putting down what the robot holds, and going back to its dock."""

from ros_value_planner.monitor.goals.active_goal import ActiveGoal
from ros_value_planner.monitor.goals.errands_file import Errand
from ros_value_planner.monitor.goals.origin import GoalOrigin
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.world.plans import states_along
from ros_value_planner.world.safety.violations import is_safe_goal
from ros_value_planner.world.subgoals import Subgoal

_PLACES_TRIED = 3


class Errands:
    def __init__(self, run: RunState) -> None:
        self._run, self._recipes = run, run.config.errands
        # Work has ended, and may have left something in the robot's hand.
        self.must_put_down = False
        self._failed_put_downs = 0

    @property
    def has_failed(self) -> bool:
        """Whether a thing could not be put down, so that another place is to be tried."""
        return self._failed_put_downs > 0

    def note_failed_put_down(self, failed: ActiveGoal) -> None:
        self._failed_put_downs += _PLACES_TRIED if failed.was_refused else 1
        self.must_put_down = True

    def forget_failures(self) -> None:
        self._failed_put_downs = 0

    def put_down(self, purpose: str) -> ActiveGoal | None:
        if self._failed_put_downs >= _PLACES_TRIED:
            return None
        return self._pursuit(self._way(Errand.PUT_DOWN, purpose), GoalOrigin.PUT_DOWN)

    def put_down_for(self, pursuit: ActiveGoal) -> ActiveGoal | None:
        """If this plan needs the hand, its planner would leave what is held just anywhere."""
        if pursuit.decision_id or pursuit.origin is GoalOrigin.PUT_DOWN:
            return None
        if not (errand := self.put_down(f"the hand is needed to {pursuit.subgoal.description}")):
            return None
        states = states_along(pursuit.itinerary.graph.steps, self._run.belief())
        keeps_hold = all(self._recipes.subgoal(Errand.PUT_DOWN, state) for _, _, state in states)
        return None if keeps_hold else errand

    def dock(self, purpose: str) -> ActiveGoal | None:
        return self._pursuit(self._way(Errand.DOCK, purpose), GoalOrigin.DOCK)

    def _way(self, errand: Errand, purpose: str) -> Subgoal | None:
        """Return the first way to run the errand that is safe and has not failed lately."""
        run, belief, rules = self._run, self._run.belief(), self._run.config.safety_rules
        for way in self._recipes.subgoals(errand, belief, purpose):
            if not run.is_set_aside(way) and is_safe_goal(rules, belief, way.goal):
                return way
        return None

    def _pursuit(self, subgoal: Subgoal | None, origin: GoalOrigin) -> ActiveGoal | None:
        if subgoal is None or all(map(self._run.belief().holds, subgoal.goal)):
            return None
        return ActiveGoal(self._run, subgoal, origin)
