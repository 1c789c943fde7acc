"""Reading simulation.yaml."""

from dataclasses import dataclass, field

from pydantic import Field

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile, read_yaml
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.robots.fault_script import ErrorName
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.happenings import (
    DelayedEntry,
    Happening,
    HappeningEntry,
    read_happening,
)
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.formulas import Scope


class Battery(Section):
    per_hour_working: float = Field(ge=0)
    per_hour_idle: float = Field(ge=0)
    works_when_flat: tuple[Name, ...] = ()
    low: float = Field(0, ge=0, le=1)
    works_when_low: tuple[Name, ...] = ()


class Parts(Section):
    """Words in the names of actions. Any other action uses the arm."""

    base: tuple[Name, ...] = ("move", "go", "goto", "drive", "navigate", "walk")
    gripper: tuple[Name, ...] = ("pick", "pickup", "take", "grab", "grasp", "lift")


class MishapEntry(HappeningEntry):
    error: ErrorName
    actions: tuple[Name, ...]


class EventEntry(HappeningEntry):
    per_hour: float = Field(gt=0, le=3600)


class SimulationFile(VersionedFile):
    duration_spread: float = Field(0, ge=0, lt=1)
    battery: Battery
    needs: dict[Name, float] = Field(default_factory=dict)
    self_completing: tuple[Name, ...] = ()
    displays: tuple[Name, ...] = ()
    processes: tuple[DelayedEntry, ...] = ()
    events: tuple[EventEntry, ...] = ()
    parts: Parts = Parts()
    mishaps: tuple[MishapEntry, ...] = ()


@dataclass(frozen=True)
class Dynamics:
    file: SimulationFile
    battery_level: Fact
    processes: tuple[Happening, ...]
    hourly_rates: dict[Happening, float]
    mishaps: dict[tuple[ErrorType, str], list[Happening]] = field(default_factory=dict)


# A world where nothing happens but what the robot does.
STILL = Dynamics(
    SimulationFile(battery=Battery(per_hour_working=0, per_hour_idle=0)), Fact(""), (), {}
)


def load_dynamics(knowledge: Knowledge) -> Dynamics:
    return read_dynamics(read_yaml(knowledge.path("simulation.yaml")), knowledge)


def read_dynamics(document: Document, knowledge: Knowledge) -> Dynamics:
    file, domain = document.parse(SimulationFile), knowledge.domain
    for path, what, names in (
        (("needs",), "function", file.needs),
        (("displays",), "predicate", file.displays),
        (("self_completing",), "action", file.self_completing),
        (("battery", "works_when_flat"), "action", file.battery.works_when_flat),
        (("battery", "works_when_low"), "action", file.battery.works_when_low),
        *((("mishaps", i), "action", entry.actions) for i, entry in enumerate(file.mishaps)),
    ):
        for name in names:
            if name not in domain.signatures[what]:
                raise InputError(
                    document.place(*path), unknown(what, name, domain.signatures[what])
                )
    scope = Scope(domain, domain.constants)
    processes = [
        read_happening(entry, scope, document, "processes", index)
        for index, entry in enumerate(file.processes)
    ]
    for action in (domain.actions[name] for name in file.self_completing):
        processes.append(
            Happening(action.parameters, action.precondition, action.effects, "", action.cost)
        )
    rates = {
        read_happening(entry, scope, document, "events", index): entry.per_hour
        for index, entry in enumerate(file.events)
    }
    mishaps: dict[tuple[ErrorType, str], list[Happening]] = {}
    for index, entry in enumerate(file.mishaps):
        for name in entry.actions:
            mishap = read_happening(entry, scope, document, "mishaps", index)
            mishaps.setdefault((entry.error, name), []).append(mishap)
    return Dynamics(file, Fact(knowledge.vocabulary.battery), tuple(processes), rates, mishaps)
