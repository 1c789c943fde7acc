"""Deciding which tasks must be done before which others."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product

from ros_value_planner.reasoner.requests.words.clause_types import TIME_WORDS
from ros_value_planner.reasoner.requests.words.clauses import (
    AFTER,
    BEFORE,
    BEFOREHAND,
    SUBORDINATE,
    THEN,
    Clause,
)
from ros_value_planner.reasoner.requests.words.draft import Draft, MatchStrength, Task
from ros_value_planner.reasoner.requests.words.english import either
from ros_value_planner.reasoner.requests.words.nouns import ANY

_FIRST = either("first; firstly; (?:start|begin) (?:with|by); anything else")
_LAST = either("last; lastly; finally; at the end; finish (?:up )?with")
_NEXT = "^(?:next|secondly|second)|later|(?:second|third)$"
_THE_OTHERS = r"them|those|these|the (?:rest|others?)(?: \w+)?|everything(?: else)?"
_THE_ONE_BEFORE = "it|this|you do(?: it| that| so)?"
_REFERENCE_TO_TASKS = (
    rf"^(?:(?:either|any|both|all) )?(?:of )?(?:{_THE_OTHERS}|{_THE_ONE_BEFORE})$"
    r"|^you (?:are|have) (?:done|finished)$"
)
# After "and", these links belong to the next main clause: "..., and once it is dry, put it away".
_OPENING = "once", "when", "as soon as", "after", "before"
_COMMAND = r"^(?!N|the|my)\w+(?<!ed)(?<!ing) (?:the|me|my|N)"


@dataclass
class Sentence:
    """What is known about the order of the tasks in the sentence that is being read."""

    number: int = -1
    tasks: list[Task] = field(default_factory=list)
    # These are the last task and the tasks that share its verb.
    verb_group: list[Task] = field(default_factory=list)
    # The next tasks must come after the predecessors, and before the successors.
    predecessors: list[Task] = field(default_factory=list)
    successors: list[Task] = field(default_factory=list)
    # This is the link of the subordinate clause that is being read, such as "before".
    link: str = ""
    # The subordinate clause comes before its main clause.
    is_subordinate_first: bool = False
    tasks_before_subordinate: int = 0


@dataclass
class OrderReader:
    """Adds tasks to the draft, together with the order that the words give them."""

    draft: Draft
    sentence: Sentence = field(default_factory=Sentence)
    # These are the tasks of the last sentence that had any.
    _previous: list[Task] = field(default_factory=list)
    # These tasks were asked for "first" or "last".
    _first: list[Task] = field(default_factory=list)
    _last: list[Task] = field(default_factory=list)

    def begin_sentence(self, number: int) -> None:
        self._previous = self.sentence.tasks or self._previous
        self.sentence = Sentence(number)

    def add_task(self, task: Task, clause: Clause, is_elliptic: bool) -> Task:
        """Add and return the task. If it repeats an earlier task, return that one instead.

        `is_elliptic` says that the clause borrows the verb of the previous task.
        """
        sentence = self.sentence
        repeated = self._find_repeated(task, clause)
        if repeated is None:
            self._order_by_shared_things(task, clause)
            self.draft.tasks.append(task)
            covered = []
        else:
            covered = [known for known in self.draft.tasks if _is_part_of(known, task)]
            task = repeated
        task.sentence = clause.sentence

        before = [other for other in sentence.tasks or self._previous if other is not task]
        self._read_links(clause, before)
        for predecessor in sentence.predecessors:
            self._set_order(predecessor, task)
        for successor in sentence.successors:
            self._set_order(task, successor)
        self._mark_first_or_last([task], clause)

        same_verb = sentence.verb_group if is_elliptic else []
        sentence.verb_group = list(dict.fromkeys([*same_verb, *covered, task]))
        if repeated is None or clause.is_linked_by(*SUBORDINATE):
            sentence.tasks.append(task)
        return task

    def read_order_clause(self, clause: Clause, it: Sequence[Task] = ()) -> bool:
        """Read a clause such as "the dishes first". Return False if it does not give an order.

        `it` has the tasks that a pronoun in the clause refers to.
        """
        tasks = self.draft.tasks
        if clause.matches("(?:that|this) order"):
            self.draft.orders += pairwise(tasks)
            return True
        if self._read_reference_to_others(clause):
            return True
        if clause.has_only(TIME_WORDS) and not clause.times and clause.is_linked_by(*AFTER):
            self.sentence.predecessors = list(self.sentence.tasks or self._previous)
            return True
        named = self.draft.tasks_for(clause.nouns) if clause.nouns else list(it) or tasks[-1:]
        return self._mark_first_or_last(named, clause) and bool(named or not clause.nouns)

    def finish(self) -> None:
        """Order the tasks that were asked for "first" or "last" against all the others."""
        rest = [task for task in self.draft.tasks if task not in (*self._first, *self._last)]
        pairs = [*product(self._first, [*rest, *self._last]), *product(rest, self._last)]
        self._add_unless_contradicted((a, b) for a, b in pairs if a is not b)

    def _set_order(self, first: Task, second: Task) -> None:
        """Add an order that was stated. It replaces the opposite order, which was only assumed."""
        if first is second:
            return
        if (second, first) in self.draft.orders:
            self.draft.orders.remove((second, first))
        self.draft.orders.append((first, second))

    def _add_unless_contradicted(self, pairs: Iterable[tuple[Task, Task]]) -> None:
        self.draft.orders += [(a, b) for a, b in pairs if (b, a) not in self.draft.orders]

    def _read_reference_to_others(self, clause: Clause) -> bool:
        """Read the end of "wash the mug ahead of it", or of "shut it when you are done"."""
        group = self.sentence.verb_group
        is_subordinate = len(clause.links) == 1 and clause.links[0] in SUBORDINATE
        if not (group and is_subordinate and clause.matches(_REFERENCE_TO_TASKS)):
            return False
        others = [task for task in self.draft.tasks if task not in group]
        if clause.matches(f"^(?:{_THE_ONE_BEFORE})$"):
            others = others[-1:]
        if clause.links[0] in BEFORE:
            self._add_unless_contradicted(product(group, others))
        else:
            self._add_unless_contradicted(product(others, group))
        return True

    def _find_repeated(self, task: Task, clause: Clause) -> Task | None:
        """Return the earlier task that this one only mentions again, if there is one."""
        gives_time_or_order = (
            clause.times or clause.is_linked_by(*SUBORDINATE) or clause.matches(f"{_FIRST}|{_LAST}")
        )
        has_destination = task.place or task.chore.entry.last
        is_vague = task.strength < MatchStrength.OWN_VERB and not has_destination
        for known in reversed(self.draft.tasks):
            is_within = set(known.goals) <= set(task.goals) and _shares_things(known, task)
            if gives_time_or_order and is_within and (is_vague or task.chore is known.chore):
                return known
            if known.goal_texts()[-1] == task.goal_texts()[-1]:
                return known
        return None

    def _order_by_shared_things(self, task: Task, clause: Clause) -> None:
        """Order a new task against the earlier tasks on the same things.

        An earlier task that only led up to it, as "fetch it" does, is replaced by it.
        """
        draft = self.draft
        # Things are put in a machine before the machine is run.
        draft.orders += [(known, task) for known in draft.tasks if known.place in task.noun.things]
        others = []
        for known in reversed([known for known in draft.tasks if _shares_things(known, task)]):
            if _is_replaced_by(known, task, clause):
                task.start = known.start
                task.end = known.end
                draft.tasks.remove(known)
                if known in self._first:
                    self._first.append(task)
            elif task.chore is not known.chore:
                others.append(known)
        if others:
            latest = others[0]
            draft.orders.append((task, latest) if latest.chore.entry.last else (latest, task))

    def _read_links(self, clause: Clause, before: list[Task]) -> None:
        """Set the predecessors and successors of this clause's task, and of those joined to it.

        `before` has the tasks that were mentioned just before it.
        """
        sentence = self.sentence
        links = {*clause.links, *clause.trailing_links}
        subordinate_link = next((link for link in clause.links if link in SUBORDINATE), "")
        if subordinate_link:
            self._begin_subordinate(clause, subordinate_link, before)
            return
        if links.intersection(THEN) or "after" in clause.trailing_links or clause.matches(_NEXT):
            self._order_next_tasks(before, come_after=True)
        elif links.intersection(BEFOREHAND) and not clause.matches(_FIRST):
            self._order_next_tasks(before[-1:], come_after=False)
        elif sentence.link and not _continues_subordinate(clause, sentence):
            subordinate_tasks = []
            if sentence.is_subordinate_first:
                subordinate_tasks = sentence.tasks[sentence.tasks_before_subordinate :]
            self._order_next_tasks(subordinate_tasks, come_after=sentence.link not in BEFORE)
        else:
            return
        sentence.link = ""

    def _begin_subordinate(self, clause: Clause, link: str, before: list[Task]) -> None:
        sentence = self.sentence
        is_afterthought = "but" in clause.links or (before and link.startswith(("not", "only")))
        starts_again = link in _OPENING and clause.is_linked_by("and", "then")
        sentence.is_subordinate_first = starts_again or not (sentence.verb_group or is_afterthought)
        sentence.link = link
        sentence.tasks_before_subordinate = len(sentence.tasks)
        main_tasks = [] if sentence.is_subordinate_first else sentence.verb_group or before
        is_result = link == "until" and clause.matches("^(?:it|they) (?:is|are)")
        self._order_next_tasks(main_tasks, come_after=link in BEFORE or is_result)

    def _order_next_tasks(self, tasks: list[Task], *, come_after: bool) -> None:
        """Make the next tasks come after `tasks`, or else before them."""
        self.sentence.predecessors = list(tasks) if come_after else []
        self.sentence.successors = [] if come_after else list(tasks)

    def _mark_first_or_last(self, tasks: list[Task], clause: Clause) -> bool:
        """Mark the tasks if the clause says "first" or "last". Return whether it does."""
        is_first = clause.matches(_FIRST)
        is_last = clause.matches(_LAST)
        if is_first:
            self._first += tasks
        if is_last:
            self._last += tasks
        return is_first or is_last


def _continues_subordinate(clause: Clause, sentence: Sentence) -> bool:
    if clause.links == [","]:
        return not sentence.is_subordinate_first and clause.matches("^(?:the |my )?N$")
    return clause.links == ["and"] and not clause.matches(_COMMAND)


def _is_replaced_by(known: Task, task: Task, clause: Clause) -> bool:
    """Return whether `task` makes `known` needless, as in "fetch it and put it on the table"."""
    entry = known.chore.entry
    only_fetches = entry.last and (known.strength < MatchStrength.OWN_VERB or not entry.fresh)
    leads_to_task = only_fetches and bool(task.place) and known.sentence == clause.sentence
    return (entry.yields or leads_to_task) and set(known.goals) <= set(task.goals)


def _is_part_of(part: Task, whole: Task) -> bool:
    return part.chore is whole.chore and set(part.goals) <= set(whole.goals)


def _shares_things(first: Task, second: Task) -> bool:
    """Return whether the tasks are about the same things.

    Making tea in any cup is not related to washing some of the cups.
    """
    abouts = {first.noun.about, second.noun.about}
    quantifiers = (first.noun.quantifier, second.noun.quantifier)
    is_unrelated = len(abouts) > 1 and ("" not in abouts or ANY in quantifiers)
    return bool(first.noun.things) and first.involves(second.goals) and not is_unrelated
