"""The tasks and constraints that have been read so far, and the request that is built from them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from ros_value_planner.reasoner.requests.linking.chores import PLACE, THING, Chore, GoalSequence
from ros_value_planner.reasoner.requests.linking.nouns import ANY, ONE, Noun
from ros_value_planner.reasoner.requests.reading.meaning import Clause
from ros_value_planner.world.facts import conjunction_text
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


class UnclearError(Exception):
    """The words cannot be tied to the scene until a question is answered."""

    def __init__(self, question: str, options: Iterable[str] = ()) -> None:
        self.ambiguity = Ambiguity(question, tuple(options))


class SenselessError(UnclearError):
    """The things are there, but the clause makes no sense for them. It may have been misread."""


@dataclass(eq=False)
class Task:
    """A chore that the request asks for, on particular things."""

    chore: Chore
    noun: Noun
    place: str
    goals: Goals
    question: UnclearError | None = None
    # It is for this person, who is not the speaker.
    recipient: str = ""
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
        text = fill_in(self.chore.entry.do, {THING: things, PLACE: self.place})
        return f"{text}, for {self.recipient}" if self.recipient else text

    def involves(self, things: Iterable[str]) -> bool:
        """Return whether the task is done to any of these things."""
        return not self.goals.keys().isdisjoint(things)

    def exclude(self, things: Collection[str]) -> bool:
        """Remove these things from the task. If that would leave none, return False instead."""
        rest = {thing: goals for thing, goals in self.goals.items() if thing not in things}
        if self.chore.entry.every:
            # Its one goal has a literal for each thing that is to be tidied or loaded.
            rest = {
                name: [(kept,)]
                for name, ((goal,),) in rest.items()
                if (kept := tuple(each for each in goal if each.fact.arguments[0] not in things))
            }
        if not rest:
            return False
        self.goals = rest
        self.noun = self.noun.narrowed(rest)
        # Leaving one of two lamps alone says which is meant.
        if len(rest) == 1 and self.question and set(rest) <= set(self.question.ambiguity.options):
            self.question = None
        return True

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


@dataclass(eq=False)
class Part:
    """A clause, and what it has become."""

    clause: Clause
    sentence: int
    # The clause asks for these tasks, or refers to them.
    tasks: list[Task] = field(default_factory=list)
    # These have no times yet.
    prohibitions: list[Constraint] = field(default_factory=list)
    # This is false if its times do not matter, as in a question.
    is_timed: bool = True


@dataclass
class Draft:
    """Everything that has been read from a request so far."""

    parts: list[Part] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    # In each pair, the first task must be done before the second.
    orders: list[tuple[Task, Task]] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    # These subtasks keep a thing as it is.
    preserved: list[Subtask] = field(default_factory=list)
    not_understood: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ambiguities: list[Ambiguity] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    # The probability that the words were tied to the right things.
    confidence: float = 1.0
    # Some words could not be checked or used, so the request must be confirmed.
    is_a_guess: bool = False
    is_senseless: bool = False

    def neighbours(self, part: Part) -> tuple[list[Part], list[Part]]:
        """Return the parts before this one in its sentence, and those after it."""
        same = [other for other in self.parts if other.sentence == part.sentence]
        index = same.index(part)
        return same[:index], same[index + 1 :]

    def tasks_for(self, noun: Noun) -> list[Task]:
        """Return the tasks for this noun. Tea is not one of "the dishes", although its cup is."""
        return [t for t in self.tasks if t.noun.about == noun.about and t.involves(noun.things)]

    def leave_out(self, things: Collection[str], tasks: Iterable[Task]) -> None:
        """Take the things out of these tasks, and remove a task that has no other."""
        for task in list(tasks) if things else ():
            if not task.exclude(things):
                self.remove(task)

    def remove(self, task: Task) -> None:
        self.tasks = [other for other in self.tasks if other is not task]
        for part in self.parts:
            part.tasks = [other for other in part.tasks if other is not task]

    def build_request(self, request: Request) -> Request:
        """Return `request` with the subtasks, constraints, notes and questions of this draft."""
        subtasks = list(self.preserved)
        names: dict[Task, list[str]] = {}
        for task in self.tasks:
            steps = _subtasks_of(task, _unique_name(task.description, subtasks))
            names[task] = [step.name for step in steps]
            subtasks += steps
        constraints = self._order_constraints(names) + self._time_constraints(names)
        ambiguities = [task.question.ambiguity for task in self.tasks if task.question]
        if request.standing:
            request = replace(request, standing=replace(request.standing, choices=self._chosen()))
        return replace(
            request,
            subtasks=tuple(subtasks),
            constraints=tuple(dict.fromkeys(constraints + self.constraints)),
            not_understood=tuple(dict.fromkeys(self.not_understood)),
            notes=tuple(dict.fromkeys([*self.answers, *self.notes])),
            ambiguities=tuple(dict.fromkeys(ambiguities + self.ambiguities)),
        )

    def _chosen(self) -> tuple[str, ...]:
        """Return the things and places that the words for a single one have been taken to mean."""
        things = [t for task in self.tasks if task.noun.quantifier == ONE for t in task.noun.things]
        places = [task.place for task in self.tasks if task.place and " or " not in task.place]
        return tuple(dict.fromkeys([*things, *places]))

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
