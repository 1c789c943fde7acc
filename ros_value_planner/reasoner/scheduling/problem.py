"""Everything that the open requests still ask for, as parts that can be left out one by one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ros_value_planner.messages.requests import RequestStatus
from ros_value_planner.world.requests.model import (
    Constraint,
    ConstraintKind,
    Request,
    Subtask,
    full_name,
    without_subtasks,
)

TIMED = ConstraintKind.DEADLINE, ConstraintKind.WINDOW


class ConstraintId(NamedTuple):
    """Names a constraint by its request's id, and its index in that request."""

    request: str
    number: int


class RuleId(NamedTuple):
    """Names a house rule or a safety rule by its words."""

    says: str


# A part of a problem: a subtask's full name, a constraint or a rule.
Part = str | ConstraintId | RuleId


@dataclass(frozen=True)
class SchedulingProblem:
    """The subtasks that are not done yet, and the constraints and rules that apply to them."""

    subtasks: Mapping[str, Subtask]
    # Each lists every subtask that it covers, by its full name.
    constraints: Mapping[ConstraintId, Constraint]
    rules: frozenset[RuleId]

    @classmethod
    def of(cls, statuses: Sequence[RequestStatus], rules: frozenset[RuleId]) -> "SchedulingProblem":
        subtasks = {}
        constraints = {}
        for status in statuses:
            request = status.request
            for subtask in request.subtasks:
                if subtask.name not in status.done:
                    subtasks[full_name(request, subtask.name)] = subtask
            for number, constraint in enumerate(request.constraints):
                covered = constraint.subtasks
                if not covered and not constraint.things:
                    covered = tuple(subtask.name for subtask in request.subtasks)
                names = tuple(full_name(request, name) for name in covered)
                constraints[ConstraintId(request.id, number)] = replace(constraint, subtasks=names)
        return cls(subtasks, constraints, rules)

    def parts(self) -> list[Part]:
        return [*self.constraints, *sorted(self.rules), *self.subtasks]

    def describe(self, part: Part) -> str:
        if isinstance(part, str):
            return self.subtasks[part].description
        if isinstance(part, ConstraintId):
            return self.constraints[part].says
        return part.says

    def of_kind(self, *kinds: ConstraintKind) -> Iterator[tuple[ConstraintId, Constraint]]:
        """Yield the constraints of these kinds, each with only the subtasks that are left."""
        for key, constraint in self.constraints.items():
            if constraint.kind in kinds:
                left = tuple(name for name in constraint.subtasks if name in self.subtasks)
                yield key, replace(constraint, subtasks=left)

    def time_constraints(self, name: str) -> list[Constraint]:
        """Return the deadlines and windows that cover a subtask."""
        return [constraint for _, constraint in self.of_kind(*TIMED) if name in constraint.subtasks]

    def without(self, part: Part) -> "SchedulingProblem":
        return SchedulingProblem(
            subtasks={name: subtask for name, subtask in self.subtasks.items() if name != part},
            constraints={key: entry for key, entry in self.constraints.items() if key != part},
            rules=self.rules - {part},
        )

    def with_constraint(self, key: ConstraintId, constraint: Constraint) -> "SchedulingProblem":
        """Return the problem with this constraint added or replaced."""
        return replace(self, constraints={**self.constraints, key: constraint})

    def as_request(self, status: RequestStatus) -> Request:
        """Return what is left of one request in this problem."""
        request = status.request
        constraints = []
        for number, original in enumerate(request.constraints):
            key = ConstraintId(request.id, number)
            if key in self.constraints:
                constraints.append(replace(self.constraints[key], subtasks=original.subtasks))
        gone = {s.name for s in request.subtasks if full_name(request, s.name) not in self.subtasks}
        left_out = gone - set(status.done)
        return without_subtasks(replace(request, constraints=tuple(constraints)), left_out)
