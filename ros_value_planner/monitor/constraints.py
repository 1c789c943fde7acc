"""What a goal's plan must not do, because of a house rule, a request or a person's choice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.execution import GoalOrigin
from ros_value_planner.monitor.belief import Belief
from ros_value_planner.monitor.clock import RunClock
from ros_value_planner.monitor.config import MonitorConfig
from ros_value_planner.monitor.requests.constraints import RequestConstraints
from ros_value_planner.monitor.requests.store import RequestStore
from ros_value_planner.monitor.safety.switches import Switches
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.house_rules import Ban, Restriction, bans_of


class PlanConstraints(NamedTuple):
    # Actions that the plan may not use. One with no arguments stands for all of its name.
    avoided_steps: set[Fact]
    # States that the plan may not bring about.
    restrictions: tuple[Restriction, ...]


@dataclass(frozen=True)
class Constraints:
    """Collects the constraints that apply now. Which ones apply depends on a goal's origin."""

    bus: Bus
    config: MonitorConfig
    clock: RunClock
    belief: Belief
    switches: Switches
    requests: RequestStore

    def for_goal(
        self, subgoal: Subgoal, origin: GoalOrigin, severity: float = 0.0
    ) -> PlanConstraints:
        """Return the constraints on this goal. `severity` is that of the hazard that it ends."""
        if origin is GoalOrigin.RESERVE:
            return PlanConstraints(set(), ())
        state = self.belief.state
        time = self.clock.household_time()
        steps: set[Fact] = set()
        restrictions: list[Restriction] = []

        if self.config.request_settings and self.requests.all:
            of_requests = RequestConstraints(self.requests, self.config.request_settings)
            steps = of_requests.avoided_steps(subgoal, origin, state, time)
            restrictions += of_requests.restrictions(origin, time)

        if origin is GoalOrigin.HAZARD:
            # Waiting until an appliance has finished is not a way to end a hazard.
            steps |= set(map(Fact, self.config.waits))
        elif origin is not GoalOrigin.REQUEST:
            restrictions += self.switches.keep_peoples_choices(state)
        elif request := self.requests.request_for(subgoal):
            accepted_in_robot_time = self.bus.now() - (time - request.accepted_at)
            restrictions += self.switches.keep_choices_since(accepted_in_robot_time, state)

        # Only a worse hazard may call the robot away from something that it cannot turn off.
        if origin is not GoalOrigin.HAZARD or severity <= self.switches.stuck_severity:
            restrictions += self.switches.stay_beside_stuck(state)
        return PlanConstraints(steps, tuple(restrictions))

    def bans(self, restrictions: Sequence[Restriction], state: State) -> tuple[Ban, ...]:
        """Return the house rules and the restrictions as bans. Raises InputError for a bad one."""
        return self.config.house_rules.bans(state) + bans_of(restrictions, state)
