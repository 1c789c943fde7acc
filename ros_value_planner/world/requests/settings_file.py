"""Reading requests.yaml: what work uses, what makes a noise, and what giving way costs."""

import contextlib
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, TypeVar

from pydantic import Field

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile, config_folder, read_yaml
from ros_value_planner.world.facts import Amounts, Fact
from ros_value_planner.world.knowledge import Knowledge, Vocabulary
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.snippets import Snippets, fill_in
from ros_value_planner.world.state import State
from ros_value_planner.world.values.ledger import added
from ros_value_planner.world.values.values_file import Conditional

T = TypeVar("T")

MONEY = "money"
_LOSSES = MONEY, "minute", "deadline", "window", "budget", "quiet", "avoid", "order", "subtask"

_Amounts = dict[Name, Annotated[float, Field(ge=0)]]


class Resource(Section):
    unit: str
    price: float = Field(0, ge=0)


class Use(Section):
    action: Name
    of: tuple[Name, ...] = ()
    amounts: _Amounts


class RequestSettingsFile(VersionedFile):
    resources: dict[Name, Resource] = Field(default_factory=dict)
    uses: tuple[Use, ...] = ()
    noise: Conditional | None = None
    suits: dict[Name, tuple[Name, ...]] = Field(default_factory=dict)
    respect_minutes: float = Field(30, ge=0, le=1440)
    losses: dict[Name, _Amounts] = Field(default_factory=dict)


def is_a(thing: str, words: Iterable[str], state: State) -> bool:
    """Whether it is of one of these kinds or types, or has one of these traits."""
    entry = state.universe.objects[thing]
    lineage = state.domain.lineages[entry.type]
    return any(w == entry.kind or w in lineage or Fact(w, (thing,)) in state.facts for w in words)


@dataclass(frozen=True)
class RequestSettings:
    file: RequestSettingsFile
    words: Vocabulary
    # The type of thing that can make a noise; empty if none can.
    noisy_type: str = ""

    @property
    def resources(self) -> list[str]:
        return [*self.file.resources, MONEY]

    def uses(self, steps: Iterable[Fact], state: State) -> Amounts:
        total: Amounts = {}
        for step in steps:
            for use in (use for use in self.file.uses if use.action == step.name):
                if not use.of or any(is_a(name, use.of, state) for name in step.arguments):
                    total = added(total, use.amounts)
                    break
        money = math.fsum(self.file.resources[name].price * total[name] for name in total)
        return total | {MONEY: money} if total else {}

    def using(self, resource: str) -> set[str]:
        """The actions that may."""
        return {u.action for u in self.file.uses if resource == MONEY or resource in u.amounts}

    def in_words(self, resource: str, amount: float) -> str:
        if resource == MONEY:
            return f"{amount:.2f}" if round(amount, 2) == amount else f"{amount:.3f}"
        return f"{round(amount, 3):g} {self.file.resources[resource].unit}"

    def noises(self, room: str, state: State) -> Iterator[tuple[str, str]]:
        """Each thing in the room, and the condition under which it is heard."""
        if noise := self.noisy_type and self.file.noise:
            for thing in state.universe.members[self.noisy_type]:
                if Fact(self.words.in_room, (thing, room)) in state.facts:
                    yield thing, fill_in(noise.when, {noise.variables.split()[0].lower(): thing})

    def suits(self, load: str, machine: str, state: State) -> bool:
        wanted = (traits for key, traits in self.file.suits.items() if is_a(machine, [key], state))
        return all(is_a(load, traits, state) for traits in wanted)

    def loss(self, name: str) -> Amounts:
        return self.file.losses.get(name, {})


def fitting(document: Document, makers: Iterable[Callable[[], T]]) -> Iterator[T]:
    """A bundled file's entries are left out where they do not fit a user's own domain."""
    is_bundled = document.source.startswith(str(config_folder()))
    for make in makers:
        with contextlib.suppress(*[InputError] * is_bundled):
            yield make()


def load_request_settings(knowledge: Knowledge) -> RequestSettings:
    return read_terms(read_yaml(knowledge.path("requests.yaml")), knowledge)


def read_terms(document: Document, knowledge: Knowledge) -> RequestSettings:
    file, domain = document.parse(RequestSettingsFile), knowledge.domain
    for name in file.losses:
        if name not in _LOSSES:
            raise InputError(document.place("losses", name), unknown("loss", name, _LOSSES))
    if MONEY in file.resources:
        raise InputError(document.place("resources", MONEY), "money comes from the others' prices")
    for index, use in enumerate(file.uses):
        for name in use.amounts.keys() - file.resources.keys():
            cause = unknown("resource", name, file.resources)
            raise InputError(document.place("uses", index, "amounts", name), cause)

    def check_actions() -> str:
        for index, use in enumerate(file.uses):
            if use.action not in domain.actions:
                cause = unknown("action", use.action, domain.actions)
                raise InputError(document.place("uses", index, "action"), cause)
        return ""

    def noisy_type() -> str:
        if file.noise is None:
            return ""
        scope = Scope(domain, domain.constants)
        snippets = Snippets(scope, document, "noise", declared=file.noise.variables)
        snippets.condition("when", file.noise.when)
        if len(snippets.variables) != 1:
            raise snippets.error("for", "declare one variable, for the thing that is heard")
        return next(iter(snippets.variables.values()))

    found = "".join(fitting(document, [check_actions, noisy_type]))
    return RequestSettings(file, knowledge.vocabulary, found)
