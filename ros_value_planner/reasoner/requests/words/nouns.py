"""The nouns of one scene, and the things that each can mean."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from ros_value_planner.reasoner.requests.words.chores import Phrasebook
from ros_value_planner.reasoner.requests.words.english import plurals
from ros_value_planner.world.homes.household import in_words
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.requests.settings_file import is_a
from ros_value_planner.world.state import State

ONE, ANY, ALL = "one", "any", "all"
_LONGEST = 5


class Noun(NamedTuple):
    text: str
    # None of them, for a kind of thing that this home lacks.
    things: tuple[str, ...]
    take: str = ONE
    # What is meant is not the thing but, say, the tea in it.
    about: str = ""
    # The things that it means only if none of `things` will do: a coffee table is a table.
    others: tuple[str, ...] = ()
    # What a group is called, whichever of its words was said.
    name: str = ""


class Nouns:
    def __init__(
        self, state: State, book: Phrasebook, words: Vocabulary, kinds: Iterable[str]
    ) -> None:
        self.state, self.words = state, words
        self.rooms = state.universe.members[words.room_type]
        named: dict[str, list[str]] = defaultdict(list, {in_words(kind): [] for kind in kinds})
        for name, entry in state.universe.objects.items():
            for text in {_key(name), _key(entry.kind)} - {words.room_type}:
                named[text].append(name)
        self.items = tuple(state.universe.members[words.item_type])
        self._nouns: dict[str, Noun] = {}
        for text, things in named.items():
            alike = (
                name
                for other, names in named.items()
                if other.endswith(f" {text}")
                for name in names
            )
            self._add(text, things, alike if not text[-1].isdigit() else ())
        for texts in ([_key(text) for text in texts] for texts in book.file.alike):
            things = [name for text in texts for name in named.get(text, ())]
            for text in texts:
                known = self._nouns.get(text, Noun(text, ()))
                self._add(
                    text, named.get(text) or [*known.things, *things], [*known.others, *things]
                )
        for group in book.file.groups:
            members = self.of(group.of)
            for text in map(_key, group.says):
                others = self._nouns[text].things if text in self._nouns else ()
                self._nouns[text] = Noun(
                    text, members, group.take, group.about, others, group.says[0]
                )
        self._places: dict[str, set[str]] = defaultdict(set)
        for name, arguments in state.facts:
            if name in (words.in_room, words.on_top, words.inside, words.doorway):
                self._places[arguments[0]].update(arguments[1:])
        rooms = tuple(self.places_of(next(iter(self.of(book.file.speaker)), "")))
        self.here = Noun("here", rooms) if rooms else None

    def of(self, kinds: Sequence[str]) -> tuple[str, ...]:
        return tuple(name for name in self.state.universe.objects if is_a(name, kinds, self.state))

    def within(self, things: Collection[str]) -> set[str]:
        """These, and all that is on or in them."""
        return {
            thing for thing in self._places if not self.places_of(thing).isdisjoint(things)
        }.union(things)

    def narrowed(self, noun: Noun, place: Noun) -> Noun:
        there = self.within({*place.things, *place.others}) - set(place.things)
        things, others = (tuple(t for t in own if t in there) for own in (noun.things, noun.others))
        return noun._replace(things=things or others, others=others)

    def beside(self, noun: Noun, landmark: Noun) -> Noun:
        """Those in the same room as it."""
        places = {place for thing in landmark.things for place in self.places_of(thing)}
        return self.narrowed(noun, Noun("", tuple(places.intersection(self.rooms))))

    def _add(self, text: str, things: Iterable[str], others: Iterable[str]) -> None:
        own, rest = tuple(dict.fromkeys(things)), tuple(dict.fromkeys(others))
        noun = self._nouns[text] = Noun(text, own or rest, others=rest)
        for plural in (plural for plural in plurals(text) if plural != text):
            if plural not in self._nouns or self._nouns[plural].take == ALL:
                self._nouns[plural] = noun._replace(text=plural, take=ALL)

    def at(self, texts: Sequence[str]) -> tuple[Noun, int] | None:
        """The longest noun that these words start with, and its length."""
        texts = list(takewhile(lambda text: text[:1].isalnum(), texts[:_LONGEST]))
        for length in range(len(texts), 0, -1):
            if noun := self._nouns.get(_key(" ".join(texts[:length]))):
                return noun, length
        return None

    def every_text(self) -> list[str]:
        return list(self._nouns)

    def present(self) -> list[str]:
        """A word for each kind of thing that is here."""
        objects = self.state.universe.objects.values()
        return sorted({_key(o.name if o.kind == self.words.room_type else o.kind) for o in objects})

    def is_room(self, noun: Noun) -> bool:
        return bool(noun.things) and all(thing in self.rooms for thing in noun.things)

    def is_door(self, noun: Noun) -> bool:
        return set(noun.things) <= set(self.state.universe.members[self.words.door_type])

    def places_of(self, thing: str) -> set[str]:
        """What it is on or in, and the room of that."""
        near = self._places.get(thing, set())
        return near.union(*(self._places.get(place, ()) for place in near))

    def described(self, thing: str) -> str:
        places = sorted(self._places.get(thing, ()))
        return f"{thing} ({', '.join(places)})" if places else thing


def _key(text: str) -> str:
    return in_words(text.replace("-", " "))
