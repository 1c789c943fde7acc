"""Sorting things into the groups of groups.yaml, and matching each group to the places of a home.

The model knows what a thing is much better than it can choose among a home's places. So it is asked
only for the group, and the names of the places are compared with those where the group is kept.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import Field
from scipy.special import softmax

from ros_value_planner.files import Section, VersionedFile
from ros_value_planner.language.interface import sorting_task
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.world.homes.placement_examples import normalize_label
from ros_value_planner.world.knowledge import Knowledge, layered_files

if TYPE_CHECKING:
    from ros_value_planner.language.interface import Encode

GROUPS_FILE = "groups.yaml"
# Each later entry under `kept` must be this much more like a place's name to count as much.
_RANK_PENALTY = 0.06
# A group's logit gets this many times the thing's similarity to the group's name or examples.
_EMBEDDING_WEIGHT_ALONE = 25.0
_EMBEDDING_WEIGHT_WITH_MODEL = 10.0
_THINGS_PER_CALL = 16


class Group(Section):
    """An entry of groups.yaml."""

    such_as: tuple[str, ...] = ()
    kept: tuple[str, ...] = Field(min_length=1)


class GroupsFile(VersionedFile):
    """The format of groups.yaml."""

    groups: dict[str, Group] = Field(default_factory=dict)


def load_groups(knowledge: Knowledge) -> dict[str, Group]:
    """Read the bundled groups, and the user's, which replace those of the same name."""
    files = (file.parse(GroupsFile) for file in layered_files(knowledge.overrides, GROUPS_FILE))
    return {name: group for file in files for name, group in file.groups.items()}


class Sorter:
    """Gives the probability of each group for a thing, and of each place for a group."""

    def __init__(
        self,
        groups: dict[str, Group],
        load_encoder: "Callable[[], Encode] | None",
        prompts: Prompts,
    ) -> None:
        self._groups = groups
        self._load_encoder = load_encoder
        instructions = prompts.fill("groups", groups=", ".join(groups))
        self._task = sorting_task(instructions, {name: g.such_as for name, g in groups.items()})
        self._answers: dict[str, Any] = {}

    async def ask(self, things: Sequence[str], role: str, model: Consultation) -> bool:
        """Have the model sort the things. Return whether it has now sorted them all."""
        while new := [thing for thing in dict.fromkeys(things) if thing not in self._answers]:
            batch = new[:_THINGS_PER_CALL]
            rows = await model.label(role, self._task, batch)
            if rows is None:
                return False
            self._answers.update(zip(batch, rows, strict=True))
        return True

    def groups_of(self, things: Sequence[str], *, by_model: bool) -> Any:
        """Return a row for each thing. This needs the model's answers, or else an encoder."""
        if by_model and not self._load_encoder:
            return softmax([self._answers[thing] for thing in things], axis=1)
        members = ([name, *group.such_as] for name, group in self._groups.items())
        closeness = np.array([self._similarity(things, names).max(axis=1) for names in members])
        if by_model:
            answers = np.array([self._answers[thing] for thing in things])
            return softmax(answers + _EMBEDDING_WEIGHT_WITH_MODEL * closeness.T, axis=1)
        return softmax(_EMBEDDING_WEIGHT_ALONE * closeness.T, axis=1)

    def places_of(self, places: Sequence[str], temperature: float) -> Any:
        """Return a row for each group. A lower temperature gives more to the best match."""
        matches = []
        for group in self._groups.values():
            similarity = self._similarity(places, list(map(normalize_label, group.kept)))
            matches.append((similarity - _RANK_PENALTY * np.arange(len(group.kept))).max(axis=1))
        return softmax(np.array(matches) / temperature, axis=1)

    def _similarity(self, rows: Sequence[str], columns: Sequence[str]) -> Any:
        """Compare names by their embeddings, or without an encoder by the words that they share."""
        if self._load_encoder:
            encode = self._load_encoder()
            return encode(rows) @ encode(columns).T
        return np.array([[_share_of_words(row, column) for column in columns] for row in rows])


def _share_of_words(first: str, second: str) -> float:
    first_words, second_words = set(first.split()), set(second.split())
    return len(first_words & second_words) / max(len(first_words | second_words), 1)
