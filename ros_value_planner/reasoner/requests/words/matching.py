"""From a clause's words and phrases to the chore that they ask for."""

from dataclasses import dataclass, replace

from ros_value_planner.reasoner.requests.words.chores import Chore, Phrasebook
from ros_value_planner.reasoner.requests.words.english import FILLER, ORIGINS, stem
from ros_value_planner.reasoner.requests.words.nouns import Noun
from ros_value_planner.reasoner.requests.words.parts import Parts, Phrase
from ros_value_planner.reasoner.requests.words.referents import Referents
from ros_value_planner.reasoner.requests.words.tasks import HINTED, SPOKEN, UNSPOKEN, Task

_Ranked = tuple[tuple[int, ...], Task]
_ORIGINS, _NEAR = frozenset(map(stem, ORIGINS)), frozenset(map(stem, ("by", "near", "beside")))


@dataclass(frozen=True)
class Matcher:
    book: Phrasebook
    referents: Referents

    def task(self, parts: Parts, least: int) -> Task | None:
        """Of those asked for at `least` this plainly, the one that explains the most words."""
        matches = filter(None, (self._match(chore, parts, least) for chore in self.book.chores))
        return max(matches, key=lambda match: match[0], default=((), None))[1]

    def verbs_for(self, parts: Parts) -> list[str]:
        """A word for each chore that these things are in need of."""
        cues = dict.fromkeys(chore.entry.says[0] for chore in self.book.chores if chore.entry.says)
        tried = ((cue, self.task(Parts(cue.split(), parts.phrases), SPOKEN)) for cue in cues)
        return [cue for cue, t in tried if t and t.noun.things and self.referents.open(t.goals)]

    def _match(self, chore: Chore, parts: Parts, least: int) -> _Ranked | None:
        said = [*parts.head, *parts.tail]
        particles = {"off", "from"}.intersection(phrase.preposition for phrase in parts.phrases)
        stems = particles.union(map(stem, said))
        cues = [(SPOKEN, cue) for cue in chore.says] + [(HINTED, cue) for cue in chore.hints]
        cues += [(UNSPOKEN, frozenset())] * (chore.entry.unspoken and set(said) <= FILLER)
        if not (heard := [(level, cue) for level, cue in cues if cue <= stems and level >= least]):
            return None
        strength, size = max((level, len(cue)) for level, cue in heard)
        known = {word for _, cue in heard for word in cue}
        leftover = [word for word in said if word not in FILLER and stem(word) not in known]
        if not chore.takes_a_thing:
            first, items = [p.noun for p in parts.phrases[:1]], self.referents.nouns.items
            leftover += [n.text for n in first if not n.about and set(n.things) & set(items)]
            goals = [] if leftover else chore.goals({}, self.referents.nouns.state)
            task = Task(chore, Noun("", ()), "", {"": goals}, strength=strength)
            return ((-len(parts.phrases), strength, size, 0, 1), task) if goals else None
        if not (found := self._on_things(chore, parts.phrases)):
            return None
        task, unused = found
        rank = (
            0,
            strength,
            size + bool(task.place),
            -len(unused),
            bool(self.referents.open(task.goals)),
        )
        return rank, replace(task, strength=strength, leftover=leftover + unused)

    def _on_things(self, chore: Chore, phrases: list[Phrase]) -> tuple[Task, list[str]] | None:
        """And the nouns that are neither its thing, nor where that is or is to go."""
        if not phrases or phrases[0].noun.about != chore.entry.about:
            return None
        noun, rest, place, unused = phrases[0].noun, self._attached(phrases[1:]), None, []
        if towards := set(map(stem, chore.entry.to)):
            ends = [p for p in rest if p.preposition in towards and not p.is_relative]
            if not ends:
                return None
            place = ends[-1].noun
            rest.remove(ends[-1])
        if any(phrase.is_destination and not self._is_room(phrase) for phrase in rest):
            return None
        for phrase in rest:
            there = self.referents.nouns.narrowed(noun, phrase.noun)
            near = self.referents.nouns.beside(noun, phrase.noun)
            leads_there = phrase.preposition == "to" and self.referents.nouns.is_door(noun)
            is_there = place and self.referents.nouns.narrowed(phrase.noun, place).things
            if is_there and phrase.preposition in _NEAR | {"with"}:
                continue
            if not there.things and near.things and phrase.preposition in _NEAR:
                noun = near
            elif there.things and (phrase.preposition in _ORIGINS | {"in", "on"} or leads_there):
                noun = there
            elif phrase.preposition not in _ORIGINS | {"for"}:
                return None
            elif not phrase.noun.about:
                unused.append(phrase.noun.text)
        task = self.referents.task(chore, noun, place, phrases[0].count_)
        return (task, unused) if task else None

    def _is_room(self, phrase: Phrase) -> bool:
        return self.referents.nouns.is_room(phrase.noun)

    def _attached(self, phrases: list[Phrase]) -> list[Phrase]:
        """In "on the table in the kitchen", the room says which table."""
        nouns, result = self.referents.nouns, list[Phrase]()
        for phrase in phrases:
            is_room = self._is_room(phrase) and phrase.preposition in ("in", "of")
            if (
                result
                and is_room
                and (there := nouns.narrowed(result[-1].noun, phrase.noun)).things
            ):
                result[-1] = result[-1]._replace(noun=there)
            else:
                result.append(phrase)
        return result
