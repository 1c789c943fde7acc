"""Finding the things that one noun phrase means: by their names first, and then by meaning."""

import difflib
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from ros_value_planner.reasoner.requests.linking.draft import UnclearError
from ros_value_planner.reasoner.requests.linking.nouns import (
    ALL,
    ANY,
    MAX_WORDS_IN_NOUN,
    Noun,
    NounIndex,
    name_words,
)
from ros_value_planner.reasoner.requests.reading.english import (
    ANY_ONE,
    DETERMINERS,
    EVERY,
    is_typo_for,
    stem,
    words,
)
from ros_value_planner.reasoner.requests.reading.meaning import DESTINATIONS, OBJECTS, Role
from ros_value_planner.reasoner.requests.reading.quantities import NUMBER_WORDS
from ros_value_planner.world.facts import Fact

_FOREIGN_ANY = words("un una unos unas une ein eine einen einem")
_ARTICLES = (
    DETERMINERS
    | _FOREIGN_ANY
    | words("of me el la los las mi mis le les l mon ma mes der die das den dem mein meine meinen")
)
# After one of these words, a phrase describes a thing and does not name it.
_DESCRIBES = words("something anything thing thingy what whatever where which that you we i to for")
_RELATES = words("where with that which by near next beside in on under")
_FILLERS = words("and is single")
_RELATIVES = words(
    "dad daddy father mum mom mummy mommy mother grandma grandpa grandad gran granny husband wife"
)
_COUNTS = {**NUMBER_WORDS, "couple": 2, **{str(count): count for count in range(1, 20)}}
_MIN_TYPO_SIMILARITY = 0.82
_MIN_TYPO_LENGTH = 5
# A name that has less than this probability is not even offered.
_POSSIBLE = 0.2
_DOUBTFUL = 0.4
_SURE = 0.8


class NameChooser(Protocol):
    """The part of the trained reader that knows what words mean."""

    def name_probabilities(self, phrase: str, names: Sequence[str]) -> list[float]:
        """Return the probability that the phrase means each name. The rest is for none of them."""

    def is_room(self, phrase: str) -> bool:
        """Return whether the phrase is a room or another part of a house, in any home."""


