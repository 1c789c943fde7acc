"""Reads HuRIC's files: a command, its frames, its map, and the entity that each word means."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ros_value_planner.errors import InputError, Place

# The data grounds these words in no entity of the map. They refer to an earlier phrase.
_PRONOUNS = ("it", "they")


class Entity(NamedTuple):
    """An entity of a map. One that a word means but the map lacks has no `type`."""

    atom: str
    type: str = ""
    is_support: bool = False
    is_container: bool = False

    @property
    def kind(self) -> str:
        return self.atom.rpartition("_")[0].lower()


class Phrase(NamedTuple):
    """A noun phrase. `landmarks` are the entities that follow its head and say where that is."""

    words: tuple[str, ...]
    head: Entity | None
    landmarks: tuple[Entity, ...]
    is_pronoun: bool


class Frame(NamedTuple):
    """`roles` has a phrase for each part of a role, as in "the milk and the cereals"."""

    name: str
    verb: str
    roles: dict[str, list[Phrase]]

    def phrases(self, *roles: str) -> list[Phrase]:
        return [phrase for role in roles for phrase in self.roles.get(role, ())]


class Command(NamedTuple):
    """One file of the data."""

    id: str
    sentence: str
    frames: list[Frame]
    entities: list[Entity]
    # The entities that the command's words mean.
    named: list[Entity]


def read_commands(data: Path) -> list[Command]:
    folder = data / "huric" / "en"
    paths = sorted(folder.glob("*.hrc"))
    if not paths:
        raise InputError(Place(str(folder)), "there is no .hrc file here")
    return [_read_command(path) for path in paths]


def _read_command(path: Path) -> Command:
    root = ElementTree.parse(path).getroot()
    words = {token.attrib["id"]: token.attrib["surface"] for token in root.findall(".//tokens/*")}
    entities = {}
    by_word: dict[str | None, Entity] = {}
    for element in root.iter("entity"):
        values = {a.attrib["name"]: [v.text for v in a] for a in element.iter("attribute")}
        entity = Entity(
            atom=element.attrib["atom"],
            type=element.attrib["type"].lower(),
            is_support=values["support_ability"] == ["true"],
            is_container=values["contain_ability"] == ["true"],
        )
        entities[entity.atom] = entity
        by_word |= dict.fromkeys(values["lexical_references"], entity)
    meanings = {}
    for grounding in root.iter("lexicalGrounding"):
        atom = grounding.attrib["atom"]
        meanings[grounding.attrib["tokenId"]] = entities.get(atom, Entity(atom))
    named = [entity for entity in meanings.values() if entity.kind not in (*_PRONOUNS, "we")]

    def phrase_of(tokens: list[str], head_token: str) -> Phrase:
        if head_token in tokens and head_token not in meanings and words[head_token] in by_word:
            meanings[head_token] = by_word[words[head_token]]
        grounded = [token for token in tokens if token in meanings]
        if head_token not in tokens and grounded:
            head_token = grounded[0]
        head = meanings.get(head_token)
        after = (meanings[t] for t in grounded if head and int(t) > int(head_token))
        return Phrase(
            words=tuple(words[token] for token in tokens),
            head=head if head and head.kind not in (*_PRONOUNS, "we") else None,
            landmarks=tuple(dict.fromkeys(entity for entity in after if entity != head)),
            is_pronoun=bool(head and head.kind in _PRONOUNS),
        )

    frames = []
    for frame in sorted(root.iter("frame"), key=_position_of):
        roles = {
            role.attrib["type"]: [
                phrase_of(tokens, role.get("semanticHead", ""))
                for tokens in _conjuncts([token.attrib["id"] for token in role], words)
            ]
            for role in frame.iter("frameElement")
        }
        verb = " ".join(words[token.attrib["id"]] for token in frame.findall("lexicalUnit/*"))
        frames.append(Frame(frame.attrib["name"], verb, roles))
    sentence = root.findtext(".//sentence", "")
    everything = list(dict.fromkeys([*entities.values(), *named]))
    return Command(path.stem, sentence, frames, everything, named)


def _position_of(frame: ElementTree.Element) -> int:
    return min(int(token.attrib["id"]) for token in frame.findall("lexicalUnit/*"))


def _conjuncts(tokens: list[str], words: dict[str, str]) -> Iterator[list[str]]:
    part: list[str] = []
    for token in tokens:
        if words[token] == "and":
            yield part
            part = []
        else:
            part.append(token)
    yield part
