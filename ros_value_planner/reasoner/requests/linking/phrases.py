"""Resolving all noun phrases of a clause, with their places and states, and what "it" means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ros_value_planner.reasoner.requests.linking.draft import SenselessError, UnclearError
from ros_value_planner.reasoner.requests.linking.nouns import ALL, EVERYTHING, ONE, Noun
from ros_value_planner.reasoner.requests.linking.references import (
    References,
    content_words,
    words_of,
)
from ros_value_planner.reasoner.requests.linking.states import States
from ros_value_planner.reasoner.requests.reading.english import PRONOUNS, words
from ros_value_planner.reasoner.requests.reading.meaning import (
    DESTINATIONS,
    NOUNS,
    OBJECTS,
    STATES,
    Clause,
    Role,
    Span,
)

_IT = PRONOUNS | words("em one him lo la le los las les l ça eso es ihn sie das")
_HERE = words("here aquí acá ici hier")
_THERE = words("there allí ahí là dort da")
_SPEAKER = words("me us myself moi mir mí")
_EVERYTHING = words("everything anything all things stuff lot what todo tout alles")
_THE_REST = words("rest else others remaining")
_ONE = words("one ones other")


@dataclass
class Phrases:
    """The nouns of one clause, by their role."""

    objects: list[Noun] = field(default_factory=list)
    destination: Noun | None = None
    destination_role: Role | None = None
    # These places belong to no noun, as in "it is cold in the study".
    places: list[Noun] = field(default_factory=list)
    excepted: list[Noun] = field(default_factory=list)


@dataclass
class PhraseReader:
    """Reads clauses in their order, and remembers what was named last."""

    references: References
    states: States
    # These are what "it" and "there" mean.
    things: list[Noun] = field(default_factory=list)
    place: Noun | None = None
    # These rooms were named last, and these things have been named at all.
    rooms: set[str] = field(default_factory=set)
    named: set[str] = field(default_factory=set)
    destinations: set[str] = field(default_factory=set)
    # This is who "him" or "her" means.
    person: str = ""

    def read(self, clause: Clause, *, states_restrict: bool = True) -> Phrases:
        """Resolve the nouns. Raise UnclearError if one of them means nothing in the home.

        With `states_restrict`, a state narrows its noun, as in "the lights that are on".
        """
        phrases = Phrases()
        groups = _with_qualifiers(clause.find(NOUNS - {Role.WITHOUT} | STATES))
        opening = groups.pop(0)[1] if groups and groups[0][0] is None else []
        shared = groups[-1][1] if len(groups) > 1 and _are_objects(groups) else []
        for span, qualifiers in groups:
            assert span is not None
            assert span.role is not None
            if span.role in DESTINATIONS and words_of(span.text)[-1:] == ["me"]:
                continue
            if span.role in OBJECTS and _SPEAKER.issuperset(words_of(span.text)):
                continue
            for noun in self._nouns_of(span, phrases):
                own = [*qualifiers, *(opening if span.role in OBJECTS else ())]
                known = noun if own else self._as_named_before(noun)
                qualified = self._qualified(known, own, states_restrict)
                if not qualifiers:
                    qualified = self._shares_place(qualified, shared)
                self._add(phrases, span.role, qualified)
        if not phrases.objects:
            phrases.places = [self.place_of(span) for span in opening if span.role is Role.AT]
        self._remember(phrases)
        return phrases

    def note_remark(self, clause: Clause) -> None:
        """Remember what a remark names, if the home has it."""
        people = [word for word in words_of(clause.text) if word in self.references.nouns.people]
        self.person = people[0] if people else self.person
        for word in words_of(clause.loose_text):
            if (
                (room := self.references.nouns.find([word]))
                and word != "room"
                and not room.group_name
            ):
                self._note_place(room, is_place=False)
        things = []
        for span in clause.find(NOUNS):
            assert span.role is not None
            try:
                nouns = self._nouns_of(span, Phrases())
            except UnclearError:
                # A later "it" may mean this unknown thing, and so must not mean an earlier one.
                self.things = self.things if span.role not in OBJECTS else []
                continue
            for noun in nouns:
                if span.role in OBJECTS and set(noun.things).isdisjoint(
                    self.references.nouns.people
                ):
                    things.append(noun)
                elif span.role is Role.AT and things:
                    there = self.references.nouns.narrow_to_place(things[-1], noun)
                    things[-1] = there if there.things else things[-1]
                self._note_place(noun, is_place=span.role not in OBJECTS)
        self.things = things or self.things

    def here(self) -> Noun:
        """Return the speaker's room. Raise UnclearError if it is not known."""
        nouns = self.references.nouns
        rooms = nouns.rooms_of(nouns.rooms if len(nouns.rooms) == 1 else [self.references.speaker])
        if not rooms:
            raise UnclearError("Who is speaking?", nouns.people)
        return Noun("here", tuple(rooms))

    def place_of(self, span: Span) -> Noun:
        if self.person:
            span = span._replace(text=re.sub(r"^(?:him|her|his)\b", self.person, span.text))
        spoken = words_of(span.text)
        if _HERE.intersection(spoken) or spoken == ["this", "room"] or spoken == ["the", "room"]:
            return self.here()
        if _THERE.intersection(spoken) or spoken == ["that", "room"]:
            return self.place or self._unknown(span)
        if _SPEAKER.issuperset(spoken):
            return self.here()
        if _IT.issuperset(spoken):
            earlier = [noun for noun in self.things if not self.references.nouns.are_items(noun)]
            return earlier[-1] if earlier else self.place or self._unknown(span)
        return self.references.resolve(span.text, span.role or Role.AT)

    def _nouns_of(self, span: Span, before: Phrases) -> list[Noun]:
        """Resolve a span. A pronoun may mean several nouns."""
        assert span.role is not None
        if len(parts := self._listed_parts(span)) > 1:
            return [noun for part in parts for noun in self._nouns_of(part, before)]
        span = parts[0]
        assert span.role is not None
        spoken = set(words_of(span.text)) - {"of", "the"}
        if spoken & {"those", "these"} and spoken - _IT in ({"two"}, {"three"}):
            spoken = {"them"}
        content = content_words(span.text)
        if span.role not in OBJECTS | {Role.EXCEPT} and content[-1:] != ["one"]:
            return [self.place_of(span)]
        if spoken & (_HERE | _THERE):
            return [self.place_of(span)]
        if spoken <= _IT | {"all"} and spoken != {"all"} and "the" not in span.text.split():
            # In "put the plates in the dishwasher and run it", "it" cannot be the plates.
            are_several = any(len(n.things) > 1 and n.text.endswith("s") for n in self.things)
            if spoken == {"it"} and are_several and self.place:
                return [self.place]
            return self.things or [self.place or self._unknown(span)]
        if spoken != {"my"} and spoken <= _EVERYTHING | _THE_REST | {"my", "any", "whole"}:
            return [self._everything(span, is_rest=bool(spoken & _THE_REST))]
        # "The album, the one with the old pictures" names only one thing.
        is_apposition = content[0] in ("one", "ones") and len(content) > 1
        if is_apposition and span.role in OBJECTS and before.objects:
            return []
        if content[-1] in _ONE and (noun := self._another(span, before)):
            return [noun]
        if content[0] in _THE_REST and len(content) > 1:
            noun = self.references.resolve(" ".join(content[1:]), Role.THINGS)
            return [noun.narrowed(set(noun.things) - self.named)]
        if "other" in content:
            noun = self.references.resolve(re.sub(r"\bother ", "", span.text), span.role)
            others = noun.narrowed(set(noun.things) - self.named)
            return [others if others.things else noun]
        return [self.references.resolve(span.text, span.role)]

    def _listed_parts(self, span: Span) -> list[Span]:
        """Split "the plate and bowl", but not "the pots and pans" or "the hall and den lights"."""
        nouns = self.references.nouns
        texts = [text for text in re.split(r",? (?:and|&)\b ?|, ", span.text) if words_of(text)]
        first = nouns.find(content_words(texts[0])[-1:]) if texts else None
        is_list = span.role in OBJECTS | {Role.EXCEPT} and not nouns.find(content_words(span.text))
        if not (is_list and first) or nouns.is_room(first):
            return [span]
        return [span._replace(text=text) for text in texts]

    def _as_named_before(self, noun: Noun) -> Noun:
        """After "the coffee table", "the table" means that one."""
        alike = {thing for thing in noun.fallback_things if noun.text in thing}.union(noun.things)
        known = noun.narrowed(alike & (self.named | self.destinations))
        is_bare = noun.quantifier == ONE and " " not in noun.text and not noun.about
        return known if is_bare and len(known.things) == 1 else noun

    def _another(self, span: Span, before: Phrases) -> Noun | None:
        """Resolve "the one" or "the kitchen one" to a thing like the last that was named."""
        earlier = before.objects or self.things
        if span.role in DESTINATIONS:
            earlier = [self.place] if self.place else []
        if not earlier:
            return None
        objects = self.references.nouns.state.universe.objects
        model = earlier[-1]
        kinds = {objects[thing].kind for thing in (*model.things, *model.fallback_things)}
        alike = [name for name, entry in objects.items() if entry.kind in kinds]
        content = content_words(span.text)
        if "other" in content:
            alike = [name for name in alike if name not in self.named]
        is_plural = content[-1] == "ones" or span.role is Role.THINGS
        noun = Noun(model.text, tuple(alike), ALL if is_plural else ONE)
        return self.references.restrict(noun, [word for word in content if word not in _ONE])

    def _everything(self, span: Span, *, is_rest: bool) -> Noun:
        nouns = self.references.nouns
        things = set(nouns.state.universe.objects) - set(nouns.rooms) - set(nouns.people)
        if is_rest:
            things -= self.named
        return Noun(span.text, tuple(sorted(things)), ALL, group_name=EVERYTHING)

    def _qualified(self, noun: Noun, qualifiers: Sequence[Span], states_restrict: bool) -> Noun:
        nouns = self.references.nouns
        spans = [span for span in qualifiers if span.role is Role.AT]
        # In "the room with the piano", only the piano says anything.
        spans = [span for span in spans if span.text != "the room"] or spans
        places = []
        for span in spans:
            try:
                places.append(self.place_of(span))
            except UnclearError:
                # A home has more landmarks than the robot knows. One that is not needed is noted.
                is_room = not self.references.chooser or self.references.chooser.is_room(span.text)
                if is_room or len(noun.things) != 1 or not states_restrict:
                    raise
                noun = noun._replace(unchecked=(*noun.unchecked, span.text))
        # Several rooms are a list, as in "the lights in the hall and the kitchen".
        if rooms := [place for place in places if nouns.is_room(place)]:
            united = tuple(room for place in rooms for room in place.things)
            name = " or ".join(united)
            places = [*(place for place in places if place not in rooms), Noun(name, united)]
            self._note_place(places[-1], is_place=True)
        self.place = places[0] if places else self.place
        for place in reversed(places) if states_restrict else ():
            there = nouns.narrow_to_place(noun, place)
            if not there.things and nouns.is_room(noun):
                there = noun.narrowed(nouns.rooms_of(place.things))
            if not there.things and (nouns.are_items(noun) or noun.confidence < 1):
                at_place = nouns.with_contents(place.things) - set(place.things)
                at_place &= set(nouns.items) if nouns.are_items(noun) else at_place
                other = self.references.resolve_among(noun.text, at_place)
                there = other._replace(quantifier=noun.quantifier) if other else there
            # A thing whose place is not known may be where the speaker says, and so may a meal.
            is_missing = not all(map(nouns.places_of, noun.things))
            if not (there.things or is_missing or (noun.about and noun.quantifier != ALL)):
                raise UnclearError(f"I know of no {noun.text} at {' or '.join(place.things)}.")
            if there.things and not (noun.about and noun.quantifier != ALL):
                group = "" if noun.group_name == EVERYTHING else noun.group_name
                noun = there._replace(
                    confidence=there.confidence * place.confidence, group_name=group, unchecked=()
                )
        for span in qualifiers if states_restrict else ():
            if span.role in STATES:
                assert span.role is not None
                fitting = [thing for thing in noun.things if self.states.holds(span.role, thing)]
                noun = noun.narrowed(fitting) if fitting else noun
        return noun

    def _shares_place(self, noun: Noun, qualifiers: Sequence[Span]) -> Noun:
        """In "the lamp and the heater in the study", the lamp is there too, if one is."""
        try:
            return self._qualified(noun, qualifiers, states_restrict=True)
        except UnclearError:
            return noun

    def _add(self, phrases: Phrases, role: Role, noun: Noun) -> None:
        if role in OBJECTS:
            phrases.objects.append(noun)
        elif role is Role.EXCEPT:
            phrases.excepted.append(noun)
        elif phrases.destination is None:
            phrases.destination, phrases.destination_role = noun, role
        else:
            # "To the kitchen, on the table" is one destination.
            nouns = self.references.nouns
            if nouns.are_items(noun) and role is not Role.TO:
                raise SenselessError(f"Is {noun.text} to be moved too?")
            orders = [
                (phrases.destination, noun, phrases.destination_role),
                (noun, phrases.destination, role),
            ]
            # In "on the shelf on the desk", the second place only says which is the first.
            is_first_wider = phrases.destination_role is Role.TO or nouns.is_room(orders[0][0])
            for inner, outer, inner_role in orders[::-1] if is_first_wider else orders:
                if (there := nouns.narrow_to_place(inner, outer)).things:
                    phrases.destination, phrases.destination_role = there, inner_role
                    return
            raise UnclearError(f"Is it to go to {phrases.destination.text}, or to {noun.text}?")

    def _remember(self, phrases: Phrases) -> None:
        self.things = phrases.objects or self.things
        for noun in phrases.objects:
            self._note_place(noun, is_place=False)
            if noun.group_name != EVERYTHING and (len(noun.things) == 1 or noun.quantifier == ALL):
                self.named.update(noun.things)
        if phrases.destination and len(phrases.destination.things) == 1:
            self.destinations.update(phrases.destination.things)
        for noun in (*phrases.places, *([phrases.destination] if phrases.destination else ())):
            self._note_place(noun, is_place=True)

    def _note_place(self, noun: Noun, *, is_place: bool) -> None:
        nouns = self.references.nouns
        if is_place or nouns.is_room(noun):
            self.place = noun
        rooms = nouns.rooms_of(noun.things)
        if nouns.is_room(noun) or (len(rooms) == 1 and not nouns.are_items(noun)):
            self.rooms = rooms

    def _unknown(self, span: Span) -> Noun:
        raise UnclearError(f"What do you mean by '{span.text}'? Name the thing.")


def _with_qualifiers(spans: Sequence[Span]) -> list[tuple[Span | None, list[Span]]]:
    """Group each noun with the places and states after it. Those before any noun have None."""
    groups: list[tuple[Span | None, list[Span]]] = []
    for span in spans:
        if span.role is not Role.AT and span.role not in STATES:
            groups.append((span, []))
        elif groups:
            groups[-1][1].append(span)
        else:
            groups.append((None, [span]))
    return groups


def _are_objects(groups: Sequence[tuple[Span | None, list[Span]]]) -> bool:
    return all(span and span.role in OBJECTS for span, _ in groups)
