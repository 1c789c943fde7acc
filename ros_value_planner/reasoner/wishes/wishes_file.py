"""Reading wishes.yaml: the sorts of wish that can be turned into rules."""

from typing import Any, Literal

from pydantic import Field

from ros_value_planner.files import Name, Section, VersionedFile, config_folder, read_yaml

Slot = Literal["thing", "room", "place"]


class Example(Section):
    """A sentence, with the words that fill its slots."""

    text: str
    thing: str = ""
    room: str = ""
    place: str = ""
    hours: str = ""


class WishForm(Section):
    """A sort of wish, and the templates of the entries that it becomes."""

    examples: tuple[Example, ...] = Field(min_length=1)
    # The type of object that each slot names.
    slots: dict[Slot, Name] = Field(default_factory=dict)
    # Whether the sentence counts for the persona's weights.
    weighs: bool = False
    says: str = ""
    rules: dict[Name, dict[str, Any]] = Field(default_factory=dict)
    house_rules: dict[Name, dict[str, Any]] = Field(default_factory=dict)
    gives_examples: bool = False

    @property
    def takes_hours(self) -> bool:
        return "$hours" in self.says


class WishesFile(VersionedFile):
    """The format of wishes.yaml."""

    times_of_day: dict[str, tuple[str, str]] = Field(default_factory=dict)
    wishes: dict[str, WishForm]


def load_wishes() -> WishesFile:
    return read_yaml(config_folder() / "wishes.yaml").parse(WishesFile)
