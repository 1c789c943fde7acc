"""Runs the calls of one step, and then checks or assumes each of its effects."""

import contextlib
from collections.abc import Iterable

from ros_value_planner.messages.bus import Bus, with_robot_timeout
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.plugins import SkillError
from ros_value_planner.robots.bridge.caller import Caller
from ros_value_planner.robots.bridge.journal import OutstandingWork, UnfinishedStep
from ros_value_planner.robots.bridge.robot import Evidence, Robot
from ros_value_planner.robots.bridge.senses import Senses
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import TOTAL_COST, And
from ros_value_planner.world.transitions import Changes, changes_of, end_changes, start_changes

# How long to wait for assumed effects to appear in the belief.
BELIEF_SECONDS = 2.0
_NO_CHANGES = Changes({}, {})


class StepEffects:
    """The effects of one step, starting from the belief at the time that this object is made."""

    def __init__(self, bus: Bus, robot: Robot, senses: Senses, step: Fact) -> None:
        self._bus = bus
        self._robot = robot
        self._senses = senses
        self.step = step
        self.binding = robot.bindings[step.name]
        self.before = senses.belief()

    @property
    def is_durative(self) -> bool:
        return self.binding.action.timing is not None

    def at_start(self) -> Changes:
        """Return the effects that hold while the step runs. Only a durative action has any."""
        return start_changes(self.step, self.before) if self.is_durative else _NO_CHANGES

    def at_end(self) -> Changes:
        """Return the effects that come when the step ends."""
        if self.is_durative:
            return end_changes(self.step, self._senses.belief())
        return start_changes(self.step, self.before)

    def select(self, changes: Changes, *evidence: Evidence) -> Changes:
        """Return the changes that are known in one of these ways."""

        def is_selected(fact: Fact) -> bool:
            return self._robot.evidence_for(self.binding, fact) in evidence and fact != TOTAL_COST

        return Changes(
            {fact: holds for fact, holds in changes.truth.items() if is_selected(fact)},
            {term: value for term, value in changes.quantities.items() if is_selected(term)},
        )

    async def wait_until_observed(self, expected: Changes) -> list[Literal]:
        """Wait for the effects that can be sensed or seen. Return those that do not come."""
        senses = self._senses
        literals = self.select(expected, Evidence.SENSED, Evidence.CHECKED_BY_LOOKING).literals
        added = {fact for fact, holds in literals if holds}
        if senses.tracker:
            senses.tracker.expected |= added
        try:
            with contextlib.suppress(TimeoutError):
                observed = senses.scenes.until(lambda _: senses.belief().holds(And(literals)))
                await with_robot_timeout(self._bus, self.binding.entry.within, observed)
        finally:
            if senses.tracker:
                senses.tracker.expected -= added
        return [literal for literal in literals if not senses.belief().holds(literal)]

    def is_contradicted(self, unobserved: Literal) -> bool:
        """Return whether the sensors show that an effect failed, and not only that it is unseen."""
        if self._robot.evidence_for(self.binding, unobserved.fact) is Evidence.SENSED:
            return True
        tracker = self._senses.tracker
        return tracker is not None and tracker.sees(unobserved.fact)

    async def assume(self, changes: Changes, unknown: Iterable[Literal] = ()) -> None:
        """Publish changes as assumed, and wait briefly until they are in the belief."""
        senses = self._senses
        earlier = senses.scenes.message
        quantities = {term: v for term, v in changes.quantities.items() if term != TOTAL_COST}
        senses.assume(changes.literals, quantities, unknown)
        await senses.scenes.arrives(
            lambda scene: scene is not earlier and senses.belief().holds(And(changes.literals)),
            BELIEF_SECONDS,
        )


class StepRun:
    """One attempt at a step on a real robot.

    At every moment, `unfinished` says what to assume if the step stops there. It is also saved in
    the journal, in case this process is killed.
    """

    unfinished: UnfinishedStep

    def __init__(self, caller: Caller, effects: StepEffects, outstanding: OutstandingWork) -> None:
        self._caller = caller
        self._effects = effects
        self._outstanding = outstanding
        self._expected = changes_of(effects.step, effects.before)
        self._assumed_at_start = effects.select(effects.at_start(), Evidence.ASSUMED)
        self._undo = self._assumed_at_start.undoing(effects.before)
        # The part of the robot that was used last. The diagnosis of a failure needs it.
        self.part = ""
        self._assume_if_stopped(self._undo)

    async def execute(self) -> tuple[Literal, ...]:
        """Run the step, and return the effects that were only assumed. Raises SkillError."""
        effects = self._effects
        if self._assumed_at_start != _NO_CHANGES:
            await effects.assume(self._assumed_at_start)
        await self._make_calls()
        unobserved = await effects.wait_until_observed(self._expected)
        for literal in unobserved:
            if effects.is_contradicted(literal):
                self._assume_if_stopped(self._undo)
                raise _missing_effect_error(literal)
        assumed_at_end = effects.select(effects.at_end(), Evidence.ASSUMED)
        self._assume_if_stopped(assumed_at_end)
        await effects.assume(assumed_at_end, unknown=unobserved)
        if unobserved:
            raise _missing_effect_error(unobserved[0])
        return effects.select(self._expected, Evidence.ASSUMED).literals

    async def _make_calls(self) -> None:
        for call in self._effects.binding.calls:
            self.part = call.entry.part or self.part
            await self._caller.make(call)
            if call.entry.takes_effect:
                not_sensed = self._effects.select(
                    self._expected, Evidence.ASSUMED, Evidence.CHECKED_BY_LOOKING
                )
                self._assume_if_stopped(not_sensed)

    def _assume_if_stopped(self, changes: Changes) -> None:
        quantities = tuple(changes.quantities.items())
        unfinished = UnfinishedStep(self._effects.step, changes.literals, quantities)
        self._outstanding.save_step(self._caller.skill_id, unfinished)
        self.unfinished = unfinished


def _missing_effect_error(effect: Literal) -> SkillError:
    return SkillError(f"it ended well, but {effect} was not observed", ErrorType.EFFECT_MISSING)
