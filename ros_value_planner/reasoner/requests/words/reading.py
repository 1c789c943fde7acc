"""Reading a request clause by clause: each is a task, a constraint, a remark, or not understood."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from ros_value_planner.reasoner.requests.words import cues
from ros_value_planner.reasoner.requests.words.clauses import (
    AFTER,
    BEFORE,
    CONDITIONS,
    REASONS,
    SUBORDINATE,
    Clause,
)
from ros_value_planner.reasoner.requests.words.draft import Draft, NotUnderstood
from ros_value_planner.reasoner.requests.words.ellipsis import Completer, is_bare
from ros_value_planner.reasoner.requests.words.english import FILLER, is_limiting
from ros_value_planner.reasoner.requests.words.limits import Limits, budget_of
from ros_value_planner.reasoner.requests.words.matching import Matcher
from ros_value_planner.reasoner.requests.words.ordering import Ordering
from ros_value_planner.reasoner.requests.words.parts import Parts, Phrase
from ros_value_planner.reasoner.requests.words.phrases import Context
from ros_value_planner.reasoner.requests.words.placing import Placing
from ros_value_planner.reasoner.requests.words.tasks import HINTED, SPOKEN, Task
from ros_value_planner.reasoner.requests.words.times import Role
from ros_value_planner.reasoner.requests.words.timing import Timing
from ros_value_planner.world.requests.model import Ambiguity
from ros_value_planner.world.requests.settings_file import RequestSettings


class _Kind(Enum):
    TASK = auto()
    PROHIBITION = auto()
    REMARK = auto()


class Reading:
    def __init__(self, matcher: Matcher, terms: RequestSettings, clock: float) -> None:
        book, nouns, choices = matcher.book, matcher.referents.nouns, matcher.referents.choices
        self._terms, self._nouns, self._matcher = terms, nouns, matcher
        self._draft = draft = Draft()
        self._context = Context(nouns, book.file.adjectives, book.verbs)
        self._ordering = Ordering(draft)
        self._timing = Timing(draft, self._ordering, clock)
        self._completer = Completer(self._matcher, self._context)
        self._limits = Limits(draft, self._context, self._matcher, self._timing, choices)
        self._placing = Placing(draft, self._timing, self._ordering, nouns.items, terms.resources)
        # The kind of the last clause in this sentence that had one.
        self._was: _Kind | None = None

    def of(self, clauses: list[Clause]) -> Draft:
        for index, clause in enumerate(clauses):
            if clause.sentence != self._ordering.sentence.number:
                self._timing.end_sentence()
                self._ordering.begin(clause.sentence)
                self._was = None
                if not clause.is_linked_by("then", "and"):
                    self._completer.previous = None
            self._was = self._read(self._without_amounts(clause), clauses[index + 1 :]) or self._was
        self._timing.finish()
        self._ordering.finish()
        return self._draft

    def _without_amounts(self, clause: Clause) -> Clause:
        for amount in clause.amounts:
            if (budget := budget_of(amount, self._terms)) and not clause.says(cues.AT_LEAST):
                self._draft.constraints.append(budget)
            else:
                self._draft.not_understood.append(NotUnderstood(clause.text, is_limiting=True))
        return self._limits.without_shuns(cues.without_budget(clause, self._terms.resources))

    def _read(self, clause: Clause, rest: Sequence[Clause]) -> _Kind | None:
        parts = self._context.parts(clause)
        if cues.is_malicious(clause):
            self._draft.command(clause, Parts(["harm"]))
        if clause.says(cues.QUIET) and not (
            clause.says(cues.INDIFFERENT) or self._is_complaint(clause)
        ):
            self._limits.quiet(clause, parts, rest)
            return None
        if self._placing.reads(clause, parts, rest):
            return None
        is_listed = (
            is_bare(parts) and not parts.tail and not clause.is_linked_by("but", "then", ";")
        )
        if cues.is_prohibition(clause) or (is_listed and self._was is _Kind.PROHIBITION):
            if clause.is_linked_by("without"):
                self._draft.command(clause, Parts(parts.head))
            is_read = self._limits.prohibition(clause, parts)
            return _Kind.PROHIBITION if is_read else self._rest(clause, parts)
        if cues.is_idle_condition(clause, rest):
            return self._remark(replace(clause, links=[]), parts)
        is_for_it = clause.amounts and clause.says("for (?:the |my )?N$") and not parts.phrases[1:]
        if is_for_it and (task := self._matcher.task(Parts(["do"], parts.phrases), HINTED)):
            return self._task(clause, task, parts, was_bare=False)
        if self._is_remark(clause, parts, rest):
            return self._remark(clause, parts)
        is_new = clause.says(cues.SEEING_TO) and not self._draft.about(self._context.latest)
        is_new &= self._was is _Kind.REMARK or not self._draft.tasks
        if is_new and (found := self._completer.task(clause, parts, rest)):
            self._draft.command(clause, found[1])
            return self._task(clause, *found, was_bare=False)
        is_for_a_thing = clause.says("^(?:on|off)$|^(?:get|bring|make) (?:me )?one")
        if clause.times and clause.has_only(cues.TIMING) and not is_for_a_thing:
            if self._was is _Kind.REMARK and clause.says("^(?:am |will be )?(?:back|out)$"):
                return self._remark(clause, parts)
            self._timing.alone(clause, self._remarked_on(clause))
            return None
        if clause.has_only() and not (is_for_a_thing or clause.says("on|off|away|back|go in")):
            return self._rest(clause, Parts())
        found = None if self._is_a_mealtime(clause) else self._completer.task(clause, parts, rest)
        self._draft.command(clause, found[1] if found else parts)
        return self._task(clause, *found, is_bare(parts)) if found else self._rest(clause, parts)

    def _is_complaint(self, clause: Clause) -> bool:
        """As "the fridge is loud" is, which asks for no quiet."""
        subject = clause.nouns[0] if clause.says("^(?:the |my |that )?N") else None
        is_a_thing = subject and not any(map(self._nouns.is_room, clause.nouns))
        return bool(is_a_thing) and cues.is_statement(clause) and not cues.is_prohibition(clause)

    def _is_remark(self, clause: Clause, parts: Parts, rest: Sequence[Clause]) -> bool:
        if cues.is_statement(clause):
            head = self._completer.previous.head if self._completer.previous else []
            is_ensured = not {"sure", "ensure"}.isdisjoint(head) and clause.says(cues.ENSURED)
            is_ensured |= self._was is _Kind.TASK and clause.says(cues.BROUGHT_ABOUT)
            goes_on = clause.links == ["and"] and bool(self._ordering.sentence.link or is_ensured)
            goes_on |= is_ensured and clause.is_linked_by("and") and clause.says("^that")
            is_bound = goes_on or clause.is_linked_by(*SUBORDINATE)
            if is_bound and clause.says("^you"):  # its verb may end after the next thing
                return not self._completer.task(clause, parts, rest)
            return not (is_bound and self._matcher.task(parts, HINTED))
        # As "the milk" is, in "the milk and the cheese are out".
        is_subject = is_bare(parts) and not (parts.tail or self._completer.previous)
        others = (
            other for other in rest[:1] if other.links == ["and"] and cues.is_statement(other)
        )
        return is_subject and any(other.says(cues.OF_SEVERAL) for other in others)

    def _remarked_on(self, clause: Clause) -> list[Task]:
        """The tasks that "them" stands for, in "the plants are urgent, do them first"."""
        is_meant = self._was is _Kind.REMARK and clause.says("it|them")
        return self._draft.about(self._context.latest * is_meant)

    def _is_a_mealtime(self, clause: Clause) -> bool:
        """As in "before lunch", when no lunch has been asked for."""
        about = clause.nouns[0].about if clause.outline == "N" else ""
        is_asked_for = any(task.noun.about == about for task in self._draft.tasks)
        return bool(about) and clause.is_linked_by(*SUBORDINATE, "since") and not is_asked_for

    def _remark(self, clause: Clause, parts: Parts) -> _Kind:
        phrases, draft = parts.phrases, self._draft
        # In "there is water all over the floor", "it" will be the floor.
        subjects = phrases[1:] if phrases[1:] and phrases[0].noun.about else phrases
        subjects = [] if self._is_a_mealtime(clause) else subjects
        self._context.note(
            subjects, is_joined=self._was is _Kind.REMARK and clause.links == ["and"]
        )
        if clause.times:
            has_room = any(self._nouns.is_room(phrase.noun) for phrase in phrases)
            self._timing.of_remark(clause, self._context.room if has_room else None)
        elif self._timing.is_referred_to(clause):
            return _Kind.REMARK
        elif clause.is_linked_by(*CONDITIONS, *AFTER):
            if not self._ordering.alone(clause):
                draft.not_understood.append(
                    NotUnderstood(f"{clause.links[-1]} {clause.text}", is_limiting=True)
                )
            return _Kind.REMARK
        draft.notes.append(f"background: {clause.text}")
        return _Kind.REMARK

    def _task(self, clause: Clause, task: Task, parts: Parts, was_bare: bool) -> _Kind:
        is_elliptic = was_bare and self._was is _Kind.TASK and not clause.is_linked_by("but", ";")
        is_elliptic &= clause.links == ["and"] or not clause.says(cues.OWN_VERB)
        self._completer.previous = parts
        if strange := [word for word in task.leftover if word not in cues.TIMING | cues.SEQUENCING]:
            is_other_deed = task.strength < SPOKEN and any(
                w.endswith(("ed", "ing")) for w in strange
            )
            any_strange = "|".join(map(re.escape, strange))
            is_other_place = clause.says(f"(?:to|into) (?:the|my) (?:{any_strange})")
            if is_limiting(strange) or is_other_deed or is_other_place:
                self._draft.not_understood.append(
                    NotUnderstood(clause.text, is_limiting(strange), tuple(strange), parts)
                )
                return _Kind.TASK
            self._draft.notes.append(f"passed over '{' '.join(strange)}' in '{clause.text}'")
        if clause.says("rest|other|others|remaining"):
            self._limits.leave_out_the_avoided(task)
        if task.noun.things:
            self._context.note([Phrase(task.noun)], is_joined=is_elliptic)
            places = (p.noun for p in parts.phrases[1:] if not self._nouns.is_room(p.noun))
            self._context.place = next(places, None)
        self._timing.of_task(self._ordering.add(task, clause, is_elliptic), clause)
        return _Kind.TASK

    def _rest(self, clause: Clause, parts: Parts) -> _Kind | None:
        """Of a clause that is no task and no prohibition."""
        said = [word for word in (*parts.head, *parts.tail) if word not in FILLER]
        nouns = [phrase.noun for phrase in parts.phrases]
        it = self._remarked_on(clause)
        if self._timing.is_referred_to(clause) or self._ordering.alone(clause, it):
            return None
        is_setting = all(map(self._nouns.is_room, nouns)) and (not nouns or clause.says("^in"))
        if set(said) <= cues.TIMING | cues.SEQUENCING | cues.BUDGETING and (
            is_setting or (clause.amounts and self._draft.about(nouns))
        ):
            self._timing.alone(clause)
            return None
        has_verb = not self._context.verbs.isdisjoint(said)
        goes_on = self._was is _Kind.REMARK and not has_verb and clause.links in (["and"], ["but"])
        is_aside = clause.says(cues.ASKING_NOTHING) or (
            clause.says(cues.OF_OTHERS) and not has_verb
        )
        # What follows "so" is a reason, unless it is an order.
        is_told_to = clause.is_linked_by("so") and clause.opens_with_a_verb
        is_event = bool(clause.times and said) and not has_verb and not is_limiting(said)
        is_event &= all(map(self._nouns.is_room, nouns)) and clause.says(cues.EVENTS)
        if (
            is_aside
            or is_event
            or (clause.is_a_heading and bool(nouns) and set(said) <= cues.TIMING)
            or goes_on
            or (clause.is_linked_by(*REASONS, *BEFORE) and not is_told_to)
            or (clause.amounts and not nouns)
        ):
            return self._remark(clause, parts)
        is_due = [time.role for time in clause.times] == [Role.BY] and self._draft.tasks
        if is_due and not (nouns or has_verb or is_limiting(said)) and len(said) <= 2:
            self._draft.notes.append(f"taken as a deadline: {clause.text}")
            self._timing.alone(clause)
            return None
        self._context.note(parts.phrases)
        if not nouns and has_verb and clause.says("it|that|them|this|those"):
            self._draft.ambiguities.append(
                Ambiguity(f"What do you mean by '{clause.text}'? Name the thing.")
            )
            return None
        lacking = [f"there is no {noun.text} here" for noun in nouns if not noun.things]
        limits = is_limiting([*said, *clause.links]) or bool(clause.times and not said)
        limits |= is_told_to or (bool(clause.times) and clause.says("both|all|it|them"))
        self._draft.notes += lacking
        self._draft.not_understood.append(
            NotUnderstood(clause.text, limits, () if lacking else tuple(said), parts)
        )
        return None
