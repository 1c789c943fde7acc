"""Reads simulation.yaml, which says how a simulated home changes by itself."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import AnyCase, Document, Name, Section, VersionedFile, read_yaml
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.robots.simulator.fault_script import ErrorName
from ros_value_planner.world.day.residents import Habit, Presence
from ros_value_planner.world.day.times import WeeklySpan
from ros_value_planner.world.events import (
    DelayedEventEntry,
    WorldEvent,
    WorldEventEntry,
    read_world_event,
)
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.knowledge import Knowledge, Share
from ros_value_planner.world.pddl.formulas import Scope


class Battery(Section):
    """How fast the battery drains, and which actions work when it is low or flat."""

    per_hour_working: float = Field(ge=0)
    per_hour_idle: float = Field(ge=0)
    works_when_flat: tuple[Name, ...] = ()
    low: float = Field(0, ge=0, le=1)
    works_when_low: tuple[Name, ...] = ()


class Parts(Section):
    """Words in an action's name that show which part it uses. Other actions use the arm."""

    base: tuple[Name, ...] = ("move", "go", "goto", "drive", "navigate", "walk")
    gripper: tuple[Name, ...] = ("pick", "pickup", "take", "grab", "grasp", "lift")


class MishapEntry(WorldEventEntry):
    """A change in the home that goes with an injected fault, such as a dropped item."""

    error: ErrorName
    actions: tuple[Name, ...]


class EventEntry(WorldEventEntry):
    """An event that happens at random times."""

    per_hour: float = Field(gt=0, le=3600)


class Days(Section):
    """How the residents of the embedded simulator live."""

    # In each of these states, needs grow at this share of their usual rate.
    needs_while: dict[Annotated[Presence, AnyCase], Share] = Field(default_factory=dict)
    # At other times, only `calm_share` of the random events happen.
    busy_hours: WeeklySpan = WeeklySpan()
    calm_share: Share = 1
    # The domain's names for two states that habits change.
    switched_on: Name
    dirty: Name
    # These are for each resident to whom the home file gives none.
    habits: tuple[Habit, ...] = ()


class SimulationFile(VersionedFile):
    """The format of simulation.yaml."""

    duration_spread: float = Field(0, ge=0, lt=1)
    battery: Battery
    needs: dict[Name, float] = Field(default_factory=dict)
    self_completing: tuple[Name, ...] = ()
    displays: tuple[Name, ...] = ()
    processes: tuple[DelayedEventEntry, ...] = ()
    events: tuple[EventEntry, ...] = ()
    parts: Parts = Parts()
    mishaps: tuple[MishapEntry, ...] = ()
    # Without this, the residents stay where they are, and never sleep.
    days: Days | None = None


@dataclass(frozen=True)
class Dynamics:
    """A simulation file whose conditions and effects have been parsed for one domain."""

    file: SimulationFile
    # The quantity that holds the battery's charge.
    battery_level: Fact
    # A process happens once its condition has held for some time.
    processes: tuple[WorldEvent, ...]
    # The random events, and how often each happens in an hour on average.
    hourly_rates: dict[WorldEvent, float]
    # The key is an error type and the name of an action.
    mishaps: dict[tuple[ErrorType, str], list[WorldEvent]] = field(default_factory=dict)


# The dynamics of a world that only the robot changes.
NO_DYNAMICS = Dynamics(
    file=SimulationFile(battery=Battery(per_hour_working=0, per_hour_idle=0)),
    battery_level=Fact(""),
    processes=(),
    hourly_rates={},
)


def load_dynamics(knowledge: Knowledge) -> Dynamics:
    """Read the simulation.yaml that belongs to `knowledge`."""
    return read_dynamics(read_yaml(knowledge.path("simulation.yaml")), knowledge)


def read_dynamics(document: Document, knowledge: Knowledge) -> Dynamics:
    """Read a simulation file. Raises InputError if it does not match the format or the domain."""
    file = document.parse(SimulationFile)
    domain = knowledge.domain
    _check_names(file, document, knowledge)
    scope = Scope(domain, domain.constants)

    processes = [
        read_world_event(entry, scope, document, "processes", index)
        for index, entry in enumerate(file.processes)
    ]
    for name in file.self_completing:
        action = domain.actions[name]
        processes.append(
            WorldEvent(action.parameters, action.precondition, action.effects, "", action.cost)
        )

    hourly_rates = {
        read_world_event(entry, scope, document, "events", index): entry.per_hour
        for index, entry in enumerate(file.events)
    }

    mishaps: dict[tuple[ErrorType, str], list[WorldEvent]] = {}
    for index, entry in enumerate(file.mishaps):
        for name in entry.actions:
            mishap = read_world_event(entry, scope, document, "mishaps", index)
            mishaps.setdefault((entry.error, name), []).append(mishap)

    return Dynamics(
        file=file,
        battery_level=Fact(knowledge.vocabulary.battery),
        processes=tuple(processes),
        hourly_rates=hourly_rates,
        mishaps=mishaps,
    )


def _check_names(file: SimulationFile, document: Document, knowledge: Knowledge) -> None:
    """Raise InputError for the first name in the file that the domain does not declare."""

    def check(category: str, names: Iterable[str], *path: str | int) -> None:
        declared = knowledge.domain.signatures[category]
        for name in names:
            if name not in declared:
                raise InputError(document.place(*path), unknown(category, name, declared))

    check("function", file.needs, "needs")
    check("predicate", file.displays, "displays")
    check("action", file.self_completing, "self_completing")
    check("action", file.battery.works_when_flat, "battery", "works_when_flat")
    check("action", file.battery.works_when_low, "battery", "works_when_low")
    if file.days:
        check("predicate", (file.days.switched_on, file.days.dirty), "days")
    for index, entry in enumerate(file.mishaps):
        check("action", entry.actions, "mishaps", index)
