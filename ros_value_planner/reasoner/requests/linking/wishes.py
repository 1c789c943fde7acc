"""Working out what one clause wants with one of its things: for whom, where, and by which act."""

import re
from dataclasses import dataclass, replace

from ros_value_planner.reasoner.requests.linking.draft import UnclearError
from ros_value_planner.reasoner.requests.linking.nouns import ALL, ONE, Noun
from ros_value_planner.reasoner.requests.linking.phrases import Phrases
from ros_value_planner.reasoner.requests.linking.tasks import ChoreMatcher, Wish
from ros_value_planner.reasoner.requests.reading.meaning import (
    DESTINATIONS,
    SWITCHING,
    Act,
    Clause,
    Role,
)

_PUTTING = Act.PUT, Act.PUT_AWAY, Act.THROW_AWAY, Act.TAKE, Act.TIDY, Act.LOAD
_PREPOSITIONS = {Role.INTO: "in", Role.ONTO: "on", Role.TO: "to", Role.WITH: "with"}
_FOR_ME = re.compile(r"\b(?:me|us|here)\b")
_BESIDE = re.compile(r"\b(?:next to|beside|by|near|with) $")
_EVERYWHERE = re.compile(r"\b(?:all|both|every\w*|each|any|house|home|tod[oa]s|tou(?:te)?s|alle)\b")


@dataclass(frozen=True)
class WishReader:
    """Reads the wishes of one clause. Its methods may raise UnclearError."""

    matcher: ChoreMatcher
    clause: Clause
    phrases: Phrases
    speaker: str
    # These rooms were named just before the clause.
    named_rooms: set[str]

    def read(self, noun: Noun | None) -> tuple[Clause, Wish]:
        """Return the clause with the act that its destination calls for, and the wish."""
        clause = self.clause
        person, place = self._person_and_place(noun)
        preposition = _PREPOSITIONS[self.phrases.destination_role or Role.TO]
        is_for_me = clause.act in (Act.PUT, Act.COOK) and _FOR_ME.search(clause.loose_text)
        if place and clause.act in _PUTTING:
            clause = replace(clause, act=Act.PUT)
            preposition = preposition.replace("with", "in")
        elif not place and (person != self.speaker or is_for_me):
            clause = replace(clause, act=Act.BRING, verb="")
        likely_rooms = self.named_rooms, self._own_room
        return clause, Wish(noun and self._nearby(noun), place, preposition, person, likely_rooms)

    @property
    def _own_room(self) -> set[str]:
        return self.matcher.nouns.rooms_of([self.speaker])

    def _person_and_place(self, noun: Noun | None) -> tuple[str, Noun | None]:
        nouns = self.matcher.nouns
        place = self.phrases.destination
        loose_text = self.clause.loose_text
        if place is None:
            # "Cook the fish for Anna" also asks to serve it.
            named = re.findall(r"\bfor (\w+)\b(?!')", loose_text)
            people = [name for name in named if name in nouns.people]
            return (people[0] if people and self.clause.act is Act.COOK else self.speaker), None
        if place.things and set(place.things) <= set(nouns.people):
            chosen = place.narrowed(self.matcher.choices).things or place.things
            if len(chosen) > 1:
                raise UnclearError(f"Who is {place.text}?", chosen)
            return chosen[0], None
        if nouns.are_items(place) and self.phrases.destination_role is Role.TO:
            # What is put beside a thing goes where that thing is.
            holders = {holder for thing in place.things for holder in nouns.places_of(thing)}
            return self.speaker, Noun(place.text, tuple(sorted(holders - set(nouns.rooms))))
        is_served = (noun and noun.about) or _FOR_ME.search(loose_text)
        if self.clause.act is Act.BRING and is_served and set(place.things) == self._own_room:
            return self.speaker, None
        return self.speaker, place

    def _nearby(self, noun: Noun) -> Noun:
        """Narrow a plain plural to one room, if it means that, as "turn on the lights" does."""
        clause = self.clause
        nouns = self.matcher.nouns
        # "The light in the kitchen" is all of its lights, if none is called simply that.
        kinds = {nouns.state.universe.objects[thing].kind for thing in noun.things}
        head = noun.text.rpartition(" ")[2]
        is_unnamed = head in self.matcher.phrasebook.file.nearby and not any(
            head in k for k in kinds
        )
        if clause.act in SWITCHING and "everywhere" in clause.loose_text:
            return nouns.plural_of(noun)
        if noun.quantifier == ONE and is_unnamed and len(nouns.rooms_of(noun.things)) == 1:
            return noun._replace(quantifier=ALL)
        is_plain = noun.quantifier == ALL and " " not in noun.text
        says_where = clause.has(Role.AT, Role.EXCEPT) or _EVERYWHERE.search(clause.text)
        if clause.act not in SWITCHING or not is_plain or says_where:
            return noun
        # Nobody knows where the speaker will be when an order fires, or which things will need it.
        if self.matcher.is_standing:
            return noun.narrowed(nouns.with_contents(self.named_rooms or nouns.rooms))
        nearby = nouns.things_of_kinds(self.matcher.phrasebook.file.nearby)
        if clause.act in (Act.TURN_OFF, Act.CLOSE) and not set(noun.things) <= set(nearby):
            return noun
        here = noun.narrowed(nouns.with_contents(self.named_rooms or self._own_room))
        return here if self.matcher.needed_task(clause, Wish(here)) else noun


def with_landmark_as_destination(clause: Clause) -> Clause:
    """In "put the pen next to the laptop", the laptop says where the pen is to go."""
    if clause.act is not Act.PUT or clause.find(DESTINATIONS):
        return clause
    spans = list(clause.spans)
    for index in range(len(spans) - 1, 0, -1):
        if spans[index].role is Role.AT and _BESIDE.search(spans[index - 1].text):
            spans[index] = spans[index]._replace(role=Role.TO)
            break
    return replace(clause, spans=tuple(spans))
