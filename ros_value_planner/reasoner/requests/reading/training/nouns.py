"""The phrases for things, and the exercises in which the network chooses a name for a phrase."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple

from ros_value_planner.files import Section, VersionedFile, read_yaml

_PHRASES = 56
_OTHER_NAMES = 16
# In this share of the exercises the right name is missing, as it is in a home without that thing.
_ABSENT = 0.25
_DETERMINERS = "the ", "the ", "the ", "a ", "my ", "that ", "some ", "", ""
_SIDES = 4


class NounEntry(Section):
    """What people call one kind of thing."""

    sort: Literal["item", "furniture", "room", "person", "group"]
    en: tuple[str, ...] = ()
    es: tuple[str, ...] = ()
    fr: tuple[str, ...] = ()
    de: tuple[str, ...] = ()
    purpose: tuple[str, ...] = ()
    # People use these names loosely for the same thing, so they count as neither right nor wrong.
    near: tuple[str, ...] = ()


class NounsFile(VersionedFile):
    """The contents of nouns.yaml."""

    # These words describe a thing without changing what it is.
    qualities: tuple[str, ...]
    nouns: dict[str, NounEntry]


class Exercise(NamedTuple):
    """A phrase, its right names, and the names that it is not offered."""

    phrase: str
    right: frozenset[str]
    withheld: frozenset[str] = frozenset()
    is_room: bool = False


class Round(NamedTuple):
    """Exercises that choose among the same names."""

    exercises: list[Exercise]
    names: list[str]


class Lexicon:
    """Makes rounds of exercises. One phrase in `held_out_every` is kept for calibration."""

    def __init__(self, path: Path, held_out_every: int, random: Random) -> None:
        file = read_yaml(path).parse(NounsFile)
        self._nouns = file.nouns
        self._qualities = file.qualities
        self._meanings: dict[str, set[str]] = defaultdict(set)
        self._by_sort: dict[str, list[str]] = defaultdict(list)
        pairs = []
        for name, entry in file.nouns.items():
            self._by_sort[entry.sort].append(name)
            self._meanings[name].add(name)
            for phrase in (*entry.en, *entry.es, *entry.fr, *entry.de, *entry.purpose):
                self._meanings[phrase.lower()].add(name)
                pairs.append((phrase, name))
        random.shuffle(pairs)
        count = len(pairs) // held_out_every
        self.held_out = pairs[:count]
        self.pairs = pairs[count:] + [(name, name) for name in file.nouns]

    def english_phrase(self, sorts: Iterable[str], random: Random) -> str:
        """Return a definite phrase for a thing of one of these sorts."""
        name = random.choice(self._by_sort[random.choice(list(sorts))])
        entry = self._nouns[name]
        if random.random() < 0.1:
            return f"{name.replace(' ', '_')}_{random.randint(1, 9)}"
        return f"the {self._described(random.choice([name, *entry.en]).lower(), random)}"

    def noun_round(self, pairs: Sequence[tuple[str, str]], random: Random) -> Round:
        """Return exercises in which a phrase means one kind of thing, or none of those offered."""
        chosen = random.sample(pairs, min(_PHRASES, len(pairs)))
        kinds = [name for _, name in chosen] + random.sample(list(self._nouns), _OTHER_NAMES)
        # A home may call a thing by any of its names.
        called = {kind: self._called(kind, random) for kind in kinds}
        exercises = []
        for phrase, name in chosen:
            entry = self._nouns[name]
            right = self._meanings[phrase.lower()]
            near = {kind for kind in called if kind in entry.near or name in self._nouns[kind].near}
            near |= {kind for kind in called if not right.isdisjoint(self._meanings[called[kind]])}
            withheld = near | right if random.random() < _ABSENT else near - right
            exercises.append(
                Exercise(
                    self._as_said(phrase, name, random),
                    frozenset(called[kind] for kind in right - withheld if kind in called),
                    frozenset(called[kind] for kind in withheld if kind in called),
                    entry.sort == "room",
                )
            )
        exercises += [Exercise(word, frozenset()) for word in random.sample(self._qualities, 2)]
        return Round(exercises, list(dict.fromkeys(called.values())))

    def room_round(self, random: Random) -> Round:
        """Return exercises in which a phrase may also say the thing's room, as "Flurlicht" does."""
        rooms = random.sample(self._by_sort["room"], _SIDES)
        kinds = random.sample(self._by_sort["furniture"], 2 * _SIDES)
        exercises = []
        for kind in kinds:
            entry = self._nouns[kind]
            plain = random.choice([*entry.en, *entry.es, *entry.fr, *entry.de, kind]).lower()
            exercises.append(Exercise(plain, frozenset([kind])))
            for room in rooms:
                phrase = self._with_room(kind, room, random)
                exercises.append(Exercise(phrase, frozenset([f"{room} {kind}"])))
        return Round(exercises, [*kinds, *(f"{room} {kind}" for room in rooms for kind in kinds)])

    def _called(self, kind: str, random: Random) -> str:
        synonyms = self._nouns[kind].en
        return random.choice(synonyms).lower() if synonyms and random.random() < 0.2 else kind

    def _as_said(self, phrase: str, name: str, random: Random) -> str:
        entry = self._nouns[name]
        if phrase == name or phrase in entry.en:
            plural = "s" if random.random() < 0.15 and not phrase.endswith("s") else ""
            return random.choice(_DETERMINERS) + self._described(phrase.lower(), random) + plural
        if phrase in entry.de and entry.sort == "furniture" and random.random() < 0.3:
            return self._german_compound(name, random.choice(self._by_sort["room"]), random)
        if phrase not in entry.purpose and random.random() < 0.25:
            return phrase.lower().split(maxsplit=1)[-1]
        return phrase.lower()

    def _described(self, noun: str, random: Random) -> str:
        return f"{random.choice(self._qualities)} {noun}" if random.random() < 0.3 else noun

    def _with_room(self, kind: str, room: str, random: Random) -> str:
        if random.random() < 0.7:
            return self._german_compound(kind, room, random)
        nouns = (random.choice([name, *self._nouns[name].en]) for name in (room, kind))
        return f"the {' '.join(nouns)}".lower()

    def _german_compound(self, kind: str, room: str, random: Random) -> str:
        *article, noun = random.choice(self._nouns[kind].de or (kind,)).lower().split()
        first = random.choice(self._nouns[room].de or (room,)).lower().split()[-1]
        return " ".join([*article, first + ("n" if first.endswith("e") else "") + noun])


def people_round(pairs: Sequence[tuple[str, str]], random: Random) -> Round:
    """Return exercises from people's phrases, which choose among all the names in `pairs`."""
    chosen = random.sample(pairs, _PHRASES)
    exercises = [Exercise(phrase, frozenset([name])) for phrase, name in chosen]
    return Round(exercises, sorted({name for _, name in pairs}))
