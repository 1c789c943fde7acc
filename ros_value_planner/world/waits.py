"""The one model of waiting for an appliance, for the lookahead, the scheduler and the monitor.

A *wait* is an action that needs no work from the robot, such as `(wait_for washing_machine_1)`.
The vocabulary in `kinds.yaml` lists them. A wait is *running* for as long as its precondition
holds, wherever the robot is, and it is *due* when its duration has passed.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import required_literals
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import why_cannot_start


class _BitCondition(Protocol):
    def holds(self, bits: int) -> bool: ...


class CompiledAction(Protocol):
    """An action whose precondition is compiled for states that are bits, as an `Operator` is."""

    @property
    def needs(self) -> _BitCondition: ...


def is_running(wait: Fact, state: State) -> bool:
    """Return whether the wait is running: it has been started, and has not ended or stopped."""
    return why_cannot_start(wait, state) is None


def is_running_in_bits(wait: CompiledAction, bits: int) -> bool:
    """Return the same as `is_running`, for a search that keeps its states as bits."""
    return wait.needs.holds(bits)


class Waits:
    """Knows which of a domain's actions are waits, and what starts them."""

    def __init__(self, names: Iterable[str], domain: Domain) -> None:
        """`names` are the names of the actions that are waits. The domain may lack some."""
        self.names = tuple(names)
        self._starting_predicates = _starting_predicates(self.names, domain)

    def is_wait(self, action: Fact) -> bool:
        return action.name in self.names

    def is_started_by(self, effects: Iterable[Literal]) -> bool:
        """Return whether an action or a goal with these effects starts a wait by itself."""
        return any(
            effect.positive and effect.fact.name in self._starting_predicates for effect in effects
        )

    def first_running(self, steps: Iterable[Step], state: State) -> Step | None:
        """Return the first of the steps that is a wait and is running in `state`, or None."""
        for step in steps:
            if self.is_wait(step.action) and is_running(step.action, state):
                return step
        return None


@dataclass(frozen=True)
class RunningWait:
    """A wait that has been started, and the time at which it is expected to end."""

    action: Fact
    due: float

    def seconds_left(self, now: float) -> float:
        """Return the seconds until the wait is due. The result is negative once it is overdue."""
        return self.due - now

    def is_due(self, now: float) -> bool:
        return self.due <= now

    def has_stopped(self, state: State) -> bool:
        """Return whether the wait has ended or was stopped, whether or not it is due."""
        return not is_running(self.action, state)


def _starting_predicates(names: Iterable[str], domain: Domain) -> frozenset[str]:
    """Find each predicate that is the only changeable condition of a wait, such as `running`."""
    predicates = set()
    for name in names:
        if name not in domain.actions:
            continue
        required = required_literals(domain.actions[name].precondition)
        changeable = [literal for literal in required if literal.fact.name in domain.changeable]
        if len(changeable) == 1 and changeable[0].positive:
            predicates.add(changeable[0].fact.name)
    return frozenset(predicates)
