"""Reading the clauses that ask for something: a task, or the remedy for a need."""

import re
from dataclasses import dataclass, replace

from ros_value_planner.reasoner.requests.linking.draft import (
    Draft,
    Part,
    SenselessError,
    Task,
    UnclearError,
)
from ros_value_planner.reasoner.requests.linking.nouns import ALL, ANY, EVERYTHING, Noun
from ros_value_planner.reasoner.requests.linking.phrases import PhraseReader, Phrases
from ros_value_planner.reasoner.requests.linking.references import content_words
from ros_value_planner.reasoner.requests.linking.tasks import ChoreMatcher, Wish
from ros_value_planner.reasoner.requests.reading.english import PRONOUNS
from ros_value_planner.reasoner.requests.reading.meaning import (
    DESTINATIONS,
    NOUNS,
    OBJECTS,
    TASKS,
    TIMES,
    Act,
    Clause,
    Role,
)

# A task that needs a guess gets this confidence, so that the robot confirms it first.
_GUESS = 0.5
_PREPOSITIONS = {Role.INTO: "in", Role.ONTO: "on", Role.TO: "to", Role.WITH: "with"}
_CARRYING = Act.PUT, Act.PUT_AWAY, Act.THROW_AWAY, Act.TAKE, Act.BRING, Act.TIDY, Act.LOAD
_LOOKS = re.compile(r"\b(?:check|look|search|find)\b")
_FOR_ME = re.compile(r"\b(?:me|us|here)\b")
_BESIDE = re.compile(r"\b(?:next to|beside|by|near|with) $")
_MOPS = re.compile(r"\b(?:mop|soak|(?:wipe|clean) up)")
_EVERYWHERE = re.compile(r"\b(?:all|both|every\w*|each|any|house|home|tod[oa]s|tou(?:te)?s|alle)\b")
_SWITCHING = Act.TURN_ON, Act.TURN_OFF, Act.OPEN, Act.CLOSE


