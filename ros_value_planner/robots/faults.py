"""Deciding which skills go wrong, and how."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.messages.robot import Part, SkillGoal
from ros_value_planner.robots.fault_script import ScriptedFault
from ros_value_planner.robots.simulation import Simulation
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import And, required_literals
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import Changes, changes_from, changes_of, obstacle_to

APPROACH = "approach"


@dataclass(frozen=True)
class Fault:
    error: ErrorType
    lasts: bool
    action: Fact
    part: Part
    # For a grasp: what it was to take hold of, and from where.
    hold: tuple[frozenset[Fact], float]
    # What somebody undoes, or what is hidden.
    upset: Changes | None = None
    hidden: Fact | None = None
    rng: random.Random = field(default_factory=random.Random, compare=False)

    def recurs_in(self, other: "Fault") -> bool:
        match self.error:
            case ErrorType.HARDWARE_FAULT:
                return (self.part is Part.BASE) == (other.part is Part.BASE)
            case ErrorType.GRASP_FAILED:
                return other.part is Part.GRIPPER and self.hold == other.hold
            case ErrorType.PATH_BLOCKED:
                routes = ((a.name, sorted(a.arguments)) for a in (self.action, other.action))
                return next(routes) == next(routes)
            case ErrorType.OBJECT_NOT_FOUND | ErrorType.RESOURCE_EXHAUSTED:
                return False  # these live on in the world's state
        return self.action == other.action


class Faults:
    """A draw depends on the step and on how often it has been tried, so that any two ways of
    recovering meet the same faults."""

    def __init__(
        self,
        simulation: Simulation,
        rate: float = 0.0,
        lasting_share: float = 0.0,
        script: Iterable[ScriptedFault] = (),
        seed: int = 0,
    ) -> None:
        self.simulation = simulation
        self._rate, self._lasting_share, self._seed = rate, lasting_share, seed
        self._script = [entry for entry in script for _ in range(entry.times)]
        self._tries: Counter[Fact] = Counter()
        self._latest: tuple[Fact, State, State] | None = None
        self.standing: list[Fault] = []

    def part_for(self, action: Fact) -> Part:
        words, parts = set(re.split("[-_]", action.name)), self.simulation.dynamics.file.parts
        if words.intersection(parts.base):
            return Part.BASE
        return Part.GRIPPER if words.intersection(parts.gripper) else Part.ARM

    def note_success(self, action: Fact, before: State) -> None:
        self._latest = action, before, self.simulation.state

    def strike(self, goal: SkillGoal) -> Fault | None:
        if not (self._rate or self._script or self.standing):
            return None
        action, state = goal.step.action, self.simulation.state
        self._tries[action] += 1
        rng = random.Random(f"{self._seed} {action} {self._tries[action]}")
        made = (f for f, holds in changes_of(action, state).truth.items() if holds)
        hold = frozenset(made) - state.facts, goal.parameters.get(APPROACH, 0.0)
        common = action, self.part_for(action), hold
        upset, hidden = self._upset(action, rng), self._whereabouts(action)
        probe = Fault(ErrorType.NONE, False, *common)
        for fault in self.standing:
            still = upset or (
                fault.upset if fault.upset and _can_undo(fault.upset, state) else None
            )
            if fault.recurs_in(probe) and (
                still or fault.error is not ErrorType.PRECONDITION_VIOLATED
            ):
                return Fault(fault.error, True, *common, still, hidden, rng)
        possible = list(self._possible(probe, upset, hidden))
        if entry := next((e for e in self._script if e.fits(action)), None):
            self._script.remove(entry)
            error, lasts = entry.error, entry.lasting
        elif rng.random() < self._rate:
            error, lasts = rng.choice(possible), rng.random() < self._lasting_share
        else:
            return None
        fault = Fault(error, lasts, *common, upset, hidden, rng)
        self.standing += [fault] * lasts
        return fault

    def mishap(self, error: ErrorType, action: Fact, rng: random.Random) -> Changes | None:
        """One of the home's own ways for this to go wrong, if it has any that fit."""
        state = self.simulation.state
        given = state.domain.actions[action.name].binding(action)
        fitting = [
            changes_from(happening.effects, state, binding)
            for happening in self.simulation.dynamics.mishaps.get((error, action.name), ())
            for binding in state.bindings(happening.variables, happening.condition, given)
        ]
        return rng.choice(fitting) if fitting else None

    def _possible(
        self, probe: Fault, upset: Changes | None, hidden: Fact | None
    ) -> Iterator[ErrorType]:
        simulation, action = self.simulation, probe.action
        state = simulation.state
        yield ErrorType.SCRIPT_PARSING_ERROR
        if simulation.completes_by_itself(action):
            return
        yield from (ErrorType.TIMEOUT, ErrorType.HARDWARE_FAULT)
        yield ErrorType.PATH_BLOCKED if probe.part is Part.BASE else ErrorType.STRATEGY_ERROR
        if not state.holds(And(changes_of(action, state).literals)):
            yield ErrorType.EFFECT_MISSING
        if upset:
            yield ErrorType.PRECONDITION_VIOLATED
        if probe.part is Part.GRIPPER:
            yield from [ErrorType.GRASP_FAILED] + [ErrorType.OBJECT_NOT_FOUND] * bool(hidden)
        if simulation.needs_power(action):
            yield ErrorType.RESOURCE_EXHAUSTED

    def _upset(self, action: Fact, rng: random.Random) -> Changes | None:
        """In any domain, the step just before can be undone: a plan worked from there."""
        simulation, state = self.simulation, self.simulation.state
        if mishap := self.mishap(ErrorType.PRECONDITION_VIOLATED, action, rng):
            return mishap
        if self._latest is None or simulation.skills_running:
            return None
        latest, before, after = self._latest
        done, tested = changes_of(latest, before), state.domain.tested_functions
        if self.part_for(latest) is Part.BASE or any(t.name in tested for t in done.quantities):
            return None
        undoing = Changes({f: f in before.facts for f in sorted(before.facts ^ after.facts)}, {})
        is_latest = state.facts == after.facts and undoing.truth.keys() <= done.truth.keys()
        return undoing if is_latest and obstacle_to(action, undoing.applied_to(state)) else None

    def _whereabouts(self, action: Fact) -> Fact | None:
        """What the step needs to know of an object: best of all, the fact that it would change."""
        state = self.simulation.state
        schema, changes = state.domain.actions[action.name], changes_of(action, state).truth
        needs = [
            fact.bind(schema.binding(action))
            for fact, positive in required_literals(schema.precondition)
            if positive and fact.arguments and fact.name in state.domain.changeable
        ]
        return max(needs, key=lambda fact: (fact in changes, len(fact.arguments)), default=None)


def _can_undo(undoing: Changes, state: State) -> bool:
    return state.holds(And(tuple(Literal(fact, not was) for fact, was in undoing.truth.items())))
