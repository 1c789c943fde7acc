"""Reading what limits the work: budgets, means that are ruled out, and prohibitions."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from ros_value_planner.reasoner.requests.linking.chores import Phrasebook
from ros_value_planner.reasoner.requests.linking.draft import Draft, Part, UnclearError
from ros_value_planner.reasoner.requests.linking.nouns import EVERYTHING, ONE, Noun
from ros_value_planner.reasoner.requests.linking.phrases import PhraseReader
from ros_value_planner.reasoner.requests.reading.foreign_times import in_english
from ros_value_planner.reasoner.requests.reading.meaning import (
    OBJECTS,
    PROHIBITIONS,
    STATES,
    TIMES,
    Act,
    Clause,
    Role,
    Span,
)
from ros_value_planner.reasoner.requests.reading.quantities import find_amounts, read_amount
from ros_value_planner.world.requests.model import Constraint, ConstraintKind, Subtask
from ros_value_planner.world.requests.settings_file import MONEY, RequestSettings

_OVERSPENDS = re.compile(r"\b(?:over|above|exceed|more than) (?:that|it)\W*$")
_ENTERS = re.compile(r"\b(?:out of|enter|(?:go|come) in(?:to)?) +\|")


@dataclass
class LimitReader:
    """Adds constraints to the draft. Its methods may raise UnclearError."""

    draft: Draft
    phrases: PhraseReader
    phrasebook: Phrasebook
    settings: RequestSettings
    choices: Collection[str]
    # No task for a group includes these things.
    _left_alone: set[str] = field(default_factory=set)

    def read_means(self, clause: Clause) -> Clause:
        """Read the budgets and phrases such as "by hand". Return the clause without the latter."""
        for span in clause.find([Role.AMOUNT]):
            is_negative = f" -{span.text}" in clause.text
            self._read_budget("-" * is_negative + span.text)
        loose = clause.loose_text
        self.draft.not_understood += [loose[start:end] for start, end in find_amounts(loose)]
        nouns = self.phrases.references.nouns
        shuns = {} if clause.act in PROHIBITIONS else self.phrasebook.file.shuns
        is_cleaning = clause.act is not Act.PUT and clause.verb != "put"
        said = [phrase for phrase in shuns if phrase in clause.text and is_cleaning]
        for phrase in said:
            self._avoid(nouns.things_of_kinds(shuns[phrase]))
        spans = []
        for span in clause.spans:
            is_shun = any(span.text in phrase or phrase in span.text for phrase in said)
            if span.role is Role.WITHOUT and not is_shun:
                self._avoid(self._means_of(span).things)
            spans.append(Span(None, span.text) if is_shun and span.role else span)
        return replace(clause, spans=tuple(spans))

    def read_prohibition(self, part: Part) -> None:
        clause = part.clause
        if self.draft.constraints and _OVERSPENDS.search(clause.text):
            return
        if not clause.find(OBJECTS):
            clause = part.clause = clause.with_role([Role.EXCEPT], Role.THING)
        elif clause.act is Act.QUIET or _ENTERS.search(clause.loose_text):
            clause = clause.with_role(OBJECTS, Role.AT)
        if clause.act is Act.KEEP and clause.find(STATES):
            self._keep(part)
            return
        nouns = self.phrases.references.nouns
        phrases = self.phrases.read(clause)
        # In "do not cook the egg in the oven", it is the oven that is forbidden.
        meant = [phrases.destination] if phrases.destination else phrases.objects or phrases.places
        if clause.act is Act.QUIET:
            rooms = sorted(nouns.rooms_of(thing for noun in meant for thing in noun.things))
            things = tuple(rooms or self._rooms_to_keep_quiet(part))
            part.prohibitions.append(Constraint(ConstraintKind.QUIET, things=things))
            return
        if len(meant) > 1 and re.search(r"\|\W*(?:just|only|but) +\|", clause.loose_text):
            raise UnclearError(f"Which am I to leave alone, when you say '{clause.quoted}'?")
        if not meant and re.search(r"\b(?:(?:use|touch) (?:it|them)|it's|they're)\b", clause.text):
            meant = self.phrases.things
        if not meant and not clause.has(Role.WITHOUT):
            if self.phrases.place is None or not nouns.is_room(self.phrases.place):
                raise UnclearError(f"What am I to leave alone, when you say '{clause.quoted}'?")
            meant = [self.phrases.place]
        excepted = nouns.with_contents([t for noun in phrases.excepted for t in noun.things])
        for noun in meant:
            self.draft.confidence *= noun.confidence
            if noun.group_name == EVERYTHING:
                self.draft.notes.append(f"background: {clause.quoted}")
                continue
            things = tuple(thing for thing in noun.things if thing not in excepted)
            part.prohibitions.append(Constraint(ConstraintKind.AVOID, things=things))
            if not clause.find(TIMES):
                self._left_alone |= nouns.with_contents(things if nouns.is_room(noun) else ())
                self._left_alone.update(things)

    def leave_alone(self, things: Collection[str]) -> None:
        """Take these things out of each task that is for others too."""
        for task in self.draft.tasks:
            task.exclude(things)

    def finish(self) -> None:
        """Take what is to be left alone out of the tasks, and the tasks' things out of that."""
        self.leave_alone(self._left_alone)
        # "Turn off this lamp, but do not touch the other lamps" does not forbid the first.
        needed = {t for task in self.draft.tasks if len(task.goals) == 1 for t in task.goals}
        for part in self.draft.parts:
            for index, entry in enumerate(part.prohibitions):
                rest = tuple(thing for thing in entry.things if thing not in needed)
                if rest and entry.kind == ConstraintKind.AVOID:
                    part.prohibitions[index] = replace(entry, things=rest)

    def _read_budget(self, text: str) -> None:
        amount = read_amount(text) or read_amount(in_english(text))
        resources = {entry.unit: name for name, entry in self.settings.file.resources.items()}
        resource = (resources | {"": MONEY}).get(amount.unit) if amount else None
        if amount and resource:
            budget = Constraint(ConstraintKind.BUDGET, resource=resource, amount=amount.value)
            self.draft.constraints.append(budget)
        else:
            self.draft.not_understood.append(text)

    def _means_of(self, span: Span) -> Noun:
        return self.phrases.references.resolve(span.text, Role.THINGS)

    def _avoid(self, things: tuple[str, ...]) -> None:
        if things:
            self.draft.constraints.append(Constraint(ConstraintKind.AVOID, things=things))

    def _keep(self, part: Part) -> None:
        """Read "leave the light on". Even the rule for a hazard must respect this."""
        role = part.clause.find(STATES)[0].role
        assert role is not None
        states = self.phrases.states
        phrases = self.phrases.read(part.clause.with_role(STATES, None))
        for noun in phrases.objects or self.phrases.things:
            things = [thing for thing in noun.things if states.holds(role, thing)]
            if not things and (noun.quantifier == ONE and len(noun.things) > 1):
                raise UnclearError(f"Which {noun.text} do you mean?", noun.things)
            for thing in things or noun.things:
                for literal in states.literals(role, thing)[:1]:
                    description = f"leave {thing} {role.removeprefix('is_')}"
                    self.draft.preserved.append(
                        Subtask(f"leave_{thing}", str(literal), description)
                    )
                self._left_alone.add(thing)
            # A door that stays open can still be used.
            if things and not self.phrases.references.nouns.is_door(noun):
                part.prohibitions.append(Constraint(ConstraintKind.AVOID, things=tuple(things)))
        if not part.prohibitions:
            self.draft.not_understood += [span.text for span in part.clause.find(TIMES)]

    def _rooms_to_keep_quiet(self, part: Part) -> list[str]:
        """Return the room of a remark that gives the reason, as "the baby is in the den" does."""
        nouns = self.phrases.references.nouns
        if chosen := [room for room in nouns.rooms if room in self.choices]:
            return chosen
        before, after = self.draft.neighbours(part)
        earlier = self.draft.parts[: self.draft.parts.index(part)][-1:]
        for other in (*before[::-1], *after, *earlier):
            if other.clause.act is Act.REMARK:
                reader = PhraseReader(self.phrases.references, self.phrases.states)
                reader.note_remark(other.clause)
                if reader.rooms:
                    return sorted(reader.rooms)
        raise UnclearError("Which room is to be kept quiet?", nouns.rooms)
