"""The nouns that are known in one scene, and the things that each noun can mean."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from ros_value_planner.reasoner.requests.linking.chores import Group, Phrasebook
from ros_value_planner.reasoner.requests.reading.english import plurals
from ros_value_planner.world.homes.placement_examples import normalize_label
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.requests.settings_file import is_a
from ros_value_planner.world.state import State

# The quantifiers. They say how many of a noun's things are meant: "the cup", "a cup", "the cups".
ONE = "one"
ANY = "any"
ALL = "all"

# This is the name of the group that words such as "everything" mean, until a place narrows it.
EVERYTHING = "everything"
MAX_WORDS_IN_NOUN = 5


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
    # This says how many are meant, as in "two apples". It is 0 if the words do not say.
    number: int = 0
    # The robot cannot check these words, such as a colour.
    unchecked: tuple[str, ...] = ()
    # The probability that the words mean these things.
    confidence: float = 1.0

    def narrowed(self, allowed: Collection[str]) -> "Noun":
        """Return the noun with only those of its things that are allowed."""
        things = tuple(thing for thing in self.things if thing in allowed)
        fallbacks = tuple(thing for thing in self.fallback_things if thing in allowed)
        return self._replace(things=things or fallbacks, fallback_things=fallbacks)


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
        self._also_in_plural: dict[str, list[str]] = {}
        things_by_text = self._things_by_text(kinds)
        self._add_names_and_kinds(things_by_text)
        self._add_synonyms(phrasebook.file.alike, things_by_text)
        self._add_groups(phrasebook.file.groups)

        self._places: dict[str, set[str]] = defaultdict(set)
        locating = (vocabulary.in_room, vocabulary.on_top, vocabulary.inside, vocabulary.doorway)
        for name, arguments in state.facts:
            if name in locating:
                self._places[arguments[0]].update(arguments[1:])

        self.people = self.things_of_kinds(phrasebook.file.speaker)
        # These are the names of the scene's rooms, kinds and groups, as a person would write them.
        present = [text for text, things in things_by_text.items() if things]
        groups = [name_words(group.says[0]) for group in phrasebook.file.groups]
        self.names = sorted({text for text in (*present, *groups) if not text[-1].isdigit()})

    def find(self, words: Sequence[str]) -> Noun | None:
        """Return the noun that is exactly these words."""
        return self._nouns.get(name_words(" ".join(words)))

    def noun_length(self, words: Sequence[str]) -> int:
        """Return the number of words in the longest noun that these words start with."""
        words = list(takewhile(lambda word: word[:1].isalnum(), words[:MAX_WORDS_IN_NOUN]))
        return max((n for n in range(1, len(words) + 1) if self.find(words[:n])), default=0)

    def all_texts(self) -> list[str]:
        return list(self._nouns)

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

    def rooms_of(self, things: Iterable[str]) -> set[str]:
        """Return the rooms that these things are, or are in."""
        places = {place for thing in things for place in (thing, *self.places_of(thing))}
        return places.intersection(self.rooms)

    def are_items(self, noun: Noun) -> bool:
        return bool(noun.things) and set(noun.things) <= set(self.items)

    def narrow_to_place(self, noun: Noun, place: Noun) -> Noun:
        """Return the noun with only those of its things that are at the place, or else near it."""
        holders = {holder for thing in place.things for holder in self._places.get(thing, ())}
        # The table with the vase is the one that the vase is on.
        if not self.is_room(noun) and (holding := noun.narrowed(holders)).things:
            return holding
        for places in (place.things, place.fallback_things, self.rooms_of(place.things)):
            # A spill is what its thing has on it, so "the spill on the table" means the table.
            there = self.with_contents(places) - set(() if noun.about else places)
            if (narrowed := noun.narrowed(there)).things:
                return narrowed
            if self.is_room(place):
                break
        return noun.narrowed(())

    def describe(self, thing: str) -> str:
        """Return the thing's name and its place, as in "lamp_1 (hall)"."""
        places = sorted(self._places.get(thing, ()))
        return f"{thing} ({', '.join(places)})" if places else thing

    def _things_by_text(self, kinds: Iterable[str]) -> dict[str, list[str]]:
        """Map every kind, and every object's name, to the objects that it means."""
        things: dict[str, list[str]] = {normalize_label(kind): [] for kind in kinds}
        for name, entry in self.state.universe.objects.items():
            for text in {name_words(name), name_words(entry.kind)} - {self.vocabulary.room_type}:
                things.setdefault(text, []).append(name)
        return things

    def _add_names_and_kinds(self, things_by_text: dict[str, list[str]]) -> None:
        for text, things in things_by_text.items():
            if text[-1].isdigit():
                self._nouns[text] = Noun(text, tuple(things))
                continue
            # A lamp is a light by its traits, and a desk lamp is a lamp by its name.
            by_trait = self.things_of_kinds([text]) if text in self.state.domain.predicates else ()
            by_name = _with_longer_name(text, things_by_text)
            self._add(text, things, [*by_name, *by_trait])
            # A watering can is not one of "the cans", so only furniture counts by its name.
            self._also_in_plural[text] = [*by_trait, *(t for t in by_name if t not in self.items)]

    def plural_of(self, noun: Noun) -> Noun:
        """Return the noun for all things of its kind, such as "the lights" with the lamps."""
        others = self._also_in_plural.get(noun.text, ())
        return noun._replace(things=tuple(dict.fromkeys((*noun.things, *others))), quantifier=ALL)

    def _add_synonyms(
        self, synonym_lists: Iterable[Iterable[str]], things_by_text: dict[str, list[str]]
    ) -> None:
        for synonyms in synonym_lists:
            texts = [name_words(text) for text in synonyms]
            shared = [thing for text in texts for thing in things_by_text.get(text, ())]
            for text in texts:
                known = self._nouns.get(text, Noun(text, ()))
                # "Rack" is a word for the shoe rack, but it fits a towel rack as well.
                by_name = _with_longer_name(text, things_by_text)
                things = things_by_text.get(text) or [*known.things, *shared, *by_name]
                self._add(text, things, [*known.fallback_things, *shared])

    def _add_groups(self, groups: Iterable[Group]) -> None:
        for group in groups:
            members = self.things_of_kinds(group.of)
            for text in map(name_words, group.says):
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
                self._nouns[plural] = noun._replace(quantifier=ALL)


def _with_longer_name(text: str, things_by_text: dict[str, list[str]]) -> list[str]:
    """Return the things whose names end in these words."""
    longer = (things for name, things in things_by_text.items() if name.endswith(f" {text}"))
    return [thing for things in longer for thing in things]


def name_words(text: str) -> str:
    """Return a name as plain words, so that `Coffee_table` and "coffee-table" are the same."""
    return normalize_label(text.replace("-", " "))
