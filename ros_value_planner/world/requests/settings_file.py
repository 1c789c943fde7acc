"""Reading requests.yaml: the resources that steps use, noise, and the cost of concessions."""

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
    """Something that work uses, such as water, with its unit and its price per unit."""

    unit: str
    price: float = Field(0, ge=0)


class Use(Section):
    """The resources that an action uses. With `of`, it applies only to such things."""

    action: Name
    of: tuple[Name, ...] = ()
    amounts: _Amounts


class RequestSettingsFile(VersionedFile):
    """The format of requests.yaml."""

    resources: dict[Name, Resource] = Field(default_factory=dict)
    uses: tuple[Use, ...] = ()
    noise: Conditional | None = None
    suits: dict[Name, tuple[Name, ...]] = Field(default_factory=dict)
    respect_minutes: float = Field(30, ge=0, le=1440)
    losses: dict[Name, _Amounts] = Field(default_factory=dict)


def is_a(thing: str, words: Iterable[str], state: State) -> bool:
    """Return whether one of `words` is the thing's kind, one of its types, or one of its traits."""
    entry = state.universe.objects[thing]
    types = state.domain.supertypes[entry.type]
    return any(
        word == entry.kind or word in types or Fact(word, (thing,)) in state.facts for word in words
    )


@dataclass(frozen=True)
class RequestSettings:
    """The contents of requests.yaml, and the questions that they answer."""

    file: RequestSettingsFile
    words: Vocabulary
    # The type of the things that can make a noise. It is empty if nothing can.
    noisy_type: str = ""

    @property
    def respect_seconds(self) -> float:
        """How long the robot keeps to a request's results and prohibitions after it has closed."""
        return 60 * self.file.respect_minutes

    @property
    def resources(self) -> list[str]:
        return [*self.file.resources, MONEY]

    def uses(self, steps: Iterable[Fact], state: State) -> Amounts:
        """Return how much of each resource these steps use, and the money that this costs."""
        total: Amounts = {}
        for step in steps:
            for use in self.file.uses:
                if use.action != step.name:
                    continue
                if not use.of or any(is_a(name, use.of, state) for name in step.arguments):
                    total = added(total, use.amounts)
                    break
        money = math.fsum(self.file.resources[name].price * total[name] for name in total)
        return total | {MONEY: money} if total else {}

    def using(self, resource: str) -> set[str]:
        """Return the names of the actions that may use this resource."""
        return {u.action for u in self.file.uses if resource == MONEY or resource in u.amounts}

    def in_words(self, resource: str, amount: float) -> str:
        """Format an amount of a resource, with its unit."""
        if resource == MONEY:
            return f"{amount:.2f}" if round(amount, 2) == amount else f"{amount:.3f}"
        return f"{round(amount, 3):g} {self.file.resources[resource].unit}"

    def noises(self, room: str, state: State) -> Iterator[tuple[str, str]]:
        """Yield each thing in the room, with the PDDL condition under which it makes a noise."""
        noise = self.file.noise
        if not (self.noisy_type and noise):
            return
        variable = noise.variables.split()[0].lower()
        for thing in state.universe.members[self.noisy_type]:
            if Fact(self.words.in_room, (thing, room)) in state.facts:
                yield thing, fill_in(noise.when, {variable: thing})

    def suits(self, load: str, machine: str, state: State) -> bool:
        """Return whether the robot may put this load in this machine."""
        wanted = (traits for key, traits in self.file.suits.items() if is_a(machine, [key], state))
        return all(is_a(load, traits, state) for traits in wanted)

    def loss(self, name: str) -> Amounts:
        """Return the loss in each value dimension for an entry under `losses`."""
        return self.file.losses.get(name, {})


def read_entries_that_fit(document: Document, makers: Iterable[Callable[[], T]]) -> Iterator[T]:
    """Call each function that reads an entry of the document, and yield the results.

    If the document is bundled, an entry that raises InputError is skipped, because it may not fit
    the user's own domain.
    """
    is_bundled = document.source.startswith(str(config_folder()))
    for make in makers:
        try:
            yield make()
        except InputError:
            if not is_bundled:
                raise


def load_request_settings(knowledge: Knowledge) -> RequestSettings:
    return read_request_settings(read_yaml(knowledge.path("requests.yaml")), knowledge)


def read_request_settings(document: Document, knowledge: Knowledge) -> RequestSettings:
    """Read requests.yaml, and check it against the domain."""
    file = document.parse(RequestSettingsFile)
    domain = knowledge.domain
    for name in file.losses:
        if name not in _LOSSES:
            raise InputError(document.place("losses", name), unknown("loss", name, _LOSSES))
    if MONEY in file.resources:
        cause = "money cannot be a resource: it is computed from the prices of the resources"
        raise InputError(document.place("resources", MONEY), cause)
    for index, use in enumerate(file.uses):
        for name in use.amounts.keys() - file.resources.keys():
            cause = unknown("resource", name, file.resources)
            raise InputError(document.place("uses", index, "amounts", name), cause)

    def check_actions() -> None:
        for index, use in enumerate(file.uses):
            if use.action not in domain.actions:
                cause = unknown("action", use.action, domain.actions)
                raise InputError(document.place("uses", index, "action"), cause)

    def read_noisy_type() -> str:
        if file.noise is None:
            return ""
        scope = Scope(domain, domain.constants)
        snippets = Snippets(scope, document, "noise", declared=file.noise.variables)
        snippets.condition("when", file.noise.when)
        if len(snippets.variables) != 1:
            raise snippets.error("for", "declare one variable, for the thing that is heard")
        return next(iter(snippets.variables.values()))

    list(read_entries_that_fit(document, [check_actions]))
    noisy_type = next(read_entries_that_fit(document, [read_noisy_type]), "")
    return RequestSettings(file, knowledge.vocabulary, noisy_type)