@dataclass(frozen=True)
class References:
    """Resolves noun phrases in one scene. Without a `chooser`, only names and synonyms count."""

    nouns: NounIndex
    adjectives: Mapping[str, str]
    load_chooser: Callable[[], NameChooser | None]
    speaker: str

    @property
    def chooser(self) -> NameChooser | None:
        return self.load_chooser()

    def resolve(self, text: str, role: Role) -> Noun:
        """Return what the phrase means. Raise UnclearError if the home has no such thing."""
        spoken = words_of(text)
        content = content_words(text)
        noun = self._room_of_person(spoken) or self.nouns.find(spoken) or self.nouns.find(content)
        number = 0
        if noun is None and len(content) > 1 and content[0] in _COUNTS:
            number = _COUNTS[content[0]]
            content = content_words(" ".join(content[1:]))
            noun = self.nouns.find(content)
        if noun and _is_plural(noun, spoken, role):
            noun = self.nouns.plural_of(noun)
        # As a place, "the laundry" is a room and "the rubbish" is the bin.
        if (
            noun
            and noun.group_name
            and role in DESTINATIONS | {Role.AT}
            and not self.nouns.is_room(noun)
        ):
            rooms = [room for room in self.nouns.rooms if _stems_of(noun.text) <= _stems_of(room)]
            places = [thing for thing in noun.fallback_things if thing not in self.nouns.items]
            noun = Noun(noun.text, tuple(places or rooms)) if places or rooms else noun
        if noun is None or not (noun.things or noun.fallback_things):
            noun = self._described(text, content, role, is_named=noun is not None)
        if "my" in spoken and self.speaker:
            own = self._with_name_part(noun._replace(fallback_things=()), self.speaker)
            noun = own or noun
        quantifier = _quantifier(noun, spoken, role)
        return noun._replace(text=" ".join(content), quantifier=quantifier, number=number)

    def resolve_among(self, text: str, allowed: Collection[str]) -> Noun | None:
        """Return what the phrase means by its meaning, if only these things can be meant."""
        noun = self._by_meaning(text, allowed)
        return noun._replace(text=text).narrowed(allowed) if noun else None

    def restrict(self, noun: Noun, modifiers: Sequence[str]) -> Noun:
        """Narrow a noun by the words that stand with it, as "dirty" or "kitchen" do."""
        rest = [word for word in modifiers if word not in _ARTICLES | _RELATES | _FILLERS]
        rooms: list[str] = []
        while rest:
            length = self.nouns.noun_length(rest) or 1
            phrase, rest = rest[:length], rest[length:]
            word = " ".join(phrase)
            other = self.nouns.find(phrase)
            if other and self.nouns.is_room(other) and not self.nouns.is_room(noun):
                rooms += other.things
                named = self._with_name_part(noun, word, only_own=True)
                # "The hall light" is `hall_light`, but `hall_lamp` is only one of its lights.
                is_its_name = named and any(noun.text in name_words(t) for t in named.things)
                is_elsewhere = named and self.nouns.rooms_of(named.things) != set(other.things)
                noun = named if named and (is_its_name or is_elsewhere) else noun
            elif other and other.things and noun.text == "room":
                noun = noun.narrowed(self.nouns.rooms_of(other.things))
            elif named := self._with_name_part(noun, word):
                noun = named
            elif word in self.adjectives:
                facts = self.nouns.state.facts
                things = (*noun.things, *noun.fallback_things)
                fitting = [t for t in things if Fact(self.adjectives[word], (t,)) in facts]
                noun = noun.narrowed(fitting) if fitting else _unchecked(noun, word)
            elif other and other.things and not other.about and self.nouns.is_door(noun):
                # The door of a fridge is the fridge.
                noun = other
            elif other and (near := self.nouns.narrow_to_place(noun, other)).things:
                # A coffee cup need not be near the coffee.
                is_a_sort = self.nouns.are_items(other) and self.nouns.are_items(noun)
                noun = _unchecked(noun, word) if is_a_sort else near
            elif self._names_a_room(word, noun):
                rooms += (self._by_meaning(word, self.nouns.rooms) or self._missing(word)).things
            else:
                noun = _unchecked(noun, word)
        return self._in_rooms(noun, rooms) if rooms else noun

    def _room_of_person(self, spoken: list[str]) -> Noun | None:
        """Resolve "my room" or "Anna's bedroom", by a room's name, or by who is in it."""
        if len(spoken) != 2 or spoken[1] not in ("room", "bedroom"):
            return None
        owner = self.speaker if spoken[0] == "my" else spoken[0]
        rooms = [room for room in self.nouns.rooms if owner and _stems_of(owner) < _stems_of(room)]
        if not rooms and owner in self.nouns.people and (beds := self.nouns.find(["bed"])):
            rooms = list(self.nouns.rooms_of([owner]) & self.nouns.rooms_of(beds.things))
        return Noun(" ".join(spoken), tuple(rooms)) if len(rooms) == 1 else None

    def _relative(self, content: list[str]) -> Noun | None:
        """Resolve a word such as "Dad" to the residents other than the speaker."""
        others = tuple(person for person in self.nouns.people if person != self.speaker)
        is_relative = len(content) == 1 and content[0] in _RELATIVES
        return Noun(content[0], others, confidence=_SURE) if is_relative and others else None

    def _candidates(self, role: Role) -> set[str]:
        """Return the things that a description can mean in this role."""
        things = set(self.nouns.state.universe.objects)
        if role in DESTINATIONS:
            things -= set(self.nouns.items)
        return things if role is Role.TO else things - set(self.nouns.people)

    def _described(self, text: str, content: list[str], role: Role, *, is_named: bool) -> Noun:
        """Resolve a phrase that is not simply the name of something in the home."""
        if len(content) > 1 and not is_named and (noun := self._mistyped(" ".join(content))):
            return noun
        head = None if is_named else self._head(content)
        if head is None:
            noun = None if is_named else self._by_spelling(content)
            noun = noun or self._by_meaning(text, self._candidates(role))
            # Words for one thing are unlikely to mean a whole group, such as "the appliances".
            if noun and noun.group_name and noun.quantifier == ALL and role is Role.THING:
                noun = noun._replace(confidence=noun.confidence if noun.about else _DOUBTFUL)
            return noun or self._relative(content) or self._missing(text)
        noun, modifiers = head
        if _is_plural(noun, words_of(text), role):
            noun = self.nouns.plural_of(noun)
        noun = self.restrict(noun, modifiers)
        if not (noun.unchecked and self.chooser):
            return noun
        # An unknown word may make it another thing, as in "guest bedroom" or "dish soap".
        phrase = " ".join(
            word for word in content if word in noun.unchecked or word not in modifiers
        )
        meant = self._by_meaning(phrase, self._candidates(role))
        if meant and not set(noun.things).isdisjoint((*meant.things, *meant.fallback_things)):
            return noun
        if meant and meant.confidence >= _SURE:
            return self.restrict(meant, [word for word in modifiers if word not in noun.unchecked])
        return noun._replace(confidence=_DOUBTFUL)

    def _head(self, content: list[str]) -> tuple[Noun, list[str]] | None:
        """Return the known noun that the phrase is about, and the phrase's other words."""
        # In "the shelf where the radio is", the first noun is meant.
        end = next((index for index, word in enumerate(content) if word in _RELATES), 0)
        if content[:end] == ["room"]:
            return Noun("room", tuple(self.nouns.rooms)), content[end:]
        if end and (head := self._head(content[:end])):
            return head[0], head[1] + content[end:]
        if not _DESCRIBES.isdisjoint(content):
            return None
        # In "a slice of cake" the last noun is meant, and in "the box of tissues" maybe the first.
        ends = [len(content), *(index for index, word in enumerate(content) if word == "of")]
        # In "the floor of the hall", the last noun only says which.
        last = self.nouns.find(content[-1:]) or self.nouns.find(content[-2:])
        if last and last.things and not (last.about or self.nouns.are_items(last)):
            ends.reverse()
        for end in ends:
            for start in range(max(0, end - MAX_WORDS_IN_NOUN), end):
                noun = self.nouns.find(content[start:end])
                if noun and noun.things:
                    portion = content[:start].index("of") if "of" in content[:start] else 0
                    return noun, content[portion:start] + content[end:]
        return None

    def _by_spelling(self, content: list[str]) -> Noun | None:
        """Find the things whose names have all these words, or a name that was mistyped."""
        text = " ".join(content)
        if (joined := self.nouns.find(["".join(content)])) and joined.things:
            return joined
        stems = set(map(stem, content)) - {stem("one")}
        objects = self.nouns.state.universe.objects
        named = [name for name in objects if stems and stems <= _stems_of(name)]
        # "The coffee" is not a part of the name of the coffee table, but another thing.
        if named and not (self.chooser and self._is_another_thing(text, named)):
            return Noun(text, tuple(named))
        return self._mistyped(text)

    def _mistyped(self, text: str) -> Noun | None:
        """Return the known noun for which the text is a typo. A number is never corrected."""
        if len(text) < _MIN_TYPO_LENGTH or text[-1].isdigit():
            return None
        known = self.nouns.all_texts()
        close = difflib.get_close_matches(text, known, n=1, cutoff=_MIN_TYPO_SIMILARITY)
        if close and is_typo_for(text, close[0]):
            noun = self.nouns.find(close)
            # The French "salon" is a room, and no typo for "salmon".
            meant = self._by_meaning(text, self.nouns.rooms) if self._is_room_word(text) else None
            return meant or (noun if noun and noun.things else None)
        return None

    def _is_room_word(self, text: str) -> bool:
        return bool(self.chooser and self.chooser.is_room(text))

    def _is_another_thing(self, text: str, named: list[str]) -> bool:
        assert self.chooser is not None
        names = sorted({re.sub(r" \d+$", "", name_words(name)) for name in named})
        is_room = set(named) <= set(self.nouns.rooms)
        is_unlike = sum(self.chooser.name_probabilities(text, names)) < _POSSIBLE
        return is_unlike or (self.chooser.is_room(text) and not is_room)

    def _by_meaning(self, text: str, allowed: Collection[str]) -> Noun | None:
        """Have the trained reader choose among the names of the allowed things."""
        if self.chooser is None:
            return None
        candidates = {name: noun for name in self.nouns.names if (noun := self.nouns.find([name]))}
        candidates = {name: n for name, n in candidates.items() if n.narrowed(allowed).things}
        probabilities = self.chooser.name_probabilities(text, list(candidates))
        ranked = sorted(zip(probabilities, candidates, strict=True), reverse=True)
        possible = [(p, candidates[name]) for p, name in ranked if p >= _POSSIBLE]
        if not possible or not possible[0][1].things:
            return None
        # Names that are about as likely are all kept, so that the task or a question can choose.
        best = possible[0][1]
        alike = [(p, n) for p, n in possible if n.about == best.about and 2 * p > possible[0][0]]
        things = tuple(dict.fromkeys(thing for _, noun in alike for thing in noun.things))
        others = tuple(thing for _, noun in possible for thing in noun.things)
        noun = best._replace(
            things=things,
            fallback_things=(*best.fallback_things, *others),
            confidence=sum(p for p, _ in possible),
            unchecked=(text,) if len(things) > len(best.things) else (),
        )
        return self._in_room_of_compound(noun, text)

    def _in_room_of_compound(self, noun: Noun, text: str) -> Noun:
        """Narrow the noun if its room is a part of the same word, as in "Küchenlicht"."""
        assert self.chooser is not None
        rooms = sorted(self.nouns.rooms_of(noun.things))
        if len(rooms) < 2 or self.nouns.are_items(noun) or self.nouns.is_room(noun) or noun.about:
            return noun
        names = [f"{name_words(room)} {noun.text}" for room in rooms]
        probabilities = self.chooser.name_probabilities(text, [*names, noun.text])
        best, room = max(zip(probabilities, rooms, strict=False))
        return noun.narrowed(self.nouns.with_contents([room])) if best >= _SURE else noun

    def _names_a_room(self, word: str, noun: Noun) -> bool:
        """Return whether the word says in which room some furniture is, as "cellar" does."""
        if self.nouns.are_items(noun) or self.nouns.is_room(noun):
            return False
        return self.chooser.is_room(word) if self.chooser else self.nouns.find([word]) is not None

    def _in_rooms(self, noun: Noun, rooms: list[str]) -> Noun:
        there = noun.narrowed(self.nouns.with_contents(rooms))
        # The kitchen scissors may be anywhere, but the kitchen light is in the kitchen.
        if there.things or not self.nouns.are_items(noun):
            if not there.things:
                raise UnclearError(f"I know of no {noun.text} in {' or '.join(rooms)}.")
            return there
        return _unchecked(noun, " ".join(rooms))

    def _with_name_part(self, noun: Noun, word: str, *, only_own: bool = False) -> Noun | None:
        """Narrow the noun to the things that have this word in their name or their place's."""
        stems = _stems_of(word)
        things = (*noun.things, *noun.fallback_things)
        named = [thing for thing in things if stems <= _stems_of(thing)]
        if not (named or only_own):
            places = {thing: self.nouns.places_of(thing) for thing in things}
            named = [t for t in things if any(stems <= _stems_of(place) for place in places[t])]
        return noun.narrowed(named) if named else None

    def _missing(self, text: str) -> Noun:
        raise UnclearError(f"I know of nothing here that is called '{text}'. What do you mean?")


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"'s\b", "", text))


def content_words(text: str) -> list[str]:
    """Return the words of a phrase, without the articles that it starts with."""
    spoken = words_of(text) or [text]
    while len(spoken) > 1 and spoken[0] in _ARTICLES:
        spoken.pop(0)
    return spoken


def _stems_of(name: str) -> set[str]:
    return set(map(stem, name_words(name).split()))


def _unchecked(noun: Noun, word: str) -> Noun:
    return noun._replace(unchecked=(*noun.unchecked, *word.split()))


def _is_plural(noun: Noun, spoken: list[str], role: Role) -> bool:
    is_every = not EVERY.isdisjoint(spoken) or (role is Role.ANY and "any" in spoken)
    return not noun.group_name and (noun.quantifier == ALL or is_every)


def _quantifier(noun: Noun, spoken: list[str], role: Role) -> str:
    if noun.group_name and (noun.quantifier == ANY or role is not Role.ANY or "some" in spoken):
        return noun.quantifier
    is_indefinite = bool(spoken) and spoken[0] in ANY_ONE | _FOREIGN_ANY
    if role is Role.ANY or (is_indefinite and role not in OBJECTS):
        return ALL if "any" in spoken and noun.quantifier == ALL else ANY
    return ALL if role is Role.THINGS else noun.quantifier
