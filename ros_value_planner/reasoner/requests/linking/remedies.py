"""Finding the task for words that name a trouble, and not the thing to work on."""

import re

from ros_value_planner.reasoner.requests.linking.draft import SenselessError, Task, UnclearError
from ros_value_planner.reasoner.requests.linking.nouns import ALL, ANY, Noun
from ros_value_planner.reasoner.requests.linking.phrases import PhraseReader
from ros_value_planner.reasoner.requests.linking.references import content_words
from ros_value_planner.reasoner.requests.linking.tasks import ChoreMatcher, Wish
from ros_value_planner.reasoner.requests.reading.english import PRONOUNS
from ros_value_planner.reasoner.requests.reading.meaning import OBJECTS, Act, Clause, Role

_MOPS = re.compile(r"\b(?:mop|soak|(?:wipe|clean) up)")


def task_for_need(clause: Clause, reader: PhraseReader, matcher: ChoreMatcher) -> Task:
    """Return the first remedy in chores.yaml that this home has and that changes something."""
    nouns = matcher.nouns
    phrases = reader.read(clause)
    named = [thing for noun in phrases.objects for thing in noun.things]
    if not set(named) <= {*nouns.people, *nouns.rooms}:
        raise SenselessError(f"What shall I do about '{clause.quoted}'?")
    person = next((name for name in named if name in nouns.people), reader.references.speaker)
    if not person:
        raise UnclearError("Who is speaking?", nouns.people)
    rooms = [noun for noun in (*phrases.places, *phrases.objects) if nouns.is_room(noun)]
    room = rooms[0] if rooms else Noun("here", tuple(nouns.rooms_of([person])))
    for remedy in matcher.phrasebook.remedies(clause.act):
        role, text = remedy.find(OBJECTS)[0]
        if noun := nouns.find(content_words(text)):
            noun = noun._replace(quantifier=ALL if role is Role.THINGS else ANY)
            noun = nouns.narrow_to_place(noun, room) if remedy.has(Role.AT) else noun
            if task := matcher.needed_task(remedy, Wish(noun, person=person)):
                return task
    raise UnclearError(f"I know of nothing that would help with '{clause.quoted}'.")


def task_for_spill(clause: Clause, reader: PhraseReader, matcher: ChoreMatcher) -> Task | None:
    """Return the task for words such as "mop up the juice", if there is a spill."""
    nouns = matcher.nouns
    objects = clause.find(OBJECTS)
    if not (clause.act is Act.CLEAN and len(objects) == 1 and _MOPS.search(clause.loose_text)):
        return None
    *modifiers, head = content_words(objects[0].text)
    named = nouns.find([head])
    is_furniture = named and named.things and not (named.about or nouns.are_items(named))
    spill = nouns.find(["spill"])
    if is_furniture or spill is None or head in PRONOUNS:
        return None
    spill = reader.references.restrict(spill, modifiers)
    for span in clause.find([Role.AT]):
        spill = nouns.narrow_to_place(spill, reader.place_of(span))
    return matcher.needed_task(clause, Wish(spill))