@dataclass(frozen=True)
class TaskReader:
    """Adds tasks to the draft. Its methods may raise UnclearError."""

    draft: Draft
    phrases: PhraseReader
    matcher: ChoreMatcher

    def read(self, part: Part) -> None:
        clause = part.clause
        if clause.act is Act.RECHARGE:
            clause = replace(clause, spans=tuple(s for s in clause.spans if s.role is None))
        if clause.act is Act.OTHER and not self.matcher.unlisted_chores(clause):
            if not self._only_leads_on(part):
                self.draft.not_understood.append(clause.quoted)
            self.phrases.note_remark(clause)
            part.is_timed = False
            return
        # A time that opens a sentence, with no other words, is for the task after it.
        has_words = clause.find(NOUNS) or re.search(r"\w{4}", clause.loose_text + clause.verb)
        if clause.find(TIMES) and not has_words:
            part.clause = replace(clause, act=Act.LIMIT)
            return
        likely_rooms = set(self.phrases.rooms)
        clause = _with_landmark_as_destination(clause)
        if self._reads_as_spill(part):
            return
        phrases = self.phrases.read(clause)
        if self._only_leads_on(part):
            return
        if clause.act is Act.GO:
            places = [phrases.destination] if phrases.destination else phrases.places
            phrases = Phrases(places or phrases.objects or [self.phrases.here()])
        excepted = [thing for noun in phrases.excepted for thing in noun.things]
        left_out = self.matcher.nouns.with_contents(excepted)
        if not phrases.objects and excepted:
            for task in self.draft.tasks:
                task.exclude(left_out)
            return
        for noun in self._objects(part, phrases):
            if noun and self._refers_to_tasks(part, noun, phrases):
                continue
            rest = noun.narrowed(set(noun.things) - left_out) if noun and excepted else noun
            task = self._task(clause, self._wish(clause, rest, phrases, likely_rooms))
            self._add(task, part)
        for task in part.tasks:
            self._leave_out_of_collective(task, left_out)
        chosen = [task.noun for task in part.tasks if task.noun.things]
        self.phrases.things = chosen or self.phrases.things

    def read_need(self, part: Part) -> None:
        """Add the first remedy in chores.yaml that this home has and that changes something."""
        phrases = self.phrases.read(part.clause)
        nouns = self.matcher.nouns
        rooms = [noun for noun in (*phrases.places, *phrases.objects) if nouns.is_room(noun)]
        named = [thing for noun in phrases.objects for thing in noun.things]
        person = next((name for name in named if name in nouns.people), None)
        if set(named) - set(nouns.people) - set(nouns.rooms):
            raise SenselessError(f"What shall I do about '{part.clause.quoted}'?")
        speaker = person or self.phrases.references.speaker
        if not speaker:
            raise UnclearError("Who is speaking?", nouns.people)
        room = rooms[0] if rooms else Noun("here", tuple(nouns.rooms_of([speaker])))
        for (remedy,) in self.matcher.phrasebook.remedies(part.clause.act):
            span = remedy.find(OBJECTS)[0]
            noun = nouns.find(span.text.split())
            if noun and span.role is Role.THINGS:
                noun = nouns.narrow_to_place(noun._replace(quantifier=ALL), room)
            elif noun and remedy.has(Role.AT):
                noun = nouns.narrow_to_place(noun._replace(quantifier=ANY), room)
            elif noun:
                noun = noun._replace(quantifier=ANY)
            task = self.matcher.task_for(remedy, Wish(noun, person=speaker)) if noun else None
            if task and self.matcher.is_needed(task):
                self._add(task, part)
                return
        raise UnclearError(f"I know of nothing that would help with '{part.clause.quoted}'.")

    def read_cancellation(self, part: Part) -> None:
        """Read "forget the plants"."""
        for noun in self.phrases.read(part.clause).objects:
            for task in self.draft.tasks_for(noun):
                if set(task.goals) <= set(noun.things):
                    self.draft.remove(task)
                task.exclude(noun.things)

    def _only_leads_on(self, part: Part) -> bool:
        """Return whether the clause only starts the next task, as "go to the kitchen and" does."""
        parts = self.draft.parts
        later = [p.clause for p in parts[parts.index(part) + 1 :] if p.clause.act in TASKS]
        if not later or part.clause.find(TIMES):
            return False
        if part.clause.act is Act.GO:
            return bool(self.draft.neighbours(part)[1]) and not later[0].has(Role.THEN, Role.AFTER)
        objects = [span.text for span in later[0].find(OBJECTS)]
        is_about_it = not objects or objects[0] in ("it", "them")
        has_destination = part.clause.has(Role.INTO, Role.ONTO, Role.TO)
        is_looking = part.clause.act is Act.OTHER and _LOOKS.search(part.clause.loose_text)
        is_fetching = part.clause.act is Act.BRING and later[0].act is Act.PUT
        return (
            bool(part.clause.act is Act.TAKE or is_looking or is_fetching)
            and is_about_it
            and not has_destination
        )

    def _reads_as_spill(self, part: Part) -> bool:
        """Read "mop up the juice", if there is a spill. Return whether the clause was that."""
        clause = part.clause
        nouns = self.matcher.nouns
        objects = clause.find(OBJECTS)
        if not (clause.act is Act.CLEAN and len(objects) == 1 and _MOPS.search(clause.loose_text)):
            return False
        named = nouns.find(content_words(objects[0].text)[-1:])
        is_furniture = named and named.things and not (named.about or nouns.are_items(named))
        spill = nouns.find(["spill"])
        if is_furniture or spill is None or objects[0].text in PRONOUNS:
            return False
        places = [self.phrases.place_of(span) for span in clause.find([Role.AT])]
        for place in (
            *places,
            *filter(None, (nouns.find([w]) for w in content_words(objects[0].text)[:-1])),
        ):
            spill = nouns.narrow_to_place(spill, place)
        task = self.matcher.task_for(clause, Wish(spill))
        if not (task and self.matcher.is_needed(task)):
            return False
        self._add(task, part)
        return True

    def _objects(self, part: Part, phrases: Phrases) -> list[Noun | None]:
        """Return the clause's things. If it names none, they are those of a neighbouring clause."""
        if phrases.objects:
            return list(phrases.objects)
        if phrases.places and part.clause.act not in _SWITCHING:
            return list(phrases.places)
        if part.clause.act is Act.RECHARGE:
            return [None]
        before, after = self.draft.neighbours(part)
        # In "wash and put away the plates", the things come with the next verb.
        if after and not before and after[0].clause.text.startswith("and "):
            reader = PhraseReader(self.phrases.references, self.phrases.states)
            if not re.search(r"\b(?:it|them)\b", after[0].clause.text):
                return list(reader.read(after[0].clause).objects) or [None]
        nouns = self.matcher.nouns
        things = self.phrases.things
        for place in phrases.places:
            alike = [nouns.find(noun.text.split()[-1:]) or noun for noun in things]
            things = [nouns.narrow_to_place(noun, place) for noun in alike]
        has_own_task = self.matcher.task_for(part.clause, Wish(None))
        return [None] if has_own_task or not things else list(things)

    def _refers_to_tasks(self, part: Part, noun: Noun, phrases: Phrases) -> bool:
        """Read a clause such as "the window by six", if it is about earlier tasks."""
        is_vague = part.clause.act in (Act.DO, Act.LIMIT) and part.clause.verb in ("", "do")
        tasks = self.draft.tasks_for(noun)
        if noun.group_name == EVERYTHING and is_vague:
            part.clause = replace(part.clause, act=Act.LIMIT)
            return True
        if is_vague and not phrases.destination:
            part.tasks += [task for task in tasks if task not in part.tasks]
        return is_vague and not phrases.destination and bool(tasks)

    def _wish(self, clause: Clause, noun: Noun | None, phrases: Phrases, rooms: set[str]) -> Wish:
        nouns = self.matcher.nouns
        person = self.phrases.references.speaker
        own_room = nouns.rooms_of([person])
        place = phrases.destination
        # "Cook the fish for Anna" also asks to serve it.
        if clause.act is Act.COOK and not place:
            named = re.findall(r"\bfor (\w+)\b(?!')", clause.loose_text)
            person = next((name for name in named if name in nouns.people), person)
        if place and place.things and set(place.things) <= set(nouns.people):
            if len(place.things) > 1:
                raise UnclearError(f"Who is {place.text}?", place.things)
            person, place = place.things[0], None
        elif place and nouns.are_items(place) and phrases.destination_role is Role.TO:
            # What is put beside a thing goes where that thing is.
            holders = {holder for thing in place.things for holder in nouns.places_of(thing)}
            place = place._replace(
                things=tuple(sorted(holders - set(nouns.rooms))), fallback_things=()
            )
        elif place and noun and clause.act is Act.BRING and set(place.things) == own_room:
            is_for_speaker = noun.about or re.search(r"\bme\b", clause.loose_text)
            place = None if is_for_speaker else place
        if (
            noun
            and noun.group_name == EVERYTHING
            and clause.act not in (Act.TURN_OFF, Act.PUT_AWAY)
        ):
            raise UnclearError(f"Which things do you mean by '{noun.text}'?")
        if noun and self._is_about_one_room(clause, noun):
            here = noun.narrowed(nouns.with_contents(rooms or own_room))
            is_needed = (
                task := self.matcher.task_for(clause, Wish(here))
            ) and self.matcher.is_needed(task)
            noun = here if is_needed else noun
        preposition = _PREPOSITIONS.get(phrases.destination_role or Role.TO, "")
        return Wish(noun, place, preposition, person, (rooms, own_room))

    def _is_about_one_room(self, clause: Clause, noun: Noun) -> bool:
        """Return whether a plural means those nearby, as "turn on the lights" does."""
        if noun.quantifier != ALL or clause.act not in _SWITCHING or " " in noun.text:
            return False
        says_where = clause.has(Role.AT, Role.EXCEPT) or _EVERYWHERE.search(clause.text)
        nearby = self.matcher.nouns.things_of_kinds(self.matcher.phrasebook.file.nearby)
        is_local = clause.act in (Act.TURN_ON, Act.OPEN) or set(noun.things) <= set(nearby)
        return is_local and not says_where

    def _task(self, clause: Clause, wish: Wish) -> Task:
        """Return the task for a wish. If only a nearby reading fits, it must be confirmed."""
        is_for_person = wish.person != self.phrases.references.speaker
        if is_for_person and not wish.place and not clause.verb:
            clause = replace(clause, act=Act.BRING)
        elif wish.place and clause.act in _CARRYING and clause.act is not Act.BRING:
            clause = replace(clause, act=Act.PUT)
            wish = wish._replace(preposition=wish.preposition.replace("with", "in"))
        elif (
            not wish.place
            and clause.act in (Act.PUT, Act.COOK)
            and _FOR_ME.search(clause.loose_text)
        ):
            clause = replace(clause, act=Act.BRING, verb="")
        task = self.matcher.task_for(clause, wish)
        if task is None and wish.place and wish.noun:
            # In "wash the plate in the kitchen", the place says where the plate is.
            there = self.matcher.nouns.narrow_to_place(wish.noun, wish.place)
            if clause.act in (Act.PUT, Act.BRING):
                task = self.matcher.task_for(clause, wish._replace(preposition="to"))
                self.draft.confidence *= _GUESS
            elif there.things and clause.verb not in ("put", "bring"):
                task = self.matcher.task_for(clause, wish._replace(noun=there, place=None))
        if task is None:
            raise SenselessError(_cannot(clause, wish))
        noun = task.noun
        self.draft.confidence *= noun.confidence * (wish.place.confidence if wish.place else 1)
        if noun.unchecked and len(task.goals) > 1 and not (task.question or noun.group_name):
            self.draft.confidence *= _GUESS
        elif noun.unchecked:
            self.draft.notes.append(f"'{noun.text}' is taken to mean {' or '.join(task.goals)}")
        return task

    def _add(self, task: Task, part: Part) -> None:
        """Add the task, unless an earlier one is the same. It may replace an earlier one."""
        for earlier in self.draft.tasks_for(task.noun):
            is_same_chore = earlier.chore is task.chore and earlier.place == task.place
            if is_same_chore and set(task.goals) <= set(earlier.goals):
                if not any(other.involves(task.goals) for other in self._after(earlier)):
                    # "But not the fern" repeats no task, so it has probably been misread.
                    if part.clause.text.startswith("but ") and not part.clause.find(
                        set(Role) - NOUNS
                    ):
                        self.draft.confidence *= _GUESS
                    part.tasks.append(earlier)
                    return
            elif _is_part_of_serving(earlier, task):
                # To serve a meal is also to cook it, and then it is cooked just in time.
                for other in self.draft.parts:
                    other.tasks = [task if each is earlier else each for each in other.tasks]
                self.draft.remove(earlier)
            elif earlier.chore.entry.yields:
                self.draft.remove(earlier)
        self.draft.tasks.append(task)
        part.tasks.append(task)

    def _after(self, task: Task) -> list[Task]:
        return self.draft.tasks[self.draft.tasks.index(task) + 1 :]

    def _leave_out_of_collective(self, task: Task, things: set[str]) -> None:
        """Take things out of a goal that is about many, as in "tidy the hall except the shoes"."""
        if things and task.chore.entry.every:
            for name, ((goal,),) in task.goals.items():
                kept = tuple(each for each in goal if each.fact.arguments[0] not in things)
                task.goals[name] = [(kept or goal,)]


