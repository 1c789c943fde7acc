"""What the requests keep the robot from doing, whatever it is working on."""

from dataclasses import dataclass

from ros_value_planner.messages.requests import Stage
from ros_value_planner.monitor.goals.origin import GoalOrigin
from ros_value_planner.monitor.requests.store import AcceptedRequest, RequestStore
from ros_value_planner.planning.avoidance import steps_making, steps_naming
from ros_value_planner.planning.prohibitions import steps_ruled_out, things_in
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.requests.model import ConstraintKind
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.house_rules import HOUSE_RULE, Restriction

# What the robot starts by itself may go on for this long, as an appliance does.
_OWN_NOTICE_SECONDS = 900.0
_MINUTE = 60.0


@dataclass(frozen=True)
class Restraints:
    docket: RequestStore
    terms: RequestSettings

    @property
    def respect_seconds(self) -> float:
        return 60 * self.terms.file.respect_minutes

    def restrictions(self, clock: float, *, for_a_stage: bool) -> tuple[Restriction, ...]:
        """A request that has closed binds the robot's own work, and not a later request's."""
        found = []
        for commission in self.docket.open if for_a_stage else self.docket.commissions:
            for entry, states in commission.prohibitions(self.respect_seconds):
                start = max(entry.start, clock - _MINUTE)
                end = min(entry.end or clock + DAY, clock + DAY - 2 * _MINUTE)
                if max(start, clock) < end:
                    found += [Restriction(entry.says, s, start % DAY, end % DAY) for s in states]
        return tuple(found)

    def wanted(self) -> set[Literal]:
        """What was asked for is no hazard, and is not tidied away."""
        return {
            literal
            for commission in self.docket.commissions
            for name, literals in commission.wanted.items()
            if not (name in commission.done and commission.is_followed(name))
            or commission.closed_at is not None
            for literal in literals
        }

    def steps_for(
        self, subgoal: Subgoal, origin: GoalOrigin, state: State, clock: float
    ) -> set[Fact]:
        """Return the steps that work on this subgoal may not take."""
        if origin is GoalOrigin.REQUEST:
            return self._for_a_stage(self.docket.stage_for(subgoal), state, clock)
        if origin is GoalOrigin.HAZARD:
            things = self._avoided_things(self.docket.commissions, state, clock, 0)
            return steps_ruled_out(things - objects_of(subgoal), state)
        mends_a_house_rule = subgoal.rule == HOUSE_RULE and not subgoal.goal
        if origin.is_own_work and not mends_a_house_rule:
            return self._for_own_work(state, clock)
        return self._for_an_errand(state, clock)

    def _for_a_stage(self, stage: Stage | None, state: State, clock: float) -> set[Fact]:
        """The grounder may use no appliance, energy or water that the timetable did not."""
        costly = {*(use.action for use in self.terms.file.uses), *self.terms.words.waits}
        avoided = steps_ruled_out(self._avoided_things(self.docket.open, state, clock, 0), state)
        if not (stage and stage.subplan):
            return avoided
        # The grounder must be able to see that what it sets going will end before a quiet time.
        waits = (s for s in self.docket.forest.stages if s.is_wait and s.subtask == stage.subtask)
        ensuing = (wait for wait in waits if set(wait.things) <= set(stage.things))
        foreseen = {step.name for own in (stage, *ensuing) for step in own.steps}
        return avoided | set(map(Fact, costly - foreseen))

    def _for_an_errand(self, state: State, clock: float, notice: float = 0.0) -> set[Fact]:
        undoings = (Literal(f, not sign) for f, sign in filter(state.holds, self.wanted()))
        steps = {step for literal in undoings for step in steps_making(literal, state.domain)}
        things = self._avoided_things(self.docket.commissions, state, clock, notice)
        return steps | steps_ruled_out(things, state)

    def _for_own_work(self, state: State, clock: float) -> set[Fact]:
        """It leaves alone what the timetable needs, does none of it early, and spends no budget."""
        steps = self._for_an_errand(state, clock, _OWN_NOTICE_SECONDS)
        items = state.universe.members[self.terms.words.item_type]
        for stage in (s for s in self.docket.forest.stages if self.docket.owner(s.subtask)):
            for thing in (thing for thing in stage.things if stage.is_wait or thing in items):
                steps.update(steps_naming(thing, state.universe))
            for literal in (part for part in stage.subgoal.goal if not state.holds(part)):
                steps.update(steps_making(literal, state.domain))
        for commission in (entry for entry in self.docket.open if entry.is_at_work):
            for budget in commission.of_kind(ConstraintKind.BUDGET):
                steps.update(map(Fact, self.terms.using(budget.resource)))
        return steps

    def _avoided_things(
        self, commissions: list[AcceptedRequest], state: State, clock: float, notice: float
    ) -> set[str]:
        return {
            thing
            for commission in commissions
            for entry, _ in commission.prohibitions(self.respect_seconds)
            if entry.start <= clock + notice and (not entry.end or clock < entry.end)
            for thing in things_in(entry, state, self.terms)
        }


def objects_of(subgoal: Subgoal) -> set[str]:
    """A wish that a thing be left alone does not keep the robot from ending a hazard in it."""
    return {name for literal in subgoal.goal for name in literal.fact.arguments}
