"""The file chores.yaml, which has the words for things and the goals that words can ask for.

docs/request-words.md describes each key.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated
from typing import Literal as OneOf

from pydantic import AfterValidator, Field

from ros_value_planner.files import (
    Document,
    Name,
    Section,
    VersionedFile,
    config_folder,
    read_yaml,
)
from ros_value_planner.reasoner.requests.reading.meaning import (
    OBJECTS,
    Act,
    Clause,
    Role,
    parse_markup,
)
from ros_value_planner.reasoner.requests.reading.rules import Verb
from ros_value_planner.world.facts import Binding, Literal
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.model import And, Formula, Variables, conjuncts, leaves
from ros_value_planner.world.pddl.snippets import Snippets
from ros_value_planner.world.requests.settings_file import read_entries_that_fit
from ros_value_planner.world.state import State
from ros_value_planner.world.values.values_file import Conditional

# The variables of a chore: the thing that it is done to, and the place where that is to go.
THING = "?x"
PLACE = "?y"

Conjunction = tuple[Literal, ...]
# Goals that must be reached one after another. The last one is the goal of the chore.
GoalSequence = tuple[Conjunction, ...]


class Group(Section):
    """Words that name several kinds of thing at once, such as "the dishes"."""

    says: tuple[str, ...]
    of: tuple[Name, ...]
    take: OneOf["all", "any", "one"] = "all"
    about: Name = ""


class WayEntry(Conditional):
    """One way to do a chore, as it is written in the file."""

    goal: str
    first: tuple[str, ...] = ()


class ChoreEntry(Section):
    """One chore, as it is written in the file."""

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


class EventEntry(Conditional):
    """Something that a standing order can wait for, as it is written in the file."""

    means: str
    says: tuple[str, ...] = Field(min_length=1)
    becomes: str


class StateEntry(Section):
    """A state that people can ask about. A thing is in it if any of the predicates is true."""

    holds: tuple[Name, ...] = Field(min_length=1)
    opposite: Role | None = None


def _checked_markup(text: str) -> str:
    meaning = parse_markup(text)
    if len(meaning) != 1 or len(meaning[0].find(OBJECTS)) != 1:
        raise ValueError("a remedy is one clause with one thing")
    return text


class ChoresFile(VersionedFile):
    """The contents of chores.yaml."""

    alike: tuple[tuple[str, ...], ...] = ()
    groups: tuple[Group, ...] = ()
    speaker: tuple[Name, ...] = ()
    nearby: tuple[Name, ...] = ()
    adjectives: dict[str, Name] = Field(default_factory=dict)
    shuns: dict[str, tuple[Name, ...]] = Field(default_factory=dict)
    verbs: dict[Act, tuple[str, ...]] = Field(default_factory=dict)
    states: dict[Role, StateEntry] = Field(default_factory=dict)
    needs: dict[Act, tuple[Annotated[str, AfterValidator(_checked_markup)], ...]] = Field(
        default_factory=dict
    )
    events: tuple[EventEntry, ...] = ()
    chores: tuple[ChoreEntry, ...] = ()


@dataclass(frozen=True)
class Way:
    """One way to do a chore, with its PDDL parsed."""

    variables: Variables
    condition: Formula
    goals: GoalSequence

    def bound_goals(self, binding: Binding) -> GoalSequence:
        """Return the goals, with objects in place of the variables."""
        return tuple(tuple(literal.bind(binding) for literal in goal) for goal in self.goals)


@dataclass(frozen=True, eq=False)
class Chore:
    """A chore that is ready for matching. Its phrases are in lower case."""

    entry: ChoreEntry
    says: tuple[str, ...]
    hints: tuple[str, ...]
    ways: tuple[Way, ...]

    @property
    def takes_a_thing(self) -> bool:
        return THING in self.ways[0].variables

    def variables_of_type(self, types: Collection[str]) -> set[str]:
        """Return the variables, of any way, that have one of these types."""
        return {name for way in self.ways for name, kind in way.variables.items() if kind in types}

    def could_apply(self, binding: Binding, state: State) -> bool:
        """Return whether the chore would have a way, if the things were in another state."""
        changeable = state.domain.changeable
        for way in self.ways:
            fixed = tuple(
                part
                for part in conjuncts(way.condition)
                if not any(
                    isinstance(p, Literal) and p.fact.name in changeable for p in leaves(part)
                )
            )
            given = {name: value for name, value in binding.items() if name in way.variables}
            if state.universe.fits(given, way.variables) and any(
                True for _ in state.bindings(way.variables, And(fixed), given)
            ):
                return True
        return False

    def goals(self, binding: Binding, state: State) -> list[GoalSequence]:
        """Return the alternatives that would each complete the chore in this state."""
        found: list[GoalSequence] = []
        for way in self.ways:
            if found and not self.entry.every:
                break
            given = {name: value for name, value in binding.items() if name in way.variables}
            if state.universe.fits(given, way.variables):
                bindings = state.bindings(way.variables, way.condition, given)
                found += [way.bound_goals(complete) for complete in bindings]
        if not (found and self.entry.every):
            return list(dict.fromkeys(found))
        # The chore is for every thing, so join the first goal that was found for each.
        by_thing = {goals[-1][0].fact.arguments[0]: goals[-1] for goals in reversed(found)}
        joint_goal = tuple(literal for goal in by_thing.values() for literal in goal)
        return [(joint_goal,)]


@dataclass(frozen=True)
class Event:
    """An event that is ready for matching. Its phrases are in lower case."""

    entry: EventEntry
    says: tuple[str, ...]
    variables: Variables
    condition: Formula

    def can_happen_to(self, thing: str, state: State) -> bool:
        binding = {THING: thing}
        return state.universe.fits(binding, self.variables) and state.holds(self.condition, binding)


@dataclass(frozen=True)
class Phrasebook:
    """The contents of chores.yaml, and those of its chores and events that fit the domain."""

    file: ChoresFile
    chores: tuple[Chore, ...]
    events: tuple[Event, ...] = ()

    @cached_property
    def verbs(self) -> dict[str, Verb]:
        """What the rules need to know of each verb phrase. The phrase "" stands for no verb."""
        chores_of: dict[str, list[Chore]] = defaultdict(list)
        for chore in self.chores:
            for verb in (*chore.says, *chore.hints, *([""] if chore.entry.unspoken else [])):
                chores_of[verb].append(chore)
        verbs = {}
        for verb, chores in chores_of.items():
            alike = {phrase for chore in chores for phrase in chore.says} if verb else set()
            acts = [act for act, listed in self.file.verbs.items() if verb in listed]
            acts += [act for act, listed in self.file.verbs.items() if alike.intersection(listed)]
            prepositions = frozenset(word for chore in chores for word in chore.entry.to)
            verbs[verb] = Verb(next(iter(acts), Act.DO), prepositions)
        return verbs

    def remedies(self, need: Act) -> list[Clause]:
        return [parse_markup(text)[0] for text in self.file.needs.get(need, ())]


def load_phrasebook(knowledge: Knowledge) -> Phrasebook:
    return read_phrasebook(read_yaml(knowledge.path("chores.yaml")), knowledge)


def read_phrasebook(document: Document, knowledge: Knowledge) -> Phrasebook:
    """Parse a chores file. Raise InputError if it is not valid."""
    file = document.parse(ChoresFile)
    # These keys tie the readers' labels to chores, so a file that leaves one out has the usual one.
    if missing := {"verbs", "states", "needs"} - file.model_fields_set:
        bundled = read_yaml(config_folder() / "chores.yaml").parse(ChoresFile)
        file = file.model_copy(update={key: getattr(bundled, key) for key in missing})
    scope = Scope(knowledge.domain, knowledge.domain.constants)

    def read_chore(index: int, entry: ChoreEntry) -> Chore:
        ways = []
        for number, way in enumerate(entry.ways):
            snippets = Snippets(
                scope, document, "chores", index, "ways", number, declared=way.variables
            )
            ways.append(_read_way(way, entry, snippets))
        return Chore(
            entry, says=_phrases(entry.says), hints=_phrases(entry.hints), ways=tuple(ways)
        )

    readers = (partial(read_chore, index, entry) for index, entry in enumerate(file.chores))
    chores = tuple(read_entries_that_fit(document, readers))
    if "events" not in file.model_fields_set:
        document = read_yaml(config_folder() / "chores.yaml")
    entries = enumerate(document.parse(ChoresFile).events)
    events = (partial(_read_event, entry, scope, document, index) for index, entry in entries)
    return Phrasebook(file, chores, tuple(read_entries_that_fit(document, events)))


def _read_event(entry: EventEntry, scope: Scope, document: Document, index: int) -> Event:
    snippets = Snippets(scope, document, "events", index, declared=entry.variables)
    if list(snippets.variables) != [THING]:
        raise snippets.error("for", f"declare only {THING}, for the thing that it happens to")
    snippets.condition("becomes", entry.becomes)
    snippets.sentence("means", entry.means)
    condition = snippets.condition("when", entry.when)
    return Event(entry, _phrases(entry.says), snippets.variables, condition)


def _read_way(way: WayEntry, chore: ChoreEntry, snippets: Snippets) -> Way:
    formulas = [snippets.condition("goal", text) for text in (*way.first, way.goal)]
    goals = []
    for formula in formulas:
        parts = list(conjuncts(formula))
        literals = tuple(part for part in parts if isinstance(part, Literal))
        if not parts or len(literals) != len(parts):
            raise snippets.error("goal", "a goal is one literal, or several joined by 'and'")
        goals.append(literals)
    if (PLACE in snippets.variables) != bool(chore.to):
        raise snippets.error("for", f"{PLACE} and the chore's 'to' go together")
    snippets.sentence("for", chore.do)  # This only checks the variables in the description.
    return Way(snippets.variables, snippets.condition("when", way.when), tuple(goals))


def _phrases(texts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(" ".join(text.lower().split()) for text in texts if text.strip())
