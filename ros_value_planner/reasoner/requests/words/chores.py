"""Reading chores.yaml: the words for things, and the goals that words can ask for."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal as OneOf

from pydantic import Field

from ros_value_planner.files import Document, Name, Section, VersionedFile, read_yaml
from ros_value_planner.reasoner.requests.words.english import stem
from ros_value_planner.world.facts import Binding, Literal
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.model import Formula, Variables, conjuncts
from ros_value_planner.world.pddl.snippets import Snippets
from ros_value_planner.world.requests.settings_file import fitting
from ros_value_planner.world.state import State
from ros_value_planner.world.values.values_file import Conditional

THING, PLACE = "?x", "?y"

Conjunction = tuple[Literal, ...]


class Group(Section):
    says: tuple[str, ...]
    of: tuple[Name, ...]
    take: OneOf["all", "any", "one"] = "all"
    about: Name = ""


class WayEntry(Conditional):
    goal: str
    first: tuple[str, ...] = ()


class ChoreEntry(Section):
    do: str
    says: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    about: Name = ""
    to: tuple[str, ...] = ()
    ways: tuple[WayEntry, ...] = Field(min_length=1)
    every: bool = False
    unspoken: bool = False
    fresh: bool = False
    yields: bool = False
    last: bool = False


class ChoresFile(VersionedFile):
    alike: tuple[tuple[str, ...], ...] = ()
    groups: tuple[Group, ...] = ()
    speaker: tuple[Name, ...] = ()
    adjectives: dict[str, Name] = Field(default_factory=dict)
    shuns: dict[str, tuple[Name, ...]] = Field(default_factory=dict)
    chores: tuple[ChoreEntry, ...] = ()


@dataclass(frozen=True)
class Way:
    variables: Variables
    condition: Formula
    # The goal is the last.
    goals: tuple[Conjunction, ...]


@dataclass(frozen=True, eq=False)
class Chore:
    entry: ChoreEntry
    says: tuple[frozenset[str], ...]
    hints: tuple[frozenset[str], ...]
    ways: tuple[Way, ...]

    @property
    def takes_a_thing(self) -> bool:
        return THING in self.ways[0].variables

    def goals(self, binding: Binding, state: State) -> list[tuple[Conjunction, ...]]:
        """Any one of them will do. Each is a list of goals to reach in turn."""
        found: list[tuple[Conjunction, ...]] = []
        for way in self.ways:
            own = {name: value for name, value in binding.items() if name in way.variables}
            if state.universe.fits(own, way.variables) and (self.entry.every or not found):
                for full in state.bindings(way.variables, way.condition, own):
                    found.append(tuple(tuple(p.bind(full) for p in goal) for goal in way.goals))
        if self.entry.every:
            by_thing = {goals[-1][0].fact.arguments[0]: goals[-1] for goals in reversed(found)}
            return [(tuple(part for goal in by_thing.values() for part in goal),)] * bool(found)
        return list(dict.fromkeys(found))


@dataclass(frozen=True)
class Phrasebook:
    file: ChoresFile
    chores: tuple[Chore, ...]

    @property
    def verbs(self) -> frozenset[str]:
        """In their plain form."""
        cues = (cue for chore in self.chores for cue in chore.entry.says)
        return frozenset(cue.lower().split()[0] for cue in cues if cue.strip())


def load_phrasebook(knowledge: Knowledge) -> Phrasebook:
    return read_phrasebook(read_yaml(knowledge.path("chores.yaml")), knowledge)


def read_phrasebook(document: Document, knowledge: Knowledge) -> Phrasebook:
    file, scope = document.parse(ChoresFile), Scope(knowledge.domain, knowledge.domain.constants)

    def ways(index: int, entry: ChoreEntry) -> Iterator[Way]:
        for number, way in enumerate(entry.ways):
            snippets = Snippets(
                scope, document, "chores", index, "ways", number, declared=way.variables
            )
            goals = [list(conjuncts(snippets.condition("goal", t))) for t in (*way.first, way.goal)]
            literals = tuple(tuple(p for p in goal if isinstance(p, Literal)) for goal in goals)
            if not all(goals) or sum(map(len, goals)) != sum(map(len, literals)):
                raise snippets.error("goal", "a goal is one literal, or several joined by 'and'")
            if (PLACE in snippets.variables) != bool(entry.to):
                raise snippets.error("for", f"{PLACE} and the chore's 'to' go together")
            snippets.sentence("for", entry.do)
            yield Way(snippets.variables, snippets.condition("when", way.when), literals)

    def chore(index: int, entry: ChoreEntry) -> Chore:
        cues = (
            tuple(frozenset(map(stem, text.lower().split())) for text in texts)
            for texts in (entry.says, entry.hints)
        )
        return Chore(entry, next(cues), next(cues), tuple(ways(index, entry)))

    makers = (partial(chore, *pair) for pair in enumerate(file.chores))
    return Phrasebook(file, tuple(fitting(document, makers)))
