"""Fault injection: decides which skills of a simulated robot fail, and in which way."""

import random
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.messages.robot import Part, SkillGoal
from ros_value_planner.robots.simulator.fault_script import ScriptedFault
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import And, required_literals
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import Changes, changes_from, changes_of, why_cannot_start

# The skill parameter that says from which side the gripper approaches an object.
_APPROACH_PARAMETER = "approach"


@dataclass(frozen=True)
class Grasp:
    """Identifies a grasp by the facts that it would make true, and by its approach."""

    new_facts: frozenset[Fact]
    approach: float


@dataclass(frozen=True)
class Fault:
    """A fault that is injected into one try of an action."""

    error: ErrorType
    # A lasting fault affects later tries too.
    lasts: bool
    action: Fact
    part: Part
    grasp: Grasp
    # What somebody else changes, if the error is PRECONDITION_VIOLATED.
    interference: Changes | None = None
    # The fact that the robot can no longer see, if the error is OBJECT_NOT_FOUND.
    hidden: Fact | None = None
    rng: random.Random = field(default_factory=random.Random, compare=False)

    def recurs_in(self, attempt: "Fault") -> bool:
        """Return whether this lasting fault also affects the try that `attempt` describes."""
        match self.error:
            case ErrorType.HARDWARE_FAULT:
                return (self.part is Part.BASE) == (attempt.part is Part.BASE)
            case ErrorType.GRASP_FAILED:
                return attempt.part is Part.GRIPPER and self.grasp == attempt.grasp
            case ErrorType.PATH_BLOCKED:
                # A path is blocked in both directions.
                same_places = sorted(self.action.arguments) == sorted(attempt.action.arguments)
                return self.action.name == attempt.action.name and same_places
            case ErrorType.OBJECT_NOT_FOUND | ErrorType.RESOURCE_EXHAUSTED:
                return False  # These faults last because they have changed the world's state.
        return self.action == attempt.action


@dataclass(frozen=True)
class _CompletedStep:
    action: Fact
    before: State
    after: State


