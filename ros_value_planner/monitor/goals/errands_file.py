"""Reading safety.yaml: the errands that the monitor runs by itself."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from ros_value_planner.files import Document, VersionedFile, read_yaml
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.model import Formula, Variables, conjuncts
from ros_value_planner.world.pddl.snippets import Snippets, fill_in
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.values_file import Conditional


class Errand(StrEnum):
    """The sections of safety.yaml."""

    PUT_DOWN = auto()
    RECHARGE = auto()
    PATROL = auto()
    DOCK = auto()


class ErrandEntry(Conditional):
    goal: str
    do: str


class ErrandsFile(VersionedFile):
    put_down: tuple[ErrandEntry, ...] = ()
    recharge: tuple[ErrandEntry, ...] = ()
    patrol: tuple[ErrandEntry, ...] = ()
    dock: tuple[ErrandEntry, ...] = ()


@dataclass(frozen=True)
class _Recipe:
    variables: Variables
    condition: Formula
    goal: tuple[Literal, ...]
    do: str


@dataclass(frozen=True)
class ErrandRecipes:
    """For each errand, the ways to do it, in the order of the file."""

    battery: Fact
    recipes: dict[Errand, tuple[_Recipe, ...]]

    def subgoal(self, errand: Errand, state: State, purpose: str = "") -> Subgoal | None:
        return next(self.subgoals(errand, state, purpose), None)

    def subgoals(self, errand: Errand, state: State, purpose: str = "") -> Iterator[Subgoal]:
        for recipe in self.recipes.get(errand, ()):
            for binding in state.bindings(recipe.variables, recipe.condition):
                goal = tuple(literal.bind(binding) for literal in recipe.goal)
                yield Subgoal(errand, goal, fill_in(recipe.do, binding), purpose)


# A PDDL task has no errands.
NO_ERRANDS = ErrandRecipes(Fact(""), {})


def load_errands(knowledge: Knowledge) -> ErrandRecipes:
    return read_errands(read_yaml(knowledge.path("safety.yaml")), knowledge)


def read_errands(document: Document, knowledge: Knowledge) -> ErrandRecipes:
    file = document.parse(ErrandsFile)
    scope = Scope(knowledge.domain, knowledge.domain.constants)

    def recipe(entry: ErrandEntry, *path: str | int) -> _Recipe:
        snippets = Snippets(scope, document, *path, declared=entry.variables)
        parts = list(conjuncts(snippets.condition("goal", entry.goal)))
        goal = tuple(part for part in parts if isinstance(part, Literal))
        if not goal or len(goal) != len(parts):
            raise snippets.error("goal", "a goal is one literal, or several joined by 'and'")
        condition = snippets.condition("when", entry.when)
        return _Recipe(snippets.variables, condition, goal, snippets.sentence("do", entry.do))

    recipes = {
        errand: tuple(recipe(entry, errand, i) for i, entry in enumerate(getattr(file, errand)))
        for errand in Errand
    }
    return ErrandRecipes(Fact(knowledge.vocabulary.battery), recipes)
