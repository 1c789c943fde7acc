"""Deciding whether some words give a standing order, and putting its terms together."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from ros_value_planner.messages.requests import FollowUp, ReadRequest, ReadResponse
from ros_value_planner.reasoner.requests.linking.composer import Setting
from ros_value_planner.reasoner.requests.linking.decision import Decision
from ros_value_planner.reasoner.requests.linking.draft import UnclearError
from ros_value_planner.reasoner.requests.reading.meaning import (
    NEEDS,
    PROHIBITIONS,
    QUESTIONS,
    TASKS,
    Act,
    Meaning,
)
from ros_value_planner.reasoner.requests.reading.text import normalize
from ros_value_planner.reasoner.requests.reading.times import find_times, named_day
from ros_value_planner.reasoner.requests.standing_orders.hours import (
    SEPARATELY,
    Assumptions,
    days_of,
    hours_of_prohibition,
)
from ros_value_planner.reasoner.requests.standing_orders.management import read_management
from ros_value_planner.reasoner.requests.standing_orders.occasions import occasion_of
from ros_value_planner.reasoner.requests.standing_orders.reminders import read_reminder
from ros_value_planner.reasoner.requests.standing_orders.repeats import (
    GAP,
    ONE_OCCASION,
    UNREAD_REPEAT,
    take_repeat,
)
from ros_value_planner.reasoner.requests.standing_orders.sentences import (
    NOTHING,
    OrderSentence,
    split_order,
)
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.requests.model import OrderTerms
from ros_value_planner.world.requests.order_terms import occasion_text
from ros_value_planner.world.requests.request_file import MAX_CHARACTERS

_PLAIN_PROHIBITION = re.compile(
    r"\b(?:touch|use|enter|go|come|avoid|alone|out of|away from|quiet|noise|disturb)\b"
)
# "The table is dirty every day" may ask for today only.
_COMPLAINT = re.compile(
    r"^(?:the|my|our|it)\b(?!.*\b(?:if|that|which)\b).*\b(?:is|are|gets?)\b(?! to be)"
)
# "Every morning I open the curtains" may only tell of a habit.
_HABIT = re.compile(r"^(?:i|we|he|she|they) (?!want|need|would|like|expect)")
_DENIES = re.compile(r"\b(?:don'?t|do not|alone)\b(?! forget)")
# Before a noun, "her" says whose it is.
_OBJECT_PRONOUN = re.compile(r"\bhim\b|\bher\b(?= (?:an?|the|some\w*|her)\b|\W*$)")
_NO_LASTING_STATE = (
    "I cannot keep a thing in one state for good. "
    "Say, for example, 'whenever the window is open, close it'."
)


@dataclass(frozen=True)
class OrderReader:
    """Reads words that may give a standing order. `read_plainly` reads words that say no more."""

    setting: Setting
    read_plainly: Callable[[ReadRequest], Awaitable[Decision]]
    # This runs work off the event loop. Looking up a name may load the trained reader.
    compute: Callable[[Callable[[], ReadResponse]], Awaitable[ReadResponse]]

    @property
    def _asked(self) -> ReadRequest:
        return self.setting.asked

    async def read(self) -> ReadResponse:
        asked = self._asked
        if asked.is_firing:
            return (await self.read_plainly(asked)).response
        terms = asked.request.standing
        if terms.reminder:
            return await self._checked_for_harm(ReadResponse(asked.request))
        if terms:
            decision = await self._read_task(terms.task)
            return _with_unread_repeats(self._with_task(decision, terms))
        text = normalize(asked.request.text[:MAX_CHARACTERS])
        response = read_management(text, asked) or await self._follow_up(text)
        if not response and (sentence := self._split(text)):
            response = await self._order(sentence)
        return response or _with_unread_repeats(await self.read_plainly(asked))

    def _split(self, text: str) -> OrderSentence | None:
        return split_order(text, self.setting.phrasebook)

    async def _follow_up(self, text: str) -> ReadResponse | None:
        """Read words that come after an order. They must never turn it into a single task."""
        earlier = [normalize(words) for words in self._asked.earlier]
        sentence = self._split(earlier[0]) if earlier else None
        if sentence is None or await self._order(sentence) is None:
            return None
        replies = []
        for words in earlier[1:]:
            changed = self._changed(sentence, words)
            sentence = changed or sentence
            replies += [] if changed else [words]
        if changed := self._changed(sentence, text):
            response = await self._order(changed, replies)
            return response and replace(response, follow_up=FollowUp.CHANGES)
        if self._split(text):
            return None
        context = () if sentence.is_reminder else (sentence.rest, *replies)
        follow_up = (await self._read_task(text, context)).response.follow_up
        if follow_up is FollowUp.CHANGES:
            response = await self._order(sentence, [*replies, text])
            return response and replace(response, follow_up=FollowUp.CHANGES)
        decision = await self.read_plainly(replace(self._asked, earlier=context))
        if decision.response.follow_up is FollowUp.CHANGES:
            return self._question(UnclearError("Please say the whole standing order again."))
        return _with_unread_repeats(decision)

    def _changed(self, sentence: OrderSentence, words: str) -> OrderSentence | None:
        """Return the order with the time that a reply gives, or None if it says something else."""
        changed = sentence.changed_by(words)
        if not sentence.is_reminder or (changed or sentence).is_repeated:
            return changed
        times = [f"at {each}" for each in changed.repeat.at] if changed else []
        found = find_times(words)
        if found and re.fullmatch(NOTHING, words[: found[0].start] + words[found[-1].end :]):
            times = [words]
        if not times:
            return None
        # The new time takes the place of the old one, on the same day unless it names another.
        head, gap, tail = sentence.text.partition(GAP)
        day = "" if named_day(words) else named_day(head)
        for start, end, _ in reversed(find_times(head)):
            head = head[:start] + head[end:]
        return replace(sentence, event=None, text=f"{day} {times[0]}, {head}{gap}{tail}".strip())

    async def _order(
        self, sentence: OrderSentence, replies: Sequence[str] = ()
    ) -> ReadResponse | None:
        """Return the order, or None if the words turn out to give none."""
        if sentence.is_reminder:
            try:
                response = await self.compute(lambda: read_reminder(sentence, self.setting))
            except UnclearError as error:
                return self._question(error)
            return await self._checked_for_harm(response)
        rest = _with_subject_for_pronouns(sentence)
        if re.fullmatch(NOTHING, rest):
            return self._question(UnclearError("What is to be done then? Please say all of it."))
        decision = await self._read_task(rest)
        if decision.response.refusal:
            return replace(decision.response, request=self._asked.request)
        withdraws = decision.response.follow_up is FollowUp.WITHDRAWS
        if withdraws or _is_single_request(sentence, decision.meaning):
            return None
        try:
            if replies:
                decision = await self._with_answers(rest, replies)
            if _only_forbids(decision):
                return self._prohibition(sentence, decision)
            return await self.compute(lambda: self._task(sentence, rest, decision))
        except UnclearError as error:
            # In "rinse it, it smells when it dries", nothing is waited for.
            is_aside = sentence.event and sentence.event.subject == "it" and "," in rest
            return None if is_aside and not sentence.is_repeated else self._question(error)

    async def _checked_for_harm(self, response: ReadResponse) -> ReadResponse:
        """The robot tells nobody to do what it would refuse as harmful."""
        decision = await self._read_task(response.request.standing.reminder)
        return replace(response, refusal=decision.response.refusal)

    async def _read_task(
        self, text: str, earlier: Sequence[str] = (), choices: Sequence[str] = ()
    ) -> Decision:
        asked = self._asked
        request = replace(asked.request, text=text, standing=OrderTerms(task=text))
        choices = (*asked.choices, *asked.request.standing.choices, *choices)
        task = replace(asked, request=request, earlier=tuple(earlier), choices=choices)
        return await self.read_plainly(task)

    async def _with_answers(self, rest: str, replies: Sequence[str]) -> Decision:
        """Read the task with the things that the replies have chosen. They may not change it."""
        answered = await self._read_task(replies[-1], (rest, *replies[:-1]))
        request = answered.response.request
        decision = await self._read_task(rest, choices=request.standing.choices)
        again = decision.response.request
        is_same = (again.subtasks, again.constraints) == (request.subtasks, request.constraints)
        if answered.response.refusal or request.not_understood or not is_same:
            raise UnclearError("Please say the whole standing order again, with that change.")
        return decision

    def _task(self, sentence: OrderSentence, rest: str, decision: Decision) -> ReadResponse:
        request = decision.response.request
        # In "from now on don't use the oven, and cook the egg", only the first part is lasting.
        forbids = any(c.act in PROHIBITIONS or _DENIES.search(c.text) for c in decision.meaning)
        has_occasion = sentence.event or sentence.repeat.is_repeated
        if sentence.is_never or (forbids and not has_occasion):
            raise UnclearError(SEPARATELY)
        assumed = Assumptions()
        terms = occasion_of(sentence, rest, self.setting, assumed)
        # A meal "at seven" is to be ready at seven.
        is_fresh = any(subtask.is_fresh for subtask in request.subtasks)
        says_start = sentence.repeat.is_open_ended or re.search(r"\b(?:start|begin)", rest)
        if is_fresh and len(sentence.repeat.at) == 1 and not (terms.by or says_start):
            terms = replace(terms, at=(), by=terms.at[0])
        response = _with_unread_repeats(self._with_task(decision, replace(terms, task=rest)))
        response = _with_notes(response, assumed.notes, _unread_times(rest))
        if response.confirmation or assumed.is_in_doubt or _is_in_doubt(sentence, decision.meaning):
            work = " and ".join(each.description for each in request.subtasks) or rest
            response = replace(response, confirmation=f"Shall I, {occasion_text(terms)}, {work}?")
        return response

    def _with_task(self, decision: Decision, terms: OrderTerms) -> Decision:
        """Return the reading of a task as an order with these terms."""
        response = decision.response
        read = response.request
        notes = (*read.notes, response.answer) if response.answer else read.notes
        request = replace(
            read,
            text=self._asked.request.text,
            notes=notes,
            standing=replace(terms, choices=read.standing.choices),
        )
        acts = {clause.act for clause in decision.meaning}
        is_empty = not (read.subtasks or read.constraints or read.ambiguities or response.answer)
        if acts & QUESTIONS or response.follow_up or (is_empty and not read.not_understood):
            request = replace(request, not_understood=(terms.task,))
        response = replace(response, request=request, answer="", follow_up=FollowUp.NONE)
        return Decision(response, decision.meaning)

    def _prohibition(self, sentence: OrderSentence, decision: Decision) -> ReadResponse:
        if sentence.event or sentence.repeat.starts or not sentence.repeat.is_weekly:
            raise UnclearError("I can keep to that always, or on some days and at some hours.")
        if sentence.repeat.is_mixed:
            raise UnclearError(SEPARATELY)
        read = decision.response.request
        if read.subtasks:
            raise UnclearError(_NO_LASTING_STATE)
        assumed = Assumptions()
        start, end = hours_of_prohibition(sentence.repeat, assumed)
        terms = OrderTerms(days=days_of(sentence.repeat), lasting=True)
        constraints = tuple(replace(each, start=start, end=end) for each in read.constraints)
        request = replace(read, text=self._asked.request.text, constraints=constraints)
        response = replace(decision.response, request=replace(request, standing=terms))
        timed = [sentence.rest[start:end] for start, end, _ in find_times(sentence.rest)]
        response = _with_unread_repeats(Decision(response, decision.meaning))
        response = _with_notes(response, assumed.notes, [*timed, *_unread_times(sentence.rest)])
        # "Never put the wok in the dishwasher" can only be kept by not using one of them at all.
        is_plain = _PLAIN_PROHIBITION.search(sentence.rest)
        if constraints and (response.confirmation or assumed.is_in_doubt or not is_plain):
            things = " and ".join(thing for each in constraints for thing in each.things)
            hours = f" from {clock_text(start)} to {clock_text(end)}" if start else ""
            question = f"Shall I, {occasion_text(terms)}{hours}, avoid {things} altogether?"
            response = replace(response, confirmation=question)
        return response

    def _question(self, error: UnclearError) -> ReadResponse:
        return ReadResponse(replace(self._asked.request, ambiguities=(error.ambiguity,)))


def _only_forbids(decision: Decision) -> bool:
    clauses = [clause for clause in decision.meaning if clause.act is not Act.REMARK]
    if all(clause.act in PROHIBITIONS for clause in clauses):
        return True
    # A clause such as "don't wipe the table" has the act of its verb.
    is_denied = all(c.act in PROHIBITIONS or _DENIES.search(c.text) for c in clauses)
    return is_denied and not decision.response.request.subtasks


def _is_single_request(sentence: OrderSentence, meaning: Meaning) -> bool:
    """Return whether the words that say when are only a remark, or are about this one time."""
    remarks = [c.text for c in meaning if c.act is Act.REMARK or c.act in NEEDS]
    asked = [clause for clause in meaning if clause.act is not Act.REMARK]
    in_remarks = all(any(host in remark for remark in remarks) for host in sentence.hosts)
    if not asked or (in_remarks and not sentence.event):
        return True
    if sentence.is_repeated:
        is_only_never = not (sentence.repeat.is_repeated or sentence.is_always or sentence.event)
        return is_only_never and bool(named_day(sentence.rest) or "tonight" in sentence.rest)
    # In "run the dishwasher, and empty it when it has finished", one task waits for the other.
    tasks = sum(clause.act in TASKS for clause in meaning)
    is_about_a_task = sentence.event and sentence.event.subject in f"it they {sentence.rest}"
    is_person = sentence.event and sentence.event.subject in ("i", "we")
    return tasks > 1 and not sentence.opens_with_when and bool(is_about_a_task) and not is_person


def _is_in_doubt(sentence: OrderSentence, meaning: Meaning) -> bool:
    """Return whether the words may mean less than the order that they were read as."""
    # It may be that only one of several tasks is to be repeated.
    tasks = sum(clause.act in TASKS | NEEDS for clause in meaning)
    is_one_sentence = not any(clause.ends_sentence for clause in meaning[:-1])
    asked = sum(clause.act is not Act.REMARK for clause in meaning)
    if (tasks > 1 and not sentence.opens_with_when) or (asked > 1 and not is_one_sentence):
        return True
    # An event is waited for at any hour, although "every morning when I get up" names some.
    if sentence.event:
        return bool(sentence.repeat.parts)
    return any(_COMPLAINT.search(host) or _HABIT.search(host) for host in sentence.hosts)


def _with_subject_for_pronouns(sentence: OrderSentence) -> str:
    """Put the event's subject for the "it" of "empty it", or the "him" of "bring him a cup"."""
    subject = sentence.event.subject if sentence.event else ""
    if sentence.event and sentence.event.has_a_name and _OBJECT_PRONOUN.search(sentence.rest):
        return _OBJECT_PRONOUN.sub(subject, sentence.rest)
    if not (re.match(r"(?:the|my|our) |\w+_\d", subject) and sentence.opens_with_when):
        return sentence.rest
    return re.sub(r"^((?:(?!the\b|my\b)\w+ ){1,4})(?:it|them)\b", rf"\g<1>{subject}", sentence.rest)


