"""What a goal's plan must not do, because of a rule, a request, a person's choice or courtesy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ros_value_planner.errors import InputError
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.execution import GoalOrigin
from ros_value_planner.messages.requests import Stage
from ros_value_planner.monitor.belief import Belief, RunClock
from ros_value_planner.monitor.config import MonitorConfig
from ros_value_planner.monitor.requests.store import (
    AcceptedRequest,
    Prohibition,
    RequestStore,
    is_distant,
)
from ros_value_planner.monitor.safety.switches import Switches
from ros_value_planner.monitor.standing_orders.prohibitions import (
    LastingProhibition,
    lasting_prohibitions,
)
from ros_value_planner.monitor.state import ExecutiveState
from ros_value_planner.planning.avoidance import (
    states_ruled_out,
    steps_making,
    steps_naming,
    steps_ruled_out,
    things_in,
)
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.requests.model import Constraint, ConstraintKind
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.safety.rules import Courtesy
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.house_rules import (
    HOUSE_RULE,
    NOTICE_SECONDS,
    Ban,
    Restriction,
    bans_of,
    breaches,
)

# What the robot starts by itself may go on for this long, as an appliance does. So its own work
# keeps to a prohibition this long before the prohibition begins.
_OWN_WORK_MARGIN_SECONDS = 900.0

_MINUTE = 60.0
# Work from these origins may disturb a sleeper, and so may what is done for its sake.
_MAY_DISTURB = GoalOrigin.HAZARD, GoalOrigin.REQUEST, GoalOrigin.RESERVE, GoalOrigin.TASK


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
    executive_state: ExecutiveState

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

        settings = self.config.request_settings
        if settings and (self.requests.all or self.requests.lasting):
            lasting = lasting_prohibitions(self.requests.lasting, self.clock, state, settings.words)
            of_requests = RequestConstraints(self.requests, settings, lasting)
            steps = of_requests.avoided_steps(subgoal, origin, state, time)
            restrictions += of_requests.restrictions(origin, state, time)

        steps |= steps_against(self.courtesies(origin), state)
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

    def for_decision(self) -> PlanConstraints:
        """Return the constraints on the next decision, which first ends any breach of a rule."""
        state = self.belief.state
        time = self.clock.time_of_day()
        try:
            bans = [ban for ban in self.bans((), state) if ban.applies(time, NOTICE_SECONDS)]
        except InputError:  # The reasoner reports a rule that cannot be read.
            bans = []
        subgoal = Subgoal(rule=HOUSE_RULE) if breaches(bans, state) else Subgoal()
        return self.for_goal(subgoal, GoalOrigin.DECISION)

    def courtesies(self, origin: GoalOrigin) -> list[Courtesy]:
        """Return the courtesies that a goal with this origin must keep to now."""
        is_for_other_goal = origin is GoalOrigin.PUT_DOWN and any(
            map(self.executive_state.has_goal_from, _MAY_DISTURB)
        )
        if origin in _MAY_DISTURB or is_for_other_goal:
            return []
        state = self.belief.state
        courtesies = self.config.safety_rules.courtesies(state)
        if origin is not GoalOrigin.COURTESY:
            return courtesies
        # The robot must be able to leave the room that it is in.
        robot_in = self.config.robot_in
        return [each for each in courtesies if Fact(robot_in, (each.room,)) not in state.facts]

    def bans(self, restrictions: Sequence[Restriction], state: State) -> tuple[Ban, ...]:
        """Return the house rules and the restrictions as bans. Raises InputError for a bad one."""
        return self.config.house_rules.bans(state) + bans_of(restrictions, state)


@dataclass(frozen=True)
class RequestConstraints:
    """Turns the accepted requests into constraints on plans. Times are household times."""

    store: RequestStore
    settings: RequestSettings
    lasting: Sequence[LastingProhibition]

    def restrictions(self, origin: GoalOrigin, state: State, time: float) -> list[Restriction]:
        """Return the forbidden states. A closed request does not bind a later request."""
        restrictions = []
        for accepted in self.store.open if origin is GoalOrigin.REQUEST else self.store.all:
            for constraint, states in self._prohibitions(accepted):
                restrictions += _restrictions(constraint, states, time)
        for source, constraint in self.lasting:
            states = states_ruled_out(constraint, state, self.settings)
            restrictions += _restrictions(constraint, states, time, source)
        return restrictions

    def avoided_steps(
        self, subgoal: Subgoal, origin: GoalOrigin, state: State, time: float
    ) -> set[Fact]:
        """Return the steps that a plan for this subgoal may not use."""
        if origin is GoalOrigin.REQUEST:
            return self._for_stage(self.store.stage_for(subgoal), state, time)
        if origin is GoalOrigin.HAZARD:
            # A wish that a thing be left alone does not stop the robot from making it safe.
            things = self._avoided_things(self.store.all, state, time) - objects_of(subgoal)
            return steps_ruled_out(things, state)
        if subgoal.ends_breach or origin is GoalOrigin.COURTESY:
            # A robot that was asked into a room must still leave it when a rule says so.
            return steps_ruled_out(self._avoided_things(self.store.all, state, time), state)
        if origin.is_own_work:
            return self._for_own_work(state, time)
        return self._for_errand(state, time)

    def _for_stage(self, stage: Stage | None, state: State, time: float) -> set[Fact]:
        """A stage's plan may use no appliance, energy or water that the timetable did not."""
        avoided = steps_ruled_out(self._avoided_things(self.store.open, state, time), state)
        if not (stage and stage.subplan):
            return avoided
        costly = {use.action for use in self.settings.file.uses} | set(self.settings.words.waits)
        # The waits that follow the stage are allowed too. The grounder needs them to see that
        # what the stage starts will end before a quiet time.
        following_waits = [
            other
            for other in self.store.forest.stages
            if other.is_wait
            and other.subtask == stage.subtask
            and set(other.things) <= set(stage.things)
        ]
        scheduled = {step.name for each in (stage, *following_waits) for step in each.steps}
        return avoided | set(map(Fact, costly - scheduled))

    def _for_errand(self, state: State, time: float, margin: float = 0.0) -> set[Fact]:
        """An errand must not undo what was asked for, or use a thing that is to be avoided."""
        steps = steps_ruled_out(self._avoided_things(self.store.all, state, time, margin), state)
        for fact, holds in filter(state.holds, self.store.requested_literals()):
            steps.update(steps_making(Literal(fact, not holds), state.domain))
        return steps

    def _for_own_work(self, state: State, time: float) -> set[Fact]:
        """Own work also must not take what the timetable needs, do it early, or spend a budget."""
        steps = self._for_errand(state, time, _OWN_WORK_MARGIN_SECONDS)
        items = state.universe.members[self.settings.words.item_type]
        for stage in self.store.forest.stages:
            if not self.store.find_subtask(stage.subtask) or is_distant(stage.start, time):
                continue
            for thing in stage.things:
                if stage.is_wait or thing in items:
                    steps.update(steps_naming(thing, state.universe))
            for literal in stage.subgoal.goal:
                if not state.holds(literal):
                    steps.update(steps_making(literal, state.domain))
        for accepted in self.store.open:
            if accepted.is_in_progress(time):
                for budget in accepted.constraints_of_kind(ConstraintKind.BUDGET):
                    steps.update(map(Fact, self.settings.using(budget.resource)))
        return steps

    def _avoided_things(
        self, requests: list[AcceptedRequest], state: State, time: float, margin: float = 0.0
    ) -> set[str]:
        things: set[str] = set()
        asked = [each.constraint for accepted in requests for each in self._prohibitions(accepted)]
        for constraint in (*asked, *(each.constraint for each in self.lasting)):
            has_ended = constraint.end and time >= constraint.end
            if constraint.start <= time + margin and not has_ended:
                things.update(things_in(constraint, state, self.settings))
        return things

    def _prohibitions(self, accepted: AcceptedRequest) -> list[Prohibition]:
        return accepted.prohibitions(self.settings.respect_seconds)


def _restrictions(
    constraint: Constraint, states: Sequence[str], time: float, source: str = ""
) -> list[Restriction]:
    """A restriction is given in times of day, so it must be shorter than a day."""
    start = max(constraint.start, time - _MINUTE)
    end = min(constraint.end or time + DAY, time + DAY - 2 * _MINUTE)
    if max(start, time) >= end:
        return []
    return [Restriction(constraint.says, each, start % DAY, end % DAY, source) for each in states]


def steps_against(courtesies: Iterable[Courtesy], state: State) -> set[Fact]:
    """Return the steps that would break one of these courtesies."""
    steps: set[Fact] = set()
    for courtesy in courtesies:
        if courtesy.room:
            steps.update(steps_naming(courtesy.room, state.universe))
        for literal in courtesy.never:
            steps.update(steps_making(literal, state.domain))
    return steps


def objects_of(subgoal: Subgoal) -> set[str]:
    return {name for literal in subgoal.goal for name in literal.fact.arguments}
