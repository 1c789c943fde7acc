"""The tasks and constraints that have been read so far, and the request that is built from them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple

from ros_value_planner.reasoner.requests.dangers import Mention
from ros_value_planner.reasoner.requests.words.chores import PLACE, THING, Chore, GoalSequence
from ros_value_planner.reasoner.requests.words.clauses import Clause
from ros_value_planner.reasoner.requests.words.noun_phrases import ParsedClause
from ros_value_planner.reasoner.requests.words.nouns import ANY, Noun
from ros_value_planner.world.facts import Literal, conjunction_text
from ros_value_planner.world.pddl.snippets import fill_in
from ros_value_planner.world.requests.model import (
    Ambiguity,
    Constraint,
    ConstraintKind,
    Request,
    Subtask,
)

# A description names at most this many things one by one.
_MAX_NAMED = 2

# This maps each thing to the alternatives that would each complete its chore.
Goals = dict[str, list[GoalSequence]]


class MatchStrength(IntEnum):
    """How explicitly a chore was asked for."""

    NOUN_ONLY = 0
    # The verb is one of the chore's `hints`, which many chores share.
    SHARED_VERB = 1
    # The verb is one of the chore's `says`.
    OWN_VERB = 2


@dataclass(eq=False)
class Task:
    """A chore that the request asks for, on particular things."""

    chore: Chore
    noun: Noun
    place: str
    goals: Goals
    ambiguity: Ambiguity | None = None
    strength: MatchStrength = MatchStrength.OWN_VERB
    # The match did not use these words of the clause.
    unused_words: list[str] = field(default_factory=list)
    sentence: int = 0
    # These are the earliest start and the deadline. 0 means that there is none.
    start: float = 0.0
    end: float = 0.0

    @property
    def description(self) -> str:
        noun = self.noun
        is_many = len(self.goals) > _MAX_NAMED
        if noun.quantifier == ANY:
            things = noun.text if noun.about or is_many else " or ".join(self.goals)
        elif is_many:
            things = f"the {noun.group_name or noun.text}"
        else:
            things = " and ".join(self.goals)
        return fill_in(self.chore.entry.do, {THING: things, PLACE: self.place})

    def involves(self, things: Iterable[str]) -> bool:
        """Return whether the task is done to any of these things."""
        return not self.goals.keys().isdisjoint(things)

    def exclude(self, things: Collection[str]) -> None:
        """Remove these things from the task, unless that would leave none."""
        rest = {thing: goals for thing, goals in self.goals.items() if thing not in things}
        self.goals = rest or self.goals

    def goal_texts(self) -> list[str]:
        """Return the PDDL goals to reach one after another.

        If there is a choice of things or places, only the final goal is returned.
        """
        sequences = [goals for alternatives in self.goals.values() for goals in alternatives]
        if self.noun.quantifier == ANY and len(sequences) > 1:
            return [_disjunction_text(sequences)]
        if len(sequences) > len(self.goals):
            return [conjunction_text(map(_disjunction_text, self.goals.values()))]
        texts = []
        for index in range(-min(map(len, sequences)), 0):
            literals = [literal for goals in sequences for literal in goals[index]]
            texts.append(conjunction_text(dict.fromkeys(literals)))
        return texts


class NotUnderstood(NamedTuple):
    """A clause that the rules could not read."""

    text: str
    # It may restrict the other clauses, so it is not safe to do those without it.
    is_limiting: bool = False
    # A model might know what these words mean.
    unknown_words: tuple[str, ...] = ()
    parsed: ParsedClause | None = None


@dataclass
class Draft:
    """Everything that has been read from a request so far."""

    tasks: list[Task] = field(default_factory=list)
    # In each pair, the first task must be done before the second.
    orders: list[tuple[Task, Task]] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    # These subtasks keep a thing as it is.
    preserved: list[Subtask] = field(default_factory=list)
    not_understood: list[NotUnderstood] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ambiguities: list[Ambiguity] = field(default_factory=list)
    # These are the commands of each sentence, understood or not. They are searched for dangers.
    commands: dict[int, list[list[Mention]]] = field(default_factory=dict)

    def add_command(self, clause: Clause, parsed: ParsedClause) -> None:
        """Keep the words of a command for the search for dangers."""
        self.commands.setdefault(clause.sentence, []).append(parsed.mentions())

    def add_unread_limit(self, text: str) -> None:
        """Record a clause that was not understood, and that may restrict the others."""
        self.not_understood.append(NotUnderstood(text, is_limiting=True))

    def tasks_for(self, nouns: Collection[Noun]) -> list[Task]:
        """Return the tasks for these nouns. Tea is not one of "the dishes", although its cup is."""
        return [
            task
            for task in self.tasks
            if any(task.noun.about == noun.about and task.involves(noun.things) for noun in nouns)
        ]

    def exclude(self, things: Collection[str]) -> None:
        """Remove these things from every task that has other things too."""
        for task in self.tasks:
            task.exclude(things)

    def forbid(self, task: Task) -> None:
        """Ask for the opposite of a task, as in "do not turn the heater off".

        Even the rule for a hazard must respect this.
        """
        for thing, alternatives in task.goals.items():
            final_goal = alternatives[0][-1]
            opposite = Literal(final_goal[0].fact, not final_goal[0].positive)
            subtask = Subtask(f"leave_{thing}", str(opposite), f"leave {thing} as it is")
            self.preserved.append(subtask)

    def build_request(self, request: Request) -> Request:
        """Return `request` with the subtasks, constraints, notes and questions of this draft."""
        subtasks = list(self.preserved)
        names: dict[Task, list[str]] = {}
        for task in self.tasks:
            steps = _subtasks_of(task, _unique_name(task.description, subtasks))
            names[task] = [step.name for step in steps]
            subtasks += steps
        constraints = self._order_constraints(names) + self._time_constraints(names)
        ambiguities = [task.ambiguity for task in self.tasks if task.ambiguity]
        return replace(
            request,
            subtasks=tuple(subtasks),
            constraints=tuple(dict.fromkeys(constraints + self.constraints)),
            not_understood=tuple(dict.fromkeys(part.text for part in self.not_understood)),
            notes=tuple(dict.fromkeys(self.notes)),
            ambiguities=tuple(dict.fromkeys(ambiguities + self.ambiguities)),
        )

    def _order_constraints(self, names: dict[Task, list[str]]) -> list[Constraint]:
        """Order the steps within each task, and then the tasks. `names` has each task's steps."""
        sequences = [tuple(names[task]) for task in self.tasks if len(names[task]) > 1]
        for first, second in self.orders:
            if first in names and second in names:
                sequences.append((names[first][-1], names[second][0]))
        return [Constraint(ConstraintKind.ORDER, sequence) for sequence in sequences]

    def _time_constraints(self, names: dict[Task, list[str]]) -> list[Constraint]:
        """Return a window for all steps of a task, or a deadline for its last step."""
        names_by_span: dict[tuple[float, float], list[str]] = defaultdict(list)
        for task in self.tasks:
            if task.start:
                names_by_span[task.start, task.end] += names[task]
            elif task.end:
                names_by_span[task.start, task.end].append(names[task][-1])
        constraints = []
        for (start, end), covered in names_by_span.items():
            kind = ConstraintKind.WINDOW if start else ConstraintKind.DEADLINE
            constraints.append(Constraint(kind, tuple(covered), start=start, end=end))
        return constraints


def _subtasks_of(task: Task, name: str) -> list[Subtask]:
    *first_goals, final_goal = task.goal_texts()
    steps = [
        Subtask(f"{name}_{number}", goal, f"{task.description} (step {number})")
        for number, goal in enumerate(first_goals, 1)
    ]
    return [*steps, Subtask(name, final_goal, task.description, task.chore.entry.fresh)]


def _unique_name(description: str, subtasks: list[Subtask]) -> str:
    name = "_".join(re.findall(r"[\w-]+", description)[:2])
    taken = {subtask.name for subtask in subtasks}
    while name in taken:
        name += "_again"
    return name


def _disjunction_text(alternatives: list[GoalSequence]) -> str:
    texts = list(dict.fromkeys(conjunction_text(goals[-1]) for goals in alternatives))
    return texts[0] if len(texts) == 1 else f"(or {' '.join(texts)})"