def _unread_times(rest: str) -> list[str]:
    """Return the times in an order's task that would mean something else at each firing."""
    times = [rest[start:end] for start, end, _ in find_times(rest)]
    fixed = [text for text in times if not re.search(r"\b(?:min\w*|hours?)\b", text)]
    return [*fixed, *ONE_OCCASION.findall(rest)]


def _with_notes(response: ReadResponse, notes: list[str], unread: list[str]) -> ReadResponse:
    request = response.request
    not_understood = tuple(dict.fromkeys([*request.not_understood, *unread]))
    request = replace(request, notes=(*request.notes, *notes), not_understood=not_understood)
    return replace(response, request=request)


def _with_unread_repeats(decision: Decision) -> ReadResponse:
    """A task that is to be repeated must not be done once, as if that were all that was asked."""
    response = decision.response
    request = response.request
    if not (request.subtasks or request.constraints):
        return response
    unread = [
        clause.quoted
        for clause in decision.meaning
        if clause.act not in NEEDS | QUESTIONS | {Act.REMARK} or _only_says_when(clause.text)
        if UNREAD_REPEAT.search(clause.text) or take_repeat(clause.text)[0].is_repeated
    ]
    return _with_notes(response, [], unread)


def _only_says_when(text: str) -> bool:
    """Return whether a clause that was read as a remark is about when the work is to be done."""
    return bool(re.match(rf"{NOTHING}(?:whenever|(?:every|each) time|remind)\b", text)) or bool(
        re.fullmatch(NOTHING, UNREAD_REPEAT.sub("", take_repeat(text)[1]))
    )
