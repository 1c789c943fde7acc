"""Reading a scenario: disturbances, and when they are due."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile
from ros_value_planner.robots.gazebo.house import House

ANY = "any"
_KINDS = "move", "shut", "block", "knock"


def _rooms(value: Any) -> Any:
    if isinstance(value, str) and value.strip().lower() == ANY:
        return (ANY,)
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError("expected two rooms, such as [hall, kitchen], or any")
    return value


class Disturbance(Section):
    at: float = Field(ge=0)
    move: Name = ""
    to: Name = ""
    shut: Name = ""
    block: Annotated[tuple[Name, ...], BeforeValidator(_rooms)] = ()
    seconds: float = Field(30, gt=0)
    knock: Name = ""

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        if sum(bool(getattr(self, kind)) for kind in _KINDS) != 1:
            raise ValueError(f"give one of {', '.join(_KINDS)}")
        for key, kind in (("to", "move"), ("seconds", "block")):
            if key in self.model_fields_set and not getattr(self, kind):
                raise ValueError(f"'{key}' goes with '{kind}'")
        return self

    def __str__(self) -> str:
        kind = next(kind for kind in _KINDS if getattr(self, kind))
        return f"{kind} {' '.join(self.block) or getattr(self, kind)}, at {self.at:g} s"


class Scenario(VersionedFile):
    disturbances: tuple[Disturbance, ...] = Field(max_length=10_000)


def read_scenario(document: Document, house: House | None) -> tuple[Disturbance, ...]:
    """Names are checked only if there is a house to check them in."""
    disturbances = document.parse(Scenario).disturbances
    for index, disturbance in enumerate(disturbances):
        if house and (fault := _fault_in(disturbance, house)):
            raise InputError(document.place("disturbances", index, fault[0]), fault[1])
    return disturbances


def _fault_in(disturbance: Disturbance, house: House) -> tuple[str, str] | None:
    places = [name for name, body in house.bodies.items() if body.decks]
    places += house.floor_of.values()
    doors = [passage.door for passage in house.passages if passage.door]
    for key, what, known in (
        ("move", "item", [*house.items, ANY]),
        ("knock", "item", [*house.items, ANY]),
        ("to", "place for things", places),
        ("shut", "door", [*doors, ANY]),
    ):
        if (name := getattr(disturbance, key)) and name not in known:
            return key, unknown(what, name, known)
    if len(rooms := disturbance.block) == 2:
        if room := next((room for room in rooms if room not in house.rooms), None):
            return "block", unknown("room", room, house.rooms)
        if not any(set(passage.rooms) == set(rooms) for passage in house.passages):
            return "block", f"no passage joins {rooms[0]} and {rooms[1]}"
    return None
