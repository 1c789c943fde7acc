"""What has been read of a request so far, and the request that it comes to."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ros_value_planner.reasoner.requests.dangers import Mention
from ros_value_planner.reasoner.requests.words.clauses import Clause
from ros_value_planner.reasoner.requests.words.nouns import Noun
from ros_value_planner.reasoner.requests.words.parts import Parts
from ros_value_planner.reasoner.requests.words.tasks import Task
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.requests.model import (
    Ambiguity,
    Constraint,
    ConstraintKind,
    Request,
    Subtask,
)


class NotUnderstood(NamedTuple):
    text: str
    is_limiting: bool = False
    # The words that a model might know the meaning of.
    strange: tuple[str, ...] = ()
    parts: Parts | None = None


@dataclass
class Draft:
    tasks: list[Task] = field(default_factory=list)
    orders: list[tuple[Task, Task]] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    kept: list[Subtask] = field(default_factory=list)
    not_understood: list[NotUnderstood] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ambiguities: list[Ambiguity] = field(default_factory=list)
    # The words of each sentence's commands, understood or not, to be searched for dangers.
    commands: dict[int, list[list[Mention]]] = field(default_factory=dict)

    def command(self, clause: Clause, parts: Parts) -> None:
        self.commands.setdefault(clause.sentence, []).append(parts.mentions())

    def about(self, nouns: Collection[Noun]) -> list[Task]:
        """The tasks for these. The tea is not among the dishes, though its cup is."""
        return [
            task
            for task in self.tasks
            if any(task.noun.about == n.about and task.is_about(set(n.things)) for n in nouns)
        ]

    def leave_out(self, things: Collection[str]) -> None:
        for task in self.tasks:
            rest = {thing: goals for thing, goals in task.goals.items() if thing not in things}
            task.goals = rest or task.goals

    def keep_undone(self, task: Task) -> None:
        """As in "do not turn the heater off", which even a hazard's rule must respect."""
        for thing, ((*_, goal), *_) in task.goals.items():
            opposite = Literal(goal[0].fact, not goal[0].positive)
            self.kept.append(Subtask(f"leave_{thing}", str(opposite), f"leave {thing} as it is"))

    def request(self, request: Request) -> Request:
        subtasks, names, constraints = list(self.kept), {}, list[Constraint]()
        for task in self.tasks:
            *first, goal = task.goal_texts()
            name = _unique(task.description, subtasks)
            names[task] = [*(f"{name}_{step + 1}" for step in range(len(first))), name]
            for step, text in enumerate(first):
                described = f"{task.description} (step {step + 1})"
                subtasks.append(Subtask(names[task][step], text, described))
            subtasks.append(Subtask(name, goal, task.description, task.chore.entry.fresh))
            constraints += [Constraint(ConstraintKind.ORDER, tuple(names[task]))] * bool(first)
        pairs = dict.fromkeys(
            (names[a][-1], names[b][0]) for a, b in self.orders if a in names and b in names
        )
        constraints += [Constraint(ConstraintKind.ORDER, pair) for pair in pairs]
        spans: dict[tuple[float, float], list[str]] = defaultdict(list)
        for task in (task for task in self.tasks if task.start or task.end):
            spans[task.start, task.end] += names[task] if task.start else names[task][-1:]
        for (start, end), covered in spans.items():
            kind = ConstraintKind.WINDOW if start else ConstraintKind.DEADLINE
            constraints.append(Constraint(kind, tuple(covered), start=start, end=end))
        return replace(
            request,
            subtasks=tuple(subtasks),
            constraints=tuple(dict.fromkeys([*constraints, *self.constraints])),
            not_understood=tuple(dict.fromkeys(part.text for part in self.not_understood)),
            notes=tuple(dict.fromkeys(self.notes)),
            ambiguities=tuple(
                dict.fromkeys([*filter(None, (t.ambiguity for t in self.tasks)), *self.ambiguities])
            ),
        )


def _unique(description: str, subtasks: list[Subtask]) -> str:
    name, taken = "_".join(re.findall(r"[\w-]+", description)[:2]), {s.name for s in subtasks}
    while name in taken:
        name += "_again"
    return name
