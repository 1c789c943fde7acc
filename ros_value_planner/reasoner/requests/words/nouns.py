"""The nouns that are known in one scene, and the things that each noun can mean."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from ros_value_planner.reasoner.requests.words.chores import Group, Phrasebook
from ros_value_planner.reasoner.requests.words.english import plurals
from ros_value_planner.world.homes.placement_examples import normalize_label
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.requests.settings_file import is_a
from ros_value_planner.world.state import State

# The quantifiers. They say how many of a noun's things are meant: "the cup", "a cup", "the cups".
ONE = "one"
ANY = "any"
ALL = "all"

_MAX_WORDS_IN_NOUN = 5


class Noun(NamedTuple):
    """A noun, and the objects of the scene that it can mean."""

    text: str
    # This is empty for a kind of thing that the home does not have.
    things: tuple[str, ...]
    quantifier: str = ONE
    # If this is set, the noun means what the things contain or provide, such as the tea in a cup.
    about: str = ""
    # These are meant only if none of `things` fits. For example, a coffee table is also a table.
    fallback_things: tuple[str, ...] = ()
    # For a group, this is its first name in chores.yaml, whichever of its names was used.
    group_name: str = ""


class NounIndex:
    """Looks up nouns by their words, and knows where the things are."""

    def __init__(
        self, state: State, phrasebook: Phrasebook, vocabulary: Vocabulary, kinds: Iterable[str]
    ) -> None:
        self.state = state
        self.vocabulary = vocabulary
        self.rooms = state.universe.members[vocabulary.room_type]
        self.items = tuple(state.universe.members[vocabulary.item_type])

        self._nouns: dict[str, Noun] = {}
        things_by_text = self._things_by_text(kinds)
        self._add_names_and_kinds(things_by_text)
        self._add_synonyms(phrasebook.file.alike, things_by_text)
        self._add_groups(phrasebook.file.groups)

        self._places: dict[str, set[str]] = defaultdict(set)
        locating = (vocabulary.in_room, vocabulary.on_top, vocabulary.inside, vocabulary.doorway)
        for name, arguments in state.facts:
            if name in locating:
                self._places[arguments[0]].update(arguments[1:])

        speakers = self.things_of_kinds(phrasebook.file.speaker)
        speaker_places = tuple(self.places_of(speakers[0])) if speakers else ()
        # The word "here" means the place where the speaker is.
        self.here = Noun("here", speaker_places) if speaker_places else None

    def longest_match(self, texts: Sequence[str]) -> tuple[Noun, int] | None:
        """Return the longest noun that these words start with, and its number of words."""
        texts = list(takewhile(lambda text: text[:1].isalnum(), texts[:_MAX_WORDS_IN_NOUN]))
        for length in range(len(texts), 0, -1):
            if noun := self._nouns.get(_key(" ".join(texts[:length]))):
                return noun, length
        return None

    def all_texts(self) -> list[str]:
        return list(self._nouns)

    def kinds_present(self) -> list[str]:
        """Return a noun for each room, and for each other kind of thing in the scene."""
        texts = set()
        for entry in self.state.universe.objects.values():
            is_room = entry.kind == self.vocabulary.room_type
            texts.add(_key(entry.name if is_room else entry.kind))
        return sorted(texts)

    def things_of_kinds(self, kinds: Sequence[str]) -> tuple[str, ...]:
        return tuple(name for name in self.state.universe.objects if is_a(name, kinds, self.state))

    def is_room(self, noun: Noun) -> bool:
        return bool(noun.things) and all(thing in self.rooms for thing in noun.things)

    def is_door(self, noun: Noun) -> bool:
        return set(noun.things) <= set(self.state.universe.members[self.vocabulary.door_type])

    def places_of(self, thing: str) -> set[str]:
        """Return what the thing is on or in, and the room where that is."""
        direct = self._places.get(thing, set())
        return direct.union(*(self._places.get(place, ()) for place in direct))

    def with_contents(self, things: Collection[str]) -> set[str]:
        """Return these things, and everything that is on or in them."""
        contents = {thing for thing in self._places if not self.places_of(thing).isdisjoint(things)}
        return contents.union(things)

    def narrow_to_place(self, noun: Noun, place: Noun) -> Noun:
        """Return the noun with only those of its things that are on or in `place`."""
        there = self.with_contents({*place.things, *place.fallback_things}) - set(place.things)
        things = tuple(thing for thing in noun.things if thing in there)
        fallbacks = tuple(thing for thing in noun.fallback_things if thing in there)
        return noun._replace(things=things or fallbacks, fallback_things=fallbacks)

    def narrow_to_room_of(self, noun: Noun, landmark: Noun) -> Noun:
        """Return the noun with only those of its things that are in the landmark's room."""
        places = {place for thing in landmark.things for place in self.places_of(thing)}
        return self.narrow_to_place(noun, Noun("", tuple(places.intersection(self.rooms))))

    def describe(self, thing: str) -> str:
        """Return the thing's name and its place, as in "lamp_1 (hall)"."""
        places = sorted(self._places.get(thing, ()))
        return f"{thing} ({', '.join(places)})" if places else thing

    def _things_by_text(self, kinds: Iterable[str]) -> dict[str, list[str]]:
        """Map every kind, and every object's name, to the objects that it means."""
        things: dict[str, list[str]] = {normalize_label(kind): [] for kind in kinds}
        for name, entry in self.state.universe.objects.items():
            for text in {_key(name), _key(entry.kind)} - {self.vocabulary.room_type}:
                things.setdefault(text, []).append(name)
        return things

    def _add_names_and_kinds(self, things_by_text: dict[str, list[str]]) -> None:
        for text, things in things_by_text.items():
            fallbacks = []
            if not text[-1].isdigit():
                for longer_text, others in things_by_text.items():
                    if longer_text.endswith(f" {text}"):
                        fallbacks += others
            self._add(text, things, fallbacks)

    def _add_synonyms(
        self, synonym_lists: Iterable[Iterable[str]], things_by_text: dict[str, list[str]]
    ) -> None:
        for synonyms in synonym_lists:
            texts = [_key(text) for text in synonyms]
            shared = [thing for text in texts for thing in things_by_text.get(text, ())]
            for text in texts:
                known = self._nouns.get(text, Noun(text, ()))
                things = things_by_text.get(text) or [*known.things, *shared]
                self._add(text, things, [*known.fallback_things, *shared])

    def _add_groups(self, groups: Iterable[Group]) -> None:
        for group in groups:
            members = self.things_of_kinds(group.of)
            for text in map(_key, group.says):
                self._nouns[text] = Noun(
                    text,
                    members,
                    quantifier=group.take,
                    about=group.about,
                    fallback_things=self._nouns[text].things if text in self._nouns else (),
                    group_name=group.says[0],
                )

    def _add(self, text: str, things: Iterable[str], fallbacks: Iterable[str]) -> None:
        """Add a noun and its plurals. A plural never replaces a singular noun."""
        things = tuple(dict.fromkeys(things))
        fallbacks = tuple(dict.fromkeys(fallbacks))
        noun = Noun(text, things or fallbacks, fallback_things=fallbacks)
        self._nouns[text] = noun
        for plural in plurals(text):
            is_free = plural not in self._nouns or self._nouns[plural].quantifier == ALL
            if plural != text and is_free:
                self._nouns[plural] = noun._replace(text=plural, quantifier=ALL)


def _key(text: str) -> str:
    return normalize_label(text.replace("-", " "))
