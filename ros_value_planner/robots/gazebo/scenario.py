"""Reads a scenario, which lists disturbances and the times at which they are due."""

from collections.abc import Collection
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile
from ros_value_planner.robots.gazebo.house import House

ANY = "any"
_KINDS = ("move", "shut", "block", "knock")


def _parse_rooms(value: Any) -> Any:
    if isinstance(value, str) and value.strip().lower() == ANY:
        return (ANY,)
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError("expected two rooms, such as [hall, kitchen], or any")
    return value


class Disturbance(Section):
    """One thing that somebody else does in the home, `at` seconds after the start.

    They `move` an item (`to` a place), `shut` a door, `block` a passage (for some `seconds`), or
    `knock` an item from the gripper.
    """

    at: float = Field(ge=0)
    move: Name = ""
    to: Name = ""
    shut: Name = ""
    block: Annotated[tuple[Name, ...], BeforeValidator(_parse_rooms)] = ()
    seconds: float = Field(30, gt=0)
    knock: Name = ""

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if len(self._given_kinds()) != 1:
            raise ValueError(f"give one of {', '.join(_KINDS)}")
        for key, kind in (("to", "move"), ("seconds", "block")):
            if key in self.model_fields_set and not getattr(self, kind):
                raise ValueError(f"'{key}' goes with '{kind}'")
        return self

    def _given_kinds(self) -> list[str]:
        return [kind for kind in _KINDS if getattr(self, kind)]

    def __str__(self) -> str:
        kind = self._given_kinds()[0]
        target = " ".join(self.block) if self.block else getattr(self, kind)
        return f"{kind} {target}, at {self.at:g} s"


class Scenario(VersionedFile):
    """The format of a scenario file."""

    disturbances: tuple[Disturbance, ...] = Field(max_length=10_000)


def read_scenario(document: Document, house: House | None) -> tuple[Disturbance, ...]:
    """Read a scenario, or raise InputError. Names are checked only if there is a house."""
    disturbances = document.parse(Scenario).disturbances
    if house:
        for index, disturbance in enumerate(disturbances):
            _check_names(disturbance, house, document, index)
    return disturbances


def _check_names(disturbance: Disturbance, house: House, document: Document, index: int) -> None:
    """Raise InputError if the disturbance names something that is not in the house."""

    def check(key: str, category: str, name: str, known: Collection[str]) -> None:
        if name and name not in known:
            place = document.place("disturbances", index, key)
            raise InputError(place, unknown(category, name, known))

    holders = [name for name, body in house.bodies.items() if body.surfaces]
    holders += house.floor_of.values()
    check("move", "item", disturbance.move, [*house.items, ANY])
    check("knock", "item", disturbance.knock, [*house.items, ANY])
    check("to", "place for things", disturbance.to, holders)
    check("shut", "door", disturbance.shut, [*house.doors, ANY])
    if len(disturbance.block) == 2:
        first, second = disturbance.block
        check("block", "room", first, house.rooms)
        check("block", "room", second, house.rooms)
        if not any(set(passage.rooms) == {first, second} for passage in house.passages):
            place = document.place("disturbances", index, "block")
            raise InputError(place, f"no passage joins {first} and {second}")