def _with_landmark_as_destination(clause: Clause) -> Clause:
    """In "put the pen next to the laptop", the laptop says where the pen is to go."""
    if clause.act is Act.PUT and not clause.find(DESTINATIONS):
        for index, span in reversed(list(enumerate(clause.spans))):
            if span.role is Role.AT and _BESIDE.search(clause.spans[index - 1].text):
                spans = (
                    *clause.spans[:index],
                    span._replace(role=Role.TO),
                    *clause.spans[index + 1 :],
                )
                return replace(clause, spans=spans)
    return clause


def _is_part_of_serving(earlier: Task, task: Task) -> bool:
    """Return whether the earlier task only cooks what the later one serves."""
    is_plain = not earlier.place and len(earlier.goal_texts()) == 1
    return (
        is_plain and earlier.chore.entry.fresh and task.chore.entry.fresh and task.chore.entry.last
    )


def _cannot(clause: Clause, wish: Wish) -> str:
    if wish.noun is None:
        return f"What is it that you mean, when you say '{clause.quoted}'?"
    things = " or ".join(wish.noun.things[:3]) or wish.noun.text
    if clause.act in (Act.PUT, Act.TAKE) and not wish.place:
        return f"Where is {things} to go?"
    return f"I know of no way to do this with {things}: '{clause.quoted}'."
