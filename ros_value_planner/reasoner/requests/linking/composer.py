"""Going through the clauses of a meaning, and adding what each says to a draft."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import pairwise

from ros_value_planner.messages.requests import ReadRequest
from ros_value_planner.reasoner.requests.linking.answers import Answerer, Finding, has_unknown_state
from ros_value_planner.reasoner.requests.linking.checks import checked
from ros_value_planner.reasoner.requests.linking.chores import Phrasebook
from ros_value_planner.reasoner.requests.linking.draft import (
    Draft,
    Part,
    SenselessError,
    UnclearError,
)
from ros_value_planner.reasoner.requests.linking.limits import LimitReader
from ros_value_planner.reasoner.requests.linking.nouns import NounIndex
from ros_value_planner.reasoner.requests.linking.ordering import apply_order
from ros_value_planner.reasoner.requests.linking.phrases import PhraseReader
from ros_value_planner.reasoner.requests.linking.references import NameChooser, References
from ros_value_planner.reasoner.requests.linking.states import States
from ros_value_planner.reasoner.requests.linking.task_clauses import TaskReader
from ros_value_planner.reasoner.requests.linking.tasks import ChoreMatcher
from ros_value_planner.reasoner.requests.linking.timing import apply_times
from ros_value_planner.reasoner.requests.reading.meaning import (
    CONDITIONS,
    DESTINATIONS,
    NEEDS,
    NOUNS,
    OBJECTS,
    PROHIBITIONS,
    QUESTIONS,
    STATES,
    TASKS,
    TIMES,
    Act,
    Clause,
    Meaning,
    Role,
)
from ros_value_planner.reasoner.requests.reading.times import Now
from ros_value_planner.world.requests.settings_file import RequestSettings

_IS_LATER = re.compile(r"(?:only )?(?:once|until|as soon as)\b")
_EVENT = re.compile(
    r"\b(?:when(?:ever)?|once|as soon as|after|until|till) "
    r"(?!you|(?:u|all|that|convenient|possible|ready|free|done|more|again)\b)\w"
)
_OTHERWISE = re.compile(r"\b(?:not|otherwise|else)\b|n't")


@dataclass(frozen=True)
class Setting:
    """Everything but the words: the scene, the time, the speaker and what has been chosen."""

    asked: ReadRequest
    now: Now
    phrasebook: Phrasebook
    settings: RequestSettings
    nouns: NounIndex
    load_chooser: Callable[[], NameChooser | None]
    choices: Collection[str]

    @property
    def is_new_order(self) -> bool:
        """Whether the words are the task of a standing order that is being given."""
        return bool(self.asked.request.standing)

    @property
    def never_touched(self) -> set[str]:
        """The things that standing orders say to avoid at all times."""
        orders = [o for o in self.asked.orders if o.terms.lasting and not o.terms.days]
        always = [each for order in orders for each in order.constraints if not each.start]
        return {thing for constraint in always for thing in constraint.things}

    def phrase_reader(self) -> PhraseReader:
        people = self.nouns.people
        speakers = [self.asked.speaker] if self.asked.speaker else people
        if len(speakers) > 1:
            speakers = [person for person in people if person in self.choices]
        speaker = speakers[0] if len(speakers) == 1 else ""
        file = self.phrasebook.file
        references = References(self.nouns, file.adjectives, self.load_chooser, speaker)
        return PhraseReader(references, States(file.states, self.nouns))


def compose(meaning: Meaning, setting: Setting) -> Draft:
    """Return the tasks, constraints, answers and questions that the meaning has in this setting."""
    draft = Draft()
    sentence = 0
    for clause in meaning:
        before = draft.parts[-1].clause if draft.parts else None
        draft.parts.append(Part(checked(clause, before), sentence))
        sentence += clause.ends_sentence
    phrases = setting.phrase_reader()
    is_standing = setting.is_new_order or setting.asked.is_firing
    matcher = ChoreMatcher(setting.phrasebook, setting.nouns, setting.choices, is_standing)
    limits = LimitReader(draft, phrases, setting.phrasebook, setting.settings, setting.choices)
    answerer = Answerer(phrases, setting.asked.scene, setting.asked.deeds, setting.now)
    tasks = TaskReader(draft, phrases, matcher)
    _Composer(draft, phrases, tasks, limits, answerer, setting.is_new_order).read_parts()
    if never_touched := setting.never_touched:
        limits.leave_alone(setting.nouns.with_contents(never_touched))
    limits.finish()
    apply_times(draft, setting.now)
    apply_order(draft)
    return draft


@dataclass
class _Composer:
    draft: Draft
    phrases: PhraseReader
    tasks: TaskReader
    limits: LimitReader
    answerer: Answerer
    # The conditions of a standing order are checked when it fires, and not when it is given.
    is_new_order: bool
    # A condition that does not hold rules these parts out.
    _ruled_out: list[Part] = field(default_factory=list)
    # "If so" and "otherwise" refer to this.
    _last_finding: Finding | None = None

    def read_parts(self) -> None:
        for part in self.draft.parts:
            try:
                self._read(part)
            except UnclearError as error:
                self.draft.ambiguities.append(error.ambiguity)
                self.draft.is_senseless |= isinstance(error, SenselessError)
                part.is_timed = False

    def _read(self, part: Part) -> None:
        clause = part.clause
        act = Act.REMARK if self._only_explains(part) else clause.act
        if self._waits_for_an_event(part):
            self.draft.not_understood.append(clause.quoted)
            part.is_timed = False
        elif act is Act.REMARK or part in self._ruled_out:
            part.is_timed = False
            self.phrases.note_remark(clause)
            if act is Act.REMARK:
                self.draft.notes.append(f"background: {clause.quoted}")
        elif act in QUESTIONS:
            part.is_timed = False
            # Beside a task, what has no question mark may have been an order too.
            has_task = any(other.clause.act in TASKS | NEEDS for other in self.draft.parts)
            self.draft.is_a_guess |= has_task and "?" not in clause.text
            if act is Act.ASK_STATE:
                self._last_finding = self.answerer.check(clause)
            self.draft.answers.append(self.answerer.answer(clause))
        elif has_unknown_state(clause) if act in CONDITIONS else clause.has(Role.OTHER):
            self.draft.not_understood.append(clause.quoted)
            part.is_timed = False
        elif act in CONDITIONS:
            part.is_timed = False
            self._read_condition(part)
        else:
            part.clause = self.limits.read_means(clause)
            if act in (Act.PUT, Act.AVOID) and self._says_to_leave_in_place(clause):
                part.clause = Clause(Act.AVOID, clause.with_role(DESTINATIONS, Role.AT).spans)
                self.limits.read_prohibition(part)
            elif act in PROHIBITIONS:
                self.limits.read_prohibition(part)
            elif act is Act.CANCEL:
                self.tasks.read_cancellation(part)
            elif act in TASKS | NEEDS or (act is Act.LIMIT and clause.find(NOUNS - {Role.WITHOUT})):
                self.tasks.read(part)
                self.draft.is_a_guess |= self._has_unused_thing(part) or _is_under(clause)

    def _waits_for_an_event(self, part: Part) -> bool:
        """Return whether a task is to wait for something that has no time: "when I fall asleep"."""
        before, after = self.draft.neighbours(part)
        clauses = [other.clause for other in (*before, part, *after)]
        clause = part.clause
        if not any(each.act in TASKS for each in clauses) or any(c.find(TIMES) for c in clauses):
            return False
        if clause.act in TASKS:
            # "Once that is done" is a word of order only if there is another task.
            is_alone = sum(other.clause.act in TASKS for other in self.draft.parts) == 1
            return bool(_EVENT.search(clause.text if is_alone else clause.loose_text))
        return clause.act in (Act.REMARK, Act.LIMIT) and bool(_EVENT.match(clause.quoted))

    def _only_explains(self, part: Part) -> bool:
        """Return whether a need only gives the reason for the next task: "I'm cold, shut it"."""
        following = [other.clause for other in self.draft.neighbours(part)[1][:1]]
        is_next = any(c.act in TASKS and not c.text.startswith("and ") for c in following)
        return part.clause.act in NEEDS and is_next

    def _has_unused_thing(self, part: Part) -> bool:
        """Return whether the clause names an item that the reader gave no role."""
        nouns = self.phrases.references.nouns
        named = (
            nouns.find([word]) for word in re.findall(r"\b(?:the|my) (\w+)", part.clause.loose_text)
        )
        return any(noun and not noun.group_name and nouns.are_items(noun) for noun in named)

    def _says_to_leave_in_place(self, clause: Clause) -> bool:
        """Return whether "leave the mug on the table" is about a mug that is there already."""
        if not (re.search(r"\b(?:leave|keep)\b", clause.loose_text) and clause.find(DESTINATIONS)):
            return False
        is_moved = any(text in ("it", "them") for _, text in clause.find(OBJECTS))
        return not (is_moved and self.draft.tasks) and bool(self.answerer.check(clause).holds)

    def _read_condition(self, part: Part) -> None:
        """Check a condition on the present state, and drop its tasks if it does not hold."""
        clause = part.clause
        if clause.has(Role.AFTER, Role.BEFORE) or _IS_LATER.match(clause.quoted):
            raise SenselessError(f"I cannot wait for something, as in '{clause.quoted}'.")
        if clause.find(STATES | NOUNS):
            # The tagger puts a negation into a state's span, but one before a place stays outside.
            finding = self.answerer.check(clause)
            is_negated = not clause.find(STATES) and _is_negated(clause)
        elif self._last_finding:
            finding = self._last_finding
            is_negated = bool(_OTHERWISE.search(clause.text))
        else:
            self.draft.not_understood.append(clause.quoted)
            return
        self._last_finding = finding
        governed = self._governed_by(part)
        if self.is_new_order and governed:
            return
        if finding.holds is None or not governed:
            raise UnclearError(f"{finding.reason}, so I cannot act on '{clause.quoted}'.")
        if (finding.holds != is_negated) == (clause.act is Act.IF):
            return
        self._ruled_out += governed
        for other in governed:
            for task in list(other.tasks):
                self.draft.remove(task)
            other.prohibitions = []
            other.is_timed = False
        quoted = " and ".join(f"'{other.clause.quoted}'" for other in governed)
        self.draft.answers.append(f"{finding.reason}, so I leave out {quoted}.")

    def _governed_by(self, part: Part) -> list[Part]:
        """Return the parts that a condition is for: those after it, or else the one before it."""
        before, after = self.draft.neighbours(part)
        before = [other for other in before if other.tasks or other.prohibitions]
        following: list[Part] = []
        for other in after:
            if other.clause.act in CONDITIONS and following:
                break
            if other.clause.act in TASKS | PROHIBITIONS | NEEDS:
                following.append(other)
        opens_anew = re.match(r"(?:and|also|then|oh|otherwise|but(?! only))\b", part.clause.text)
        if following and (opens_anew or not before or before[-1] in self._ruled_out):
            return following
        if following and not re.match(r"(?:and|then|but)\b", following[0].clause.text):
            return following
        earlier = [p for p in self.draft.parts[: self.draft.parts.index(part)] if p.tasks]
        return (before or earlier)[-1:]


def _is_under(clause: Clause) -> bool:
    """Return whether a thing is to go under or behind a place. It can only go in it or on it."""
    gaps = [gap.text for gap, span in pairwise(clause.spans) if span.role in DESTINATIONS]
    return bool(gaps and re.search(r"\b(?:under\w*|be(?:low|neath|hind)) $", gaps[0]))


def _is_negated(clause: Clause) -> bool:
    return bool(re.search(r"\b(?:not|no|nobody|nothing)\b|n't", clause.text))
