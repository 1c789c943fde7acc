"""Clauses that ask for nothing new: they head a list, or give earlier tasks a time or a turn."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ros_value_planner.reasoner.requests.words import cues
from ros_value_planner.reasoner.requests.words.clauses import SUBORDINATE, Clause
from ros_value_planner.reasoner.requests.words.draft import Draft
from ros_value_planner.reasoner.requests.words.numbers import VALUES
from ros_value_planner.reasoner.requests.words.ordering import Ordering
from ros_value_planner.reasoner.requests.words.parts import Parts
from ros_value_planner.reasoner.requests.words.tasks import Task
from ros_value_planner.reasoner.requests.words.timing import Timing
from ros_value_planner.world.requests.model import ConstraintKind

_POSITION = re.compile(r"(?:the )?(?:(first|last) (one|two|three|four)|(former|latter))")


@dataclass(frozen=True)
class Placing:
    draft: Draft
    timing: Timing
    ordering: Ordering
    items: Collection[str]
    resources: Collection[str]

    def reads(self, clause: Clause, parts: Parts, rest: Sequence[Clause]) -> bool:
        """Whether it is such a clause, and so has now been read."""
        if clause.has_only(cues.BUDGETING) and clause.says(cues.OVERSPENDING) and not clause.times:
            return any(c.kind == ConstraintKind.BUDGET for c in self.draft.constraints)
        if tasks := self._by_position(clause):
            self.timing.alone(clause, tasks)
            return True
        if len(parts.phrases) != 1:
            return False
        if clause.is_linked_by(*SUBORDINATE):
            is_named = clause.says("^(?:you touch )?(?:the |my )?N$") and not clause.times
            known = self.draft.about(clause.nouns * bool(is_named and self.ordering.sentence.run))
            for task in known[:1]:
                self.ordering.add(task, clause, is_elliptic=False)
            return bool(known)
        noun = parts.phrases[0].noun
        if self._is_put_in_order(clause, parts, rest):
            return True
        if not (clause.nouns and {*parts.head, *parts.tail} <= cues.PLACING):
            return False
        things, listed = set(noun.things), [n for other in rest[:1] for n in other.nouns[:1]]
        is_budget = noun.text in self.resources and any(other.amounts for other in rest[:1])
        is_list = noun.name and any(things.intersection(n.things) for n in listed)
        if clause.is_a_heading and (is_budget or is_list):
            self.timing.alone(clause)
            return True
        tasks = self.draft.about([noun])
        is_wished = clause.says("want|need|like|have|get") and things <= set(self.items)
        if not tasks or (is_wished and not any(task.chore.entry.last for task in tasks)):
            return False
        self.timing.alone(clause, tasks)
        return self.ordering.alone(clause) or bool(clause.times) or clause.says("second|third")

    def _is_put_in_order(self, clause: Clause, parts: Parts, rest: Sequence[Clause]) -> bool:
        """As by the first words of "the plant comes before the table", when both are known."""
        following = next((other for other in rest[:1] if other.sentence == clause.sentence), None)
        if clause.times or not (following and following.is_linked_by(*SUBORDINATE)):
            return False
        allowed = (
            cues.PLACING | {"come", "start"} | ({"not"} if "until" in following.links else set())
        )
        tasks = self.draft.about([parts.phrases[0].noun])
        is_of_a_task = bool(tasks and following.nouns) and not clause.says("want|need|like|get")
        if is_of_a_task and not following.times and {*parts.head, *parts.tail} <= allowed:
            self.ordering.sentence.run = tasks
            return True
        return False

    def _by_position(self, clause: Clause) -> list[Task]:
        """As in "the first two by five"."""
        if not (clause.times and (match := _POSITION.fullmatch(clause.outline))):
            return []
        count, tasks = VALUES.get(match[2], 1), self.draft.tasks
        return tasks[:count] if match[1] == "first" or match[3] == "former" else tasks[-count:]
