"""Reading the clauses that ask for something: a task, or the remedy for a need."""

import re
from dataclasses import dataclass, replace

from ros_value_planner.reasoner.requests.linking.draft import (
    Draft,
    Part,
    SenselessError,
    Task,
)
from ros_value_planner.reasoner.requests.linking.nouns import EVERYTHING, Noun
from ros_value_planner.reasoner.requests.linking.phrases import PhraseReader, Phrases
from ros_value_planner.reasoner.requests.linking.remedies import task_for_need, task_for_spill
from ros_value_planner.reasoner.requests.linking.tasks import ChoreMatcher, Wish
from ros_value_planner.reasoner.requests.linking.wishes import (
    WishReader,
    with_landmark_as_destination,
)
from ros_value_planner.reasoner.requests.reading.meaning import (
    NEEDS,
    NOUNS,
    OBJECTS,
    SWITCHING,
    TASKS,
    TIMES,
    Act,
    Clause,
    Role,
)

_YOU_DO = re.compile(r"\b(?:you do|you've done|you start on) +\|")
_LOOKS = re.compile(r"\b(?:check|look|search|find)\b")


@dataclass(frozen=True)
class TaskReader:
    """Adds tasks to the draft. Its methods may raise UnclearError."""

    draft: Draft
    phrases: PhraseReader
    matcher: ChoreMatcher

    def read(self, part: Part) -> None:
        clause = with_landmark_as_destination(part.clause)
        has_words = clause.find(NOUNS) or re.search(r"\w{4}", clause.loose_text + clause.verb)
        if clause.act in NEEDS:
            self._add(task_for_need(clause, self.phrases, self.matcher), part)
        elif clause.act is Act.OTHER and not self.matcher.unlisted_chores(clause):
            if not self._only_leads_on(part):
                self.draft.not_understood.append(clause.quoted)
            self.phrases.note_remark(clause)
            part.is_timed = False
        elif clause.find(TIMES) and not has_words:
            # A time with no other words is for the tasks beside it.
            part.clause = replace(clause, act=Act.LIMIT)
        elif spill := task_for_spill(clause, self.phrases, self.matcher):
            self._add(spill, part)
            self.phrases.note_remark(clause)
        else:
            self._read_things(
                part, clause.with_role(NOUNS, None) if clause.act is Act.RECHARGE else clause
            )

    def read_cancellation(self, part: Part) -> None:
        """Read "forget the plants"."""
        for noun in self.phrases.read(part.clause).objects:
            self.draft.leave_out(noun.things, self.draft.tasks_for(noun))

    def _read_things(self, part: Part, clause: Clause) -> None:
        """Add a task for each of the clause's things."""
        named_rooms = set(self.phrases.rooms)
        phrases = self.phrases.read(clause)
        if self._only_leads_on(part):
            return
        if clause.act is Act.GO:
            places = [phrases.destination] if phrases.destination else phrases.places
            phrases = Phrases(places or phrases.objects or [self.phrases.here()])
        # In "bring Anna some water", Anna is not what is brought.
        people = set(self.matcher.nouns.people)
        is_to_first = len(phrases.objects) > 1 and people & set(phrases.objects[0].things)
        if clause.act is Act.BRING and is_to_first and not phrases.destination:
            phrases.destination = phrases.objects.pop(0)
        excepted = [thing for noun in phrases.excepted for thing in noun.things]
        left_out = self.matcher.nouns.with_contents(excepted)
        if excepted and not phrases.objects:
            self.draft.leave_out(left_out, self.draft.tasks)
            return
        speaker = self.phrases.references.speaker
        wishes = WishReader(self.matcher, clause, phrases, speaker, named_rooms)
        for noun in self._objects(part, phrases):
            if not (noun and self._refers_to_tasks(part, noun, phrases)):
                self._read_wish(*wishes.read(noun), part)
        self.draft.leave_out(left_out, part.tasks)
        chosen = [task.noun for task in part.tasks if task.noun.things]
        self.phrases.things = chosen or self.phrases.things

    def _read_wish(self, clause: Clause, wish: Wish, part: Part) -> None:
        """Add the task for a wish. A standing order may have nothing to do at the moment."""
        matcher = self.matcher
        if matcher.is_standing:
            # An adjective that fits nothing is left unchecked, as in "the dirty dishes".
            unchecked = wish.noun.unchecked if wish.noun else ()
            has_no_things = not matcher.phrasebook.file.adjectives.keys().isdisjoint(unchecked)
            is_idle = has_no_things or not matcher.task_for(clause, wish)
            if is_idle and matcher.has_nothing_to_do(clause, wish):
                self.draft.answers.append(f"There is nothing to do now for '{clause.quoted}'.")
                part.is_timed = False
                return
        self._add(self._task(clause, wish), part)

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

    def _objects(self, part: Part, phrases: Phrases) -> list[Noun | None]:
        """Return the clause's things. If it names none, they are those of a neighbouring clause."""
        if phrases.objects:
            return list(phrases.objects)
        if phrases.places and part.clause.act not in SWITCHING:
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
        # In "before you do the floor", "do" stands for the earlier task, whatever act was read.
        is_vague |= bool(tasks and _YOU_DO.search(part.clause.loose_text))
        if noun.group_name == EVERYTHING and is_vague:
            part.clause = replace(part.clause, act=Act.LIMIT)
            return True
        if is_vague and not phrases.destination:
            part.tasks += [task for task in tasks if task not in part.tasks]
        return is_vague and not phrases.destination and bool(tasks)

    def _task(self, clause: Clause, wish: Wish) -> Task:
        """Return the task for a wish. If only a nearby reading fits, it must be confirmed."""
        task = self.matcher.task_for(clause, wish)
        if task is None and wish.place and wish.noun:
            # In "wash the plate in the kitchen", the place says where the plate is.
            there = self.matcher.nouns.narrow_to_place(wish.noun, wish.place)
            if clause.act in (Act.PUT, Act.BRING):
                task = self.matcher.task_for(clause, wish._replace(preposition="to"))
                self.draft.is_a_guess = True
            elif there.things and clause.verb not in ("put", "bring"):
                task = self.matcher.task_for(clause, wish._replace(noun=there, place=None))
                at_place = self.matcher.nouns.with_contents(wish.place.things)
                is_landmark = wish.preposition == "with"
                self.draft.is_a_guess |= not is_landmark and at_place.isdisjoint(there.things)
        if task is None:
            raise SenselessError(_cannot(clause, wish))
        if wish.person != self.phrases.references.speaker:
            task.recipient = wish.person
        noun = task.noun
        self.draft.is_a_guess |= noun.group_name == EVERYTHING
        self.draft.confidence *= noun.confidence * (wish.place.confidence if wish.place else 1)
        if noun.unchecked and len(task.goals) > 1 and not (task.question or noun.group_name):
            self.draft.is_a_guess = True
        elif noun.unchecked:
            self.draft.notes.append(f"'{noun.text}' is taken to mean {' or '.join(task.goals)}")
        return task

    def _add(self, task: Task, part: Part) -> None:
        """Add the task, unless an earlier one is the same. It may replace an earlier one."""
        related = self.draft.tasks_for(task.noun)
        if related and _includes(related[-1], task):
            # A "but" that repeats a task, with no time or order, was probably an exception.
            adds_nothing = not part.clause.find(set(Role) - NOUNS)
            self.draft.is_a_guess |= adds_nothing and part.clause.text.startswith("but ")
            part.tasks.append(related[-1])
            return
        for earlier in related:
            # To serve a meal is also to cook it, and then it is cooked just in time.
            if _is_part_of_serving(earlier, task):
                for other in self.draft.parts:
                    other.tasks = [task if each is earlier else each for each in other.tasks]
            if _is_part_of_serving(earlier, task) or earlier.chore.entry.yields:
                self.draft.remove(earlier)
        self.draft.tasks.append(task)
        part.tasks.append(task)


def _includes(earlier: Task, task: Task) -> bool:
    is_same_chore = earlier.chore is task.chore and earlier.place == task.place
    return is_same_chore and all(earlier.goals.get(t) == goals for t, goals in task.goals.items())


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
