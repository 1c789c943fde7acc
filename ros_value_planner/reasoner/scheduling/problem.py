"""All that the open requests still ask for, as parts that can be left out one by one."""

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


class Clause(NamedTuple):
    """A constraint's place."""

    request: str
    number: int


class Rule(NamedTuple):
    says: str


# A subtask's full name, a constraint, or a house rule.
Part = str | Clause | Rule


@dataclass(frozen=True)
class SchedulingProblem:
    subtasks: Mapping[str, Subtask]
    # With full names, and with every subtask that they cover listed.
    constraints: Mapping[Clause, Constraint]
    rules: frozenset[Rule]

    @classmethod
    def of(cls, statuses: Sequence[RequestStatus], rules: frozenset[Rule]) -> "SchedulingProblem":
        subtasks, constraints = {}, {}
        for status in statuses:
            request = status.request
            names = [subtask.name for subtask in request.subtasks]
            for subtask in (s for s in request.subtasks if s.name not in status.done):
                subtasks[full_name(request, subtask.name)] = subtask
            for number, constraint in enumerate(request.constraints):
                covered = constraint.subtasks or (() if constraint.things else names)
                full = tuple(full_name(request, name) for name in covered)
                constraints[Clause(request.id, number)] = replace(constraint, subtasks=full)
        return cls(subtasks, constraints, rules)

    def parts(self) -> list[Part]:
        return [*self.constraints, *sorted(self.rules), *self.subtasks]

    def says(self, part: Part) -> str:
        if isinstance(part, str):
            return self.subtasks[part].description
        return self.constraints[part].says if isinstance(part, Clause) else part.says

    def of_kind(self, *kinds: ConstraintKind) -> Iterator[tuple[Clause, Constraint]]:
        """Each with only the subtasks that are left."""
        for clause, constraint in self.constraints.items():
            if constraint.kind in kinds:
                left = tuple(name for name in constraint.subtasks if name in self.subtasks)
                yield clause, replace(constraint, subtasks=left)

    def timing(self, name: str) -> list[Constraint]:
        return [c for _, c in self.of_kind(*TIMED) if name in c.subtasks]

    def without(self, part: Part) -> "SchedulingProblem":
        return SchedulingProblem(
            {name: subtask for name, subtask in self.subtasks.items() if name != part},
            {clause: entry for clause, entry in self.constraints.items() if clause != part},
            self.rules - {part},
        )

    def changing(self, clause: Clause, constraint: Constraint) -> "SchedulingProblem":
        return replace(self, constraints={**self.constraints, clause: constraint})

    def as_request(self, status: RequestStatus) -> Request:
        """What is left of one request in this case."""
        request = status.request
        constraints = tuple(
            replace(self.constraints[clause], subtasks=original.subtasks)
            for number, original in enumerate(request.constraints)
            if (clause := Clause(request.id, number)) in self.constraints
        )
        gone = {s.name for s in request.subtasks if full_name(request, s.name) not in self.subtasks}
        return without_subtasks(replace(request, constraints=constraints), gone - set(status.done))
