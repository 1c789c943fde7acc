"""A clause's noun phrases, each narrowed to the things that it can mean."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ros_value_planner.reasoner.requests.words.clauses import Clause
from ros_value_planner.reasoner.requests.words.english import (
    ANY_ONE,
    DETERMINERS,
    EVERY,
    FILLER,
    PLAIN_ADJECTIVES,
    PREPOSITIONS,
    PRONOUNS,
    stem,
    words,
)
from ros_value_planner.reasoner.requests.words.nouns import ALL, ANY, ONE, Noun, Nouns
from ros_value_planner.reasoner.requests.words.numbers import VALUES
from ros_value_planner.reasoner.requests.words.parts import Parts, Phrase
from ros_value_planner.reasoner.requests.words.tokens import Token
from ros_value_planner.world.facts import Fact

_CONTAINERS = words("sets set pair pairs lot lots load loads pile rest piece bit slice bar of")
_RELATIVE = words("that which is are was were lying sitting left standing growing still out over")
_PARTICLES = words("away back off on in up out to")
_WHATEVER = words("what whatever everything anything things stuff thing")
_LONGEST_LEAD = 5


@dataclass
class Context:
    """What "it", "them", "there" and "here" stand for."""

    nouns: Nouns
    adjectives: Mapping[str, str]
    verbs: frozenset[str]
    latest: list[Noun] = field(default_factory=list)
    # What it was before, the nearest first.
    earlier: list[Noun] = field(default_factory=list)
    # Where that was, or was to go.
    place: Noun | None = None
    room: Noun | None = None

    def parts(self, clause: Clause, it: Noun | None = None) -> Parts:
        """`it` is what a pronoun stands for, if not the latest thing."""
        parts, pending = Parts(), list[str]()
        tokens = self._with_pronouns(clause.tokens, it)
        for index, token in enumerate(tokens):
            if not isinstance(token.value, Noun):
                pending.append(token.text)
                continue
            lead = self._lead(pending)
            del pending[len(pending) - len(lead) :]
            phrase = self._phrase(token.value, lead)
            if index and tokens[index - 1].value and not self._is_pronoun(tokens[index - 1]):
                parts.phrases[-1] = self._compound(parts.phrases[-1], phrase)
            elif (
                parts.phrases
                and pending[:1] in (["or"], ["nor"], ["and"])
                and set(pending[1:]) <= PREPOSITIONS
            ):
                last = parts.phrases[-1]
                take = ALL if pending[0] == "and" else ANY
                both = last.noun._replace(
                    things=last.noun.things + phrase.noun.things, take=take, others=()
                )
                parts.phrases[-1] = last._replace(noun=both)
            else:
                self._append(parts, phrase, pending)
            pending = []
        (parts.tail if parts.phrases else parts.head).extend(pending)
        return parts

    def note(self, phrases: Iterable[Phrase], *, is_joined: bool = False) -> None:
        nouns = [phrase.noun for phrase in phrases]
        if things := [noun for noun in nouns if not self.nouns.is_room(noun)] or nouns:
            placed = (self.nouns.narrowed(things[0], place) for place in nouns)
            latest = next((noun for noun in placed if noun.things), things[0])
            self.earlier = [*self.latest[-1:], *self.earlier[:1]]
            self.latest = [*(self.latest if is_joined else ()), latest]

    def _append(self, parts: Parts, phrase: Phrase, pending: list[str]) -> None:
        if self.nouns.is_room(phrase.noun):
            self.room = phrase.noun
        if not parts.phrases:
            parts.head += pending
            parts.phrases.append(phrase)
            return
        preposition = pending[-1] if pending and pending[-1] in PREPOSITIONS else ""
        between = pending[:-1] if preposition else pending
        is_relative = (
            bool(between)
            and set(between) <= _RELATIVE
            and between not in (["out"], ["over"], ["left"])
        )
        is_relative &= between not in (["is"], ["are"]) or parts.phrases[-1].noun.text in _WHATEVER
        parts.tail += [] if is_relative else between
        phrase = phrase._replace(is_destination=between == ["back"] and preposition in ("in", "on"))
        parts.phrases.append(
            phrase._replace(preposition=stem(preposition), is_relative=is_relative)
        )

    def _lead(self, pending: list[str]) -> list[str]:
        """The words just before a noun that belong to it."""
        best, is_determined = 0, False
        for length, word in enumerate(reversed(pending[-_LONGEST_LEAD:]), 1):
            is_number = word in VALUES or word.isdigit()
            is_adjective = (
                word in self.adjectives or word in PLAIN_ADJECTIVES
            ) and not is_determined
            is_verb = length == len(pending) and word in self.verbs
            is_inner = word in _CONTAINERS and pending[-length - 1 : -length] != ["out"]
            if word in DETERMINERS and not (is_determined and word in PRONOUNS - EVERY):
                best, is_determined = length, True
            elif (is_number or is_adjective) and best == length - 1 and not is_verb:
                best = length
            elif not (is_inner or is_number) and (is_determined or word in FILLER):
                break
        return pending[len(pending) - best :]

    def _phrase(self, noun: Noun, lead: list[str]) -> Phrase:
        state, count = self.nouns.state, 0
        for word in lead:
            if fact := self.adjectives.get(word):
                fitting = tuple(t for t in noun.things if Fact(fact, (t,)) in state.facts)
                noun = noun._replace(things=fitting or noun.things)
            count = int(word) if word.isdigit() else VALUES.get(word, count)
        if noun.take == ALL and not {"one", "either", "whichever"}.isdisjoint(lead):
            return Phrase(noun._replace(take=ANY))
        if noun.take == ONE and not (EVERY | ANY_ONE).isdisjoint(lead):
            noun = noun._replace(take=ALL if ANY_ONE.isdisjoint(lead) else ANY)
        return Phrase(noun, count_=count, adjectives=tuple(w for w in lead if w not in FILLER))

    def _compound(self, first: Phrase, second: Phrase) -> Phrase:
        """As in "the kitchen table", and "the cake tin"."""
        noun = second.noun
        if self.nouns.is_room(first.noun):
            is_many = len(first.noun.things) > 1 and noun.take == ONE
            noun = self.nouns.narrowed(noun, first.noun)._replace(
                take=first.noun.take if is_many else noun.take
            )
        noun = noun._replace(text=f"{first.noun.text} {noun.text}")
        is_any = first.noun.take != ONE and noun.take == ONE and not first.noun.text.endswith("s")
        return first._replace(noun=noun._replace(take=first.noun.take) if is_any else noun)

    def _is_pronoun(self, token: Token) -> bool:
        return token.text in ("it", "them", "both", "that", "those", "there", "here")

    def _with_pronouns(self, tokens: list[Token], it: Noun | None) -> list[Token]:
        result: list[Token] = []
        for index, token in enumerate(tokens):
            texts = [token.text for token in tokens[index + 1 : index + 4]]
            noun = token.value or self._meant_by(token.text, result, texts, it)
            if noun and token.text in ("there", "here") and result[-1].text not in PREPOSITIONS:
                result.append(token._replace(text="in"))
            result.append(token._replace(value=noun))
        return result

    def _meant_by(
        self, word: str, before: list[Token], after: list[str], it: Noun | None
    ) -> Noun | None:
        last = before[-1].text if before else ""
        earlier = [token.value for token in before if isinstance(token.value, Noun)]
        is_alone = bool(before) and not earlier and (not after or after[0] in _PARTICLES)
        is_alone |= not before and after[:1] in (["need"], ["want"])
        if word in ("it", "them", "they") or (word in ("both", "that", "those") and is_alone):
            return it or self.antecedent(word)
        if word in ("one", "some") and is_alone and (last in self.verbs or last == "me"):
            return self.antecedent("it")
        if word == "there" and earlier and set(earlier[0].things) <= set(self.nouns.items):
            return self.place or self.room
        if word in ("me", "us") and earlier and last in ("beside", "near", "by"):
            return self.nouns.here
        if word in ("there", "here") and earlier:
            return self.room if word == "there" else self.nouns.here
        if (
            word in _WHATEVER
            and not earlier
            and {"in", "on", "from", "out"}.intersection(after[:2])
        ):
            return Noun(word, self.nouns.items, ONE if word == "thing" else ALL)
        if word in ("one", "ones") and before and (before[-1].value or last == "the"):
            kinds = [noun for noun in (*self.latest, *earlier) if not self.nouns.is_room(noun)]
            if found := kinds and self.nouns.at(kinds[-1].text.split()[-1:]):
                return found[0]._replace(take=ONE if word == "one" else ALL)
        return None

    def antecedent(self, pronoun: str) -> Noun | None:
        if len(self.latest) == 1 or (self.latest and pronoun in ("it", "that")):
            return self.latest[-1]
        things = tuple(thing for noun in self.latest for thing in noun.things)
        return (
            Noun(" and ".join(noun.text for noun in self.latest), things, ALL)
            if self.latest
            else None
        )
