"""Finding the noun phrases of a clause, and the things that each phrase or pronoun can mean."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ros_value_planner.reasoner.requests.dangers import Mention
from ros_value_planner.reasoner.requests.words.clause_types import BEFORE_BARE_NOUN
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
from ros_value_planner.reasoner.requests.words.nouns import ALL, ANY, ONE, Noun, NounIndex
from ros_value_planner.reasoner.requests.words.quantities import NUMBER_WORDS
from ros_value_planner.reasoner.requests.words.tokens import Token
from ros_value_planner.world.facts import Fact

# These words may stand between a determiner and its noun, as in "a pair of socks".
_CONTAINERS = words("sets set pair pairs lot lots load loads pile rest piece bit slice bar of")
_RELATIVE = words("that which is are was were lying sitting left standing growing still out over")
_PARTICLES = words("away back off on in up out to")
_WHATEVER = words("what whatever everything anything things stuff thing")
_MAX_MODIFIERS = 5
_DIRECTIONS = words("down against round")
# These filler words matter in the search for dangers.
_FILLER_THAT_MATTERS = words("off out me let near by beside next up away")


class NounPhrase(NamedTuple):
    """A noun, with what the words before it say about it."""

    noun: Noun
    preposition: str = ""
    # It says where the previous phrase is now, as in "the book that is on the bed".
    is_relative: bool = False
    # It can only say where the previous phrase is to go, as in "back on the bed".
    is_destination: bool = False
    # This is the number of things, as in "two cups". It is 0 if none was given.
    number: int = 0
    adjectives: tuple[str, ...] = ()


@dataclass
class ParsedClause:
    """A clause as its noun phrases and its other words.

    `head` has the words before the first phrase, and `tail` has the rest.
    """

    head: list[str] = field(default_factory=list)
    phrases: list[NounPhrase] = field(default_factory=list)
    tail: list[str] = field(default_factory=list)

    @property
    def words(self) -> list[str]:
        """The words that are in no noun phrase."""
        return [*self.head, *self.tail]

    @property
    def starts_with_noun(self) -> bool:
        return bool(self.phrases) and set(self.head) <= BEFORE_BARE_NOUN

    def mentions(self) -> list[Mention]:
        """Return the words that matter in the search for dangers, each with its preposition."""
        mentions = list(_word_mentions(self.head))
        for index, phrase in enumerate(self.phrases):
            if phrase.is_relative:
                preposition = ""
            elif index == 0:
                preposition = stem(self.head[-1]) if self.head else ""
            else:
                preposition = phrase.preposition
            things = () if phrase.noun.about else phrase.noun.things
            mentions += map(Mention, phrase.adjectives)
            mentions.append(Mention(phrase.noun.text, things, preposition))
        return [*mentions, *_word_mentions(self.tail)]


def _word_mentions(texts: list[str]) -> Iterator[Mention]:
    preposition = ""
    for word in texts:
        if word in PREPOSITIONS or word in _DIRECTIONS:
            preposition = stem(word)
        if word not in FILLER or word in _FILLER_THAT_MATTERS:
            yield Mention(word, preposition=preposition)


@dataclass
class PhraseParser:
    """Parses clauses in order, and remembers what "it", "them" and "there" refer to."""

    nouns: NounIndex
    # This maps an adjective to the predicate that it stands for.
    adjectives: Mapping[str, str]
    verbs: frozenset[str]
    # These nouns were mentioned last. There are several after "the cup and the plate".
    latest: list[Noun] = field(default_factory=list)
    # These nouns were mentioned before that. The most recent comes first.
    earlier: list[Noun] = field(default_factory=list)
    # This is where the thing of the last task was, or where it was to go.
    place: Noun | None = None
    # This room was mentioned last.
    room: Noun | None = None

    def parse(self, clause: Clause, it: Noun | None = None) -> ParsedClause:
        """Parse a clause. If `it` is given, a pronoun means that instead of the latest noun."""
        parsed = ParsedClause()
        pending: list[str] = []
        tokens = self._resolve_pronouns(clause.tokens, it)
        for index, token in enumerate(tokens):
            if not isinstance(token.value, Noun):
                pending.append(token.text)
                continue
            modifiers = self._modifiers(pending)
            between = pending[: len(pending) - len(modifiers)]
            pending = []
            phrase = self._phrase(token.value, modifiers)
            if index and tokens[index - 1].value and not _is_pronoun(tokens[index - 1]):
                parsed.phrases[-1] = self._compound(parsed.phrases[-1], phrase)
            elif parsed.phrases and _is_conjunction(between):
                parsed.phrases[-1] = _conjoined(parsed.phrases[-1], between[0], phrase)
            else:
                self._append(parsed, phrase, between)
        if parsed.phrases:
            parsed.tail += pending
        else:
            parsed.head += pending
        return parsed

    def remember(self, phrases: Iterable[NounPhrase], *, is_joined: bool = False) -> None:
        """Record the thing that these phrases are about, so that a later pronoun can mean it.

        With `is_joined`, it is added to the latest nouns, and does not replace them.
        """
        nouns = [phrase.noun for phrase in phrases]
        if not nouns:
            return
        subject = next((noun for noun in nouns if not self.nouns.is_room(noun)), nouns[0])
        for place in nouns:
            narrowed = self.nouns.narrow_to_place(subject, place)
            if narrowed.things:
                subject = narrowed
                break
        self.earlier = [*self.latest[-1:], *self.earlier[:1]]
        self.latest = [*self.latest, subject] if is_joined else [subject]

    def antecedent(self, pronoun: str) -> Noun | None:
        """Return the noun that the pronoun refers to, or None if no noun has been mentioned."""
        if not self.latest:
            return None
        if len(self.latest) == 1 or pronoun in ("it", "that"):
            return self.latest[-1]
        things = tuple(thing for noun in self.latest for thing in noun.things)
        return Noun(" and ".join(noun.text for noun in self.latest), things, ALL)

    def _append(self, parsed: ParsedClause, phrase: NounPhrase, between: list[str]) -> None:
        """Add a phrase. `between` has the words between it and the previous phrase."""
        if self.nouns.is_room(phrase.noun):
            self.room = phrase.noun
        if not parsed.phrases:
            parsed.head += between
            parsed.phrases.append(phrase)
            return
        preposition = ""
        if between and between[-1] in PREPOSITIONS:
            *between, preposition = between
        is_relative = _starts_relative_clause(between, parsed.phrases[-1].noun)
        if not is_relative:
            parsed.tail += between
        phrase = phrase._replace(
            preposition=stem(preposition),
            is_relative=is_relative,
            is_destination=between == ["back"] and preposition in ("in", "on"),
        )
        parsed.phrases.append(phrase)

    def _modifiers(self, pending: list[str]) -> list[str]:
        """Return the last words of `pending`, as far back as they belong to the next noun."""
        count = 0
        has_determiner = False
        for length, word in enumerate(reversed(pending[-_MAX_MODIFIERS:]), 1):
            is_number = word in NUMBER_WORDS or word.isdigit()
            is_known_adjective = word in self.adjectives or word in PLAIN_ADJECTIVES
            is_adjective = is_known_adjective and not has_determiner
            is_verb = length == len(pending) and word in self.verbs
            is_container = word in _CONTAINERS and pending[-length - 1 : -length] != ["out"]
            if word in DETERMINERS and not (has_determiner and word in PRONOUNS - EVERY):
                count = length
                has_determiner = True
            elif (is_number or is_adjective) and count == length - 1 and not is_verb:
                count = length
            elif not (is_container or is_number) and (has_determiner or word in FILLER):
                break
        return pending[len(pending) - count :]

    def _phrase(self, noun: Noun, modifiers: list[str]) -> NounPhrase:
        """Apply the adjectives, the number and the determiners in `modifiers` to the noun."""
        facts = self.nouns.state.facts
        number = 0
        for word in modifiers:
            if predicate := self.adjectives.get(word):
                matching = tuple(t for t in noun.things if Fact(predicate, (t,)) in facts)
                noun = noun._replace(things=matching or noun.things)
            number = int(word) if word.isdigit() else NUMBER_WORDS.get(word, number)
        if noun.quantifier == ALL and {"one", "either", "whichever"}.intersection(modifiers):
            return NounPhrase(noun._replace(quantifier=ANY))
        if noun.quantifier == ONE and ANY_ONE.intersection(modifiers):
            noun = noun._replace(quantifier=ANY)
        elif noun.quantifier == ONE and EVERY.intersection(modifiers):
            noun = noun._replace(quantifier=ALL)
        adjectives = tuple(word for word in modifiers if word not in FILLER)
        return NounPhrase(noun, number=number, adjectives=adjectives)

    def _compound(self, first: NounPhrase, second: NounPhrase) -> NounPhrase:
        """Join two nouns into one, as in "the kitchen table" and "the cake tin"."""
        modifier = first.noun
        noun = second.noun
        is_several_rooms = False
        if self.nouns.is_room(modifier):
            noun = self.nouns.narrow_to_place(noun, modifier)
            is_several_rooms = len(modifier.things) > 1
        # The determiner stood before the first noun, so that noun has the quantifier.
        if noun.quantifier == ONE and (is_several_rooms or not modifier.text.endswith("s")):
            noun = noun._replace(quantifier=modifier.quantifier)
        return first._replace(noun=noun._replace(text=f"{modifier.text} {noun.text}"))

    def _resolve_pronouns(self, tokens: list[Token], it: Noun | None) -> list[Token]:
        """Return the tokens, with each pronoun's noun as its value."""
        result: list[Token] = []
        for index, token in enumerate(tokens):
            after = [following.text for following in tokens[index + 1 : index + 4]]
            noun = token.value or self._referent(token.text, result, after, it)
            if noun and token.text in ("there", "here") and result[-1].text not in PREPOSITIONS:
                result.append(token._replace(text="in"))
            result.append(token._replace(value=noun))
        return result

    def _referent(
        self, word: str, before: list[Token], after: list[str], it: Noun | None
    ) -> Noun | None:
        """Return the noun that `word` refers to, or None if it is not a pronoun here."""
        last = before[-1].text if before else ""
        earlier = [token.value for token in before if isinstance(token.value, Noun)]
        if before:
            is_alone = not earlier and (not after or after[0] in _PARTICLES)
        else:
            is_alone = after[:1] in (["need"], ["want"])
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
        has_place = {"in", "on", "from", "out"}.intersection(after[:2])
        if word in _WHATEVER and not earlier and has_place:
            return Noun(word, self.nouns.items, ONE if word == "thing" else ALL)
        if word in ("one", "ones") and before and (before[-1].value or last == "the"):
            kinds = [noun for noun in (*self.latest, *earlier) if not self.nouns.is_room(noun)]
            if kinds and (found := self.nouns.longest_match(kinds[-1].text.split()[-1:])):
                noun, _ = found
                return noun._replace(quantifier=ONE if word == "one" else ALL)
        return None


def _is_pronoun(token: Token) -> bool:
    return token.text in ("it", "them", "both", "that", "those", "there", "here")


def _is_conjunction(between: list[str]) -> bool:
    """Return whether these words only join two nouns, as "or" and "or in" do."""
    return bool(between) and between[0] in ("or", "nor", "and") and set(between[1:]) <= PREPOSITIONS


def _conjoined(first: NounPhrase, conjunction: str, second: NounPhrase) -> NounPhrase:
    """Return one phrase that means the things of both."""
    noun = first.noun._replace(
        things=first.noun.things + second.noun.things,
        quantifier=ALL if conjunction == "and" else ANY,
        fallback_things=(),
    )
    return first._replace(noun=noun)


def _starts_relative_clause(between: list[str], previous: Noun) -> bool:
    """Return whether these words say where the previous noun is now, as "that is" does."""
    if between in (["is"], ["are"]):
        return previous.text in _WHATEVER
    if between in ([], ["out"], ["over"], ["left"]):
        return False
    return set(between) <= _RELATIVE
