"""Answering questions from the belief and from the log, with the age of what is known."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ros_value_planner.messages.requests import Deed
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.requests.linking.draft import UnclearError
from ros_value_planner.reasoner.requests.linking.nouns import ALL, ANY, Noun
from ros_value_planner.reasoner.requests.linking.phrases import PhraseReader
from ros_value_planner.reasoner.requests.reading.english import EVERY
from ros_value_planner.reasoner.requests.reading.meaning import (
    DESTINATIONS,
    OBJECTS,
    STATES,
    TIMES,
    Act,
    Clause,
    Role,
)
from ros_value_planner.reasoner.requests.reading.times import Now, Period, read_past_time
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.facts import Fact

_MAX_LISTED = 10
_LEFT_OUT = re.compile(r"(?:still |been |left |sitting )*out")
_EXISTS = re.compile(r"\b(?:have|got|there|any|left|hay|y a|gibt)\b")
_AGE_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))
_WHAT_CAN_BE_ASKED = "I can say only what state a thing is in, where it is, and what I have done."


class Finding(NamedTuple):
    """Whether something is so, and the reason in words. `holds` is None if it is not known."""

    holds: bool | None
    reason: str
    things: tuple[str, ...]


@dataclass(frozen=True)
class Answerer:
    """Answers questions and checks conditions. Its methods may raise UnclearError."""

    phrases: PhraseReader
    scene: Scene
    deeds: Sequence[Deed]
    now: Now

    def answer(self, clause: Clause) -> str:
        people = [
            w for w in re.findall(r"\w+", clause.text) if w in self.phrases.references.nouns.people
        ]
        if people and clause.act is Act.ASK_WHERE and not clause.find(OBJECTS):
            return f"{self._place_in_words(people[0])}. {self._age(people)}"
        if clause.act is Act.ASK_OTHER or has_unknown_state(clause):
            raise UnclearError(_WHAT_CAN_BE_ASKED)
        if clause.act is Act.ASK_LOG:
            return self._from_log(clause)
        if clause.act is Act.ASK_STATE:
            holds, reason, checked = self.check(clause)
            verdict = {True: "Yes: ", False: "No: ", None: ""}[holds]
            return f"{verdict}{reason}. {self._age(checked)}"
        phrases = self.phrases.read(clause, states_restrict=clause.act is not Act.ASK_WHICH)
        things = _things_of(phrases.objects or phrases.places or self.phrases.things)
        if clause.act is Act.ASK_WHICH and phrases.objects:
            things = self._at_places(things, clause)
            things = [thing for thing in things if self._is_in_state(thing, clause)]
            text = f"There are {len(things)}: {_listed(things)}" if things else "There are none"
            text = f"There is one: {things[0]}" if len(things) == 1 else text
        elif not things:
            raise UnclearError(f"Which thing do you mean by '{clause.quoted}'?")
        elif clause.act is Act.ASK_WHERE:
            text = _listed(map(self._place_in_words, things), "; ")
        else:
            text = _listed(map(self._contents_in_words, things), "; ")
        return f"{text}. {self._age(things or _things_of(phrases.objects))}"

    def check(self, clause: Clause) -> Finding:
        """Find out whether the things of a clause are in its state, at its place, or exist."""
        states = [span.role for span in clause.find(STATES) if span.role]
        clause = clause.with_role(DESTINATIONS, Role.AT)
        phrases = self.phrases.read(clause, states_restrict=False)
        nouns = phrases.objects or self.phrases.things
        if not nouns:
            raise UnclearError(f"Which thing do you mean by '{clause.quoted}'?")
        things = _things_of(nouns)
        there = self._at_places(things, clause)
        if not states:
            if clause.has(Role.OTHER):
                there = [thing for thing in there if not self._is_inside(thing)]
            elif not (clause.has(Role.AT) or _EXISTS.search(clause.text)):
                raise UnclearError(_WHAT_CAN_BE_ASKED)
            reason = _listed(map(self._place_in_words, there or things), "; ")
            return Finding(bool(there), reason, tuple(things))
        if not there:
            raise UnclearError(f"I know of no {nouns[0].text} there.")
        in_state = self.phrases.states
        things = [thing for thing in there if in_state.literals(states[0], thing)] or there
        truths = [in_state.holds(states[0], thing) for thing in things]
        if len(things) > 1:
            self.phrases.things = [noun.narrowed(things) for noun in nouns]
        is_about_all = self._is_about_all(clause, nouns, states[0])
        deciding = [t for t, holds in zip(things, truths, strict=True) if holds is not is_about_all]
        reason = _listed((in_state.in_words(states[0], t) for t in deciding or things), "; ")
        if (not is_about_all) in truths:
            return Finding(not is_about_all, reason, tuple(things))
        return Finding(None if None in truths else is_about_all, reason, tuple(things))

    def _is_about_all(self, clause: Clause, nouns: list[Noun], state: Role) -> bool:
        """Return whether every thing must be in the state, as in "are the windows shut?"."""
        spoken = {word for span in clause.find(OBJECTS) for word in span.text.split()}
        if "any" in clause.text or any(noun.quantifier == ANY for noun in nouns):
            return False
        is_at_rest = state not in (Role.IS_ON, Role.IS_OPEN, Role.IS_DIRTY, Role.IS_DRY)
        is_listed = len(nouns) > 1 or (nouns[0].quantifier == ALL and "all" in clause.text.split())
        return is_at_rest or is_listed or not EVERY.isdisjoint(spoken)

    def _at_places(self, things: list[str], clause: Clause) -> list[str]:
        """Return those of the things that are at the clause's places, or near them."""
        nouns = self.phrases.references.nouns
        for span in clause.find([Role.AT]):
            place = self.phrases.place_of(span)
            there = nouns.with_contents((*place.things, *place.fallback_things))
            if clause.find(STATES) and there.isdisjoint(things):
                there = nouns.with_contents(nouns.rooms_of(place.things))
            things = [thing for thing in things if thing in there]
        return things

    def _is_inside(self, thing: str) -> bool:
        nouns = self.phrases.references.nouns
        facts = (Fact(nouns.vocabulary.inside, (thing, place)) for place in nouns.places_of(thing))
        return not nouns.state.facts.isdisjoint(facts)

    def _is_in_state(self, thing: str, clause: Clause) -> bool:
        roles = [span.role for span in clause.find(STATES) if span.role]
        return all(self.phrases.states.holds(role, thing) for role in roles)

    def _place_in_words(self, thing: str) -> str:
        nouns = self.phrases.references.nouns
        rooms = sorted(nouns.rooms_of([thing]) - {thing})
        holders = sorted(nouns.places_of(thing) - set(rooms))
        if not rooms:
            return f"I do not know where {thing} is"
        parts = [f"{'in' if self._is_inside(thing) else 'on'} {holder}" for holder in holders]
        return f"{thing} is {', '.join([*parts, 'in ' + ' and '.join(rooms)])}"

    def _contents_in_words(self, place: str) -> str:
        contents = sorted(self.phrases.references.nouns.with_contents([place]) - {place})
        return f"{place} has {_listed(contents) or 'nothing that I know of'}"

    def _from_log(self, clause: Clause) -> str:
        period = Period(0.0, self.now.clock)
        for span in clause.find(TIMES | {Role.ASIDE}):
            period = read_past_time(span.text, self.now) or period
        phrases = self.phrases.read(clause, states_restrict=False)
        things = self.phrases.references.nouns.with_contents(_things_of(phrases.objects))
        deeds = [
            deed
            for deed in self.deeds
            if period.start <= deed.clock <= period.end
            and not (things and things.isdisjoint(deed.things))
        ]
        if not deeds:
            about = f" with {_listed(_things_of(phrases.objects))}" if things else ""
            when = " in that time" if period.start else ""
            return f"{'No: ' if things else ''}I have no record of doing anything{about}{when}."
        lines = [self._deed_in_words(deed) for deed in deeds[-_MAX_LISTED:]]
        earlier = len(deeds) - len(lines)
        return "; ".join(lines) + (f"; and {earlier} earlier jobs." if earlier else ".")

    def _deed_in_words(self, deed: Deed) -> str:
        when = f"{clock_text(deed.clock)} ({_age_in_words(self.now.clock - deed.clock)})"
        return f"{when}: {deed.description}{'' if deed.succeeded else ', which failed'}"

    def _age(self, things: Iterable[str]) -> str:
        """Say how old the latest report is, for the thing whose report is oldest."""
        latest = dict.fromkeys(things, -1.0)
        for origin in self.scene.origins:
            for name in latest.keys() & set(re.findall(r"[\w-]+", " ".join(origin.facts))):
                latest[name] = max(latest[name], origin.stamp)
        oldest = min(latest.values(), default=-1.0)
        if oldest < 0:
            return "That is what I was told at the start. No sensor has reported on it since."
        return f"The last report on that came {_age_in_words(self.scene.stamp - oldest)}."


def has_unknown_state(clause: Clause) -> bool:
    """Return whether the clause asks about more than the known states, or being left out."""
    return any(not _LEFT_OUT.fullmatch(span.text) for span in clause.find([Role.OTHER]))


def _things_of(nouns: Iterable[Noun]) -> list[str]:
    return list(dict.fromkeys(thing for noun in nouns for thing in noun.things))


def _listed(texts: Iterable[str], separator: str = ", ") -> str:
    every = list(texts)
    more = [f"and {len(every) - _MAX_LISTED} more"] if len(every) > _MAX_LISTED else []
    return separator.join([*every[:_MAX_LISTED], *more])


def _age_in_words(seconds: float) -> str:
    for unit, size in _AGE_UNITS:
        if (count := int(seconds // size)) > 0:
            return f"{count} {unit}{'s' if count > 1 else ''} ago"
    return "less than a minute ago"
