"""Finding words such as "when Sam gets home", and the condition that they stand for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ros_value_planner.reasoner.requests.linking.chores import THING, Event, Phrasebook
from ros_value_planner.reasoner.requests.linking.composer import Setting
from ros_value_planner.reasoner.requests.linking.draft import UnclearError
from ros_value_planner.reasoner.requests.linking.nouns import ALL
from ros_value_planner.reasoner.requests.reading.english import either, stem, words
from ros_value_planner.reasoner.requests.reading.meaning import Role
from ros_value_planner.reasoner.requests.standing_orders.repeats import GAP
from ros_value_planner.world.pddl.snippets import fill_in

_EACH_TIME = either("whenever; (?:every|each|any) ?time")
_ONCE = either("when; as soon as; once; after; the (?:moment|minute); (?:the )?next time")
_TOKEN = re.compile(r"'?\w+(?:-\w+)*|\S")
_AUXILIARIES = words("'s 'm 've 're is am are has have just been all")
_NOT_IN_A_SUBJECT = words("you u not never no don isn hasn doesn aren and or is so put")
_MAX_SUBJECT_WORDS = 6
# Besides a verb, these may open the task that follows an event with no comma.
_OPENS_A_TASK = words("please can could would will then i remind tell let always to that make")
_EVERYONE = "we", "everyone", "everybody"
_PRONOUNS = "i", "it", "he", "she", "they", *_EVERYONE
_ENDS_IN_A_DURATION = re.compile(r"\b(?:sec(?:ond)?|min(?:ute)?|hour|while|half)s? $")


class SaidEvent(NamedTuple):
    """An event as it was said. `events` are those of chores.yaml that its words can mean."""

    subject: str
    events: tuple[Event, ...]
    is_each_time: bool
    # The words say a time after it, as in "ten minutes after Sam gets home".
    is_delayed: bool

    @property
    def has_a_name(self) -> bool:
        """Whether the subject is one word, and no pronoun."""
        return bool(re.fullmatch(r"\w+", self.subject)) and self.subject not in _PRONOUNS


class Trigger(NamedTuple):
    """A condition in PDDL, and the same in words."""

    condition: str
    says: str


def take_event(
    text: str, phrasebook: Phrasebook, *, takes_if: bool
) -> tuple[SaidEvent | None, str]:
    """Return the first event that the text waits for, and the text with a GAP in its place."""
    openings = rf"\b(?:(?P<each>{_EACH_TIME})|{_ONCE}{'|if' if takes_if else ''})(?: that)? "
    verbs = {verb.split()[0] for verb in phrasebook.verbs if verb} - {"on", "off", "back", "away"}
    for opening in re.finditer(openings, text):
        after = text[opening.end() :]
        # Nothing is waited for in "after leaving it" or "I once boiled it".
        if re.match(r"\w{3,}(?:ing|ed) (?:the|a|it|my)\b", after):
            continue
        for subject, events, end in _readings(after, phrasebook):
            following = _TOKEN.search(after, end)
            word = following[0] if following else "."
            if not word[-1].isalnum() or word in _OPENS_A_TASK or word in verbs:
                before = text[: opening.start()]
                is_delayed = "after" in opening[0] and bool(_ENDS_IN_A_DURATION.search(before))
                said = SaidEvent(subject, events, bool(opening["each"]), is_delayed)
                return said, before + GAP + after[end:]
    return None, text


def _readings(text: str, phrasebook: Phrasebook) -> Iterator[tuple[str, tuple[Event, ...], int]]:
    """Yield each subject that the text can start with, its events, and where their words end."""
    tokens = list(_TOKEN.finditer(text))
    texts = [token[0] for token in tokens]
    for length in range(1, min(len(tokens), _MAX_SUBJECT_WORDS + 1)):
        last = texts[length - 1]
        if last in _NOT_IN_A_SUBJECT or not last[-1].isalnum():
            return
        start = length
        while start < len(texts) and texts[start] in _AUXILIARIES:
            start += 1
        stems = list(map(stem, texts[start:]))
        by_length: dict[int, list[Event]] = {}
        for event in phrasebook.events:
            for phrase in map(str.split, event.says):
                if stems[: len(phrase)] == list(map(stem, phrase)):
                    by_length.setdefault(len(phrase), []).append(event)
        for count in sorted(by_length, reverse=True):
            subject = text[: tokens[length - 1].end()]
            yield subject, tuple(by_length[count]), tokens[start + count - 1].end()


def trigger_for(said: SaidEvent, rest: str, setting: Setting) -> Trigger:
    """Tie the event to the scene. An "it" means a thing in `rest`. Raises UnclearError."""
    things, is_all = _subjects(said.subject, rest, setting)
    for event in said.events:
        fitting = [thing for thing in things if event.can_happen_to(thing, setting.nouns.state)]
        if not is_all:
            fitting = [thing for thing in fitting if thing in setting.choices] or fitting
        if len(fitting) > 1 and not is_all:
            listed = ", ".join(map(setting.nouns.describe, fitting))
            raise UnclearError(f"Which do you mean by '{said.subject}': {listed}?", fitting)
        if fitting:
            parts = [fill_in(event.entry.becomes, {THING: thing}) for thing in fitting]
            condition = parts[0] if len(parts) == 1 else f"(and {' '.join(parts)})"
            name = fitting[0] if len(parts) == 1 else f"the last of {' and '.join(fitting)}"
            return Trigger(condition, fill_in(event.entry.means, {THING: name}))
    raise UnclearError(f"I cannot tell when that happens to '{said.subject}'.")


def _subjects(subject: str, rest: str, setting: Setting) -> tuple[tuple[str, ...], bool]:
    """Return the things that the subject can mean, and whether it means all of them together."""
    nouns = setting.nouns
    references = setting.phrase_reader().references
    if subject == "i":
        if not references.speaker:
            raise UnclearError("Who is speaking?", nouns.people)
        return (references.speaker,), False
    if subject in _EVERYONE:
        return nouns.people, True
    if subject in ("he", "she"):
        chosen_people = tuple(person for person in nouns.people if person in setting.choices)
        if len(nouns.people) != 1 and not chosen_people:
            raise UnclearError(f"Who is '{subject}'?", nouns.people)
        return chosen_people or nouns.people, False
    if subject == "it":
        texts = re.findall(r"\w+", rest)
        spans = (texts[i : i + nouns.noun_length(texts[i:])] for i in range(1, len(texts)))
        named = [noun for span in spans if span and (noun := nouns.find(span))]
        return tuple(dict.fromkeys(thing for noun in named for thing in noun.things)), False
    noun = references.resolve(subject, Role.THING)
    if noun.unchecked or noun.confidence < 1:
        chosen = noun.narrowed(setting.choices).things
        if not chosen:
            raise UnclearError(f"Which do you mean by '{subject}'?", noun.things)
        return chosen, False
    return noun.things, noun.quantifier == ALL