class FaultInjector:
    """Injects faults at random, and from a script.

    A random draw depends only on the seed, the step and how often the step has been tried.
    So different ways of recovering meet the same faults, and can be compared.
    """

    def __init__(
        self,
        simulation: Simulation,
        rate: float = 0.0,
        lasting_share: float = 0.0,
        script: Iterable[ScriptedFault] = (),
        seed: int = 0,
    ) -> None:
        self.simulation = simulation
        self._rate = rate
        self._lasting_share = lasting_share
        self._seed = seed
        self._script = [entry for entry in script for _ in range(entry.times)]
        self._tries: Counter[Fact] = Counter()
        self._last_success: _CompletedStep | None = None
        # The lasting faults that have been injected so far.
        self.standing: list[Fault] = []

    def part_for(self, action: Fact) -> Part:
        """Return the part of the robot that the action uses, judged by the words in its name."""
        words = set(re.split("[-_]", action.name))
        parts = self.simulation.dynamics.file.parts
        if words.intersection(parts.base):
            return Part.BASE
        return Part.GRIPPER if words.intersection(parts.gripper) else Part.ARM

    def record_success(self, action: Fact, before: State) -> None:
        """Remember the step that has just succeeded, so that a later fault can undo it."""
        self._last_success = _CompletedStep(action, before, after=self.simulation.state)

    def choose_fault(self, goal: SkillGoal) -> Fault | None:
        """Return the fault to inject into this try of a skill, or None if there is none."""
        if not (self._rate or self._script or self.standing):
            return None
        self._tries[goal.step.action] += 1
        attempt = self._describe_attempt(goal)
        return self._recurring_fault(attempt) or self._new_fault(attempt)

    def choose_mishap(self, error: ErrorType, action: Fact, rng: random.Random) -> Changes | None:
        """Choose one of the mishaps in simulation.yaml that apply now, or return None."""
        state = self.simulation.state
        action_binding = state.domain.actions[action.name].binding(action)
        candidates = [
            changes_from(mishap.effects, state, binding)
            for mishap in self.simulation.dynamics.mishaps.get((error, action.name), ())
            for binding in state.bindings(mishap.variables, mishap.condition, action_binding)
        ]
        return rng.choice(candidates) if candidates else None

    def _describe_attempt(self, goal: SkillGoal) -> Fault:
        """Return a fault for this try that is complete except for its error type."""
        action = goal.step.action
        state = self.simulation.state
        rng = random.Random(f"{self._seed} {action} {self._tries[action]}")
        added = frozenset(fact for fact, holds in changes_of(action, state).truth.items() if holds)
        return Fault(
            error=ErrorType.NONE,
            lasts=False,
            action=action,
            part=self.part_for(action),
            grasp=Grasp(added - state.facts, goal.parameters.get(_APPROACH_PARAMETER, 0.0)),
            interference=self._choose_interference(action, rng),
            hidden=self._fact_to_hide(action),
            rng=rng,
        )

    def _recurring_fault(self, attempt: Fault) -> Fault | None:
        """Repeat the first lasting fault that affects this try, if there is one."""
        for fault in self.standing:
            if not fault.recurs_in(attempt):
                continue
            interference = attempt.interference
            earlier = fault.interference
            if not interference and earlier and _can_repeat(earlier, self.simulation.state):
                interference = earlier
            if interference or fault.error is not ErrorType.PRECONDITION_VIOLATED:
                return replace(attempt, error=fault.error, lasts=True, interference=interference)
        return None

    def _new_fault(self, attempt: Fault) -> Fault | None:
        """Take a fault from the script if it has one for this try, or else draw one at random."""
        scripted = next((entry for entry in self._script if entry.matches(attempt.action)), None)
        if scripted:
            self._script.remove(scripted)
            error = scripted.error
            lasts = scripted.lasting
        elif attempt.rng.random() < self._rate:
            error = attempt.rng.choice(self._possible_errors(attempt))
            lasts = attempt.rng.random() < self._lasting_share
        else:
            return None
        fault = replace(attempt, error=error, lasts=lasts)
        if lasts:
            self.standing.append(fault)
        return fault

    def _possible_errors(self, attempt: Fault) -> list[ErrorType]:
        action = attempt.action
        state = self.simulation.state
        errors = [ErrorType.SCRIPT_PARSING_ERROR]
        if self.simulation.completes_by_itself(action):
            return errors
        errors += [ErrorType.TIMEOUT, ErrorType.HARDWARE_FAULT]
        if attempt.part is Part.BASE:
            errors.append(ErrorType.PATH_BLOCKED)
        else:
            errors.append(ErrorType.STRATEGY_ERROR)
        if not state.holds(And(changes_of(action, state).literals)):
            errors.append(ErrorType.EFFECT_MISSING)
        if attempt.interference:
            errors.append(ErrorType.PRECONDITION_VIOLATED)
        if attempt.part is Part.GRIPPER:
            errors.append(ErrorType.GRASP_FAILED)
            if attempt.hidden:
                errors.append(ErrorType.OBJECT_NOT_FOUND)
        if self.simulation.needs_power(action):
            errors.append(ErrorType.RESOURCE_EXHAUSTED)
        return errors

    def _choose_interference(self, action: Fact, rng: random.Random) -> Changes | None:
        """Return changes that would break the action's precondition, or None if none is known."""
        mishap = self.choose_mishap(ErrorType.PRECONDITION_VIOLATED, action, rng)
        return mishap or self._undo_last_step(action)

    def _undo_last_step(self, action: Fact) -> Changes | None:
        """Return the changes that undo the previous step, if they would block `action`.

        This is safe in any domain, because a plan is known to work from the earlier state.
        """
        last = self._last_success
        state = self.simulation.state
        if last is None or self.simulation.skills_running:
            return None
        if self.part_for(last.action) is Part.BASE:
            return None
        effects = changes_of(last.action, last.before)
        if any(term.name in state.domain.tested_functions for term in effects.quantities):
            return None
        changed = last.before.facts ^ last.after.facts
        if state.facts != last.after.facts or not changed.issubset(effects.truth):
            return None  # Something other than that step has changed the home too.
        undo = Changes({fact: fact in last.before.facts for fact in sorted(changed)}, {})
        return undo if why_cannot_start(action, undo.applied_to(state)) else None

    def _fact_to_hide(self, action: Fact) -> Fact | None:
        """Return a fact about an object that the action needs, preferably one that it changes."""
        state = self.simulation.state
        schema = state.domain.actions[action.name]
        changed = changes_of(action, state).truth
        needed = [
            fact.bind(schema.binding(action))
            for fact, positive in required_literals(schema.precondition)
            if positive and fact.arguments and fact.name in state.domain.changeable
        ]
        return max(needed, key=lambda fact: (fact in changed, len(fact.arguments)), default=None)


def _can_repeat(changes: Changes, state: State) -> bool:
    """Return whether each fact in `changes` now has the opposite value to the one that it sets."""
    opposites = tuple(Literal(fact, not holds) for fact, holds in changes.truth.items())
    return state.holds(And(opposites))
