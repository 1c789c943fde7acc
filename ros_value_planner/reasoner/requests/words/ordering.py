"""Which tasks must come before which."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product

from ros_value_planner.reasoner.requests.words import cues
from ros_value_planner.reasoner.requests.words.clauses import (
    AFTER,
    BEFORE,
    BEFOREHAND,
    SUBORDINATE,
    THEN,
    Clause,
)
from ros_value_planner.reasoner.requests.words.draft import Draft
from ros_value_planner.reasoner.requests.words.english import either
from ros_value_planner.reasoner.requests.words.nouns import ANY
from ros_value_planner.reasoner.requests.words.tasks import SPOKEN, Task

_FIRST = either("first; firstly; (?:start|begin) (?:with|by); anything else")
_LAST = either("last; lastly; finally; at the end; finish (?:up )?with")
_NEXT = "^(?:next|secondly|second)|later|(?:second|third)$"
_THE_OTHERS = r"them|those|these|the (?:rest|others?)(?: \w+)?|everything(?: else)?"
_THE_ONE_BEFORE = "it|this|you do(?: it| that| so)?"
_WHAT_WAS_SAID = (
    rf"^(?:(?:either|any|both|all) )?(?:of )?(?:{_THE_OTHERS}|{_THE_ONE_BEFORE})$"
    r"|^you (?:are|have) (?:done|finished)$"
)
# After "and", these look ahead to a new main clause: "..., and once it is dry, put it away".
_OPENING = "once", "when", "as soon as", "after", "before"
_COMMAND = r"^(?!N|the|my)\w+(?<!ed)(?<!ing) (?:the|me|my|N)"


@dataclass
class Sentence:
    number: int = -1
    tasks: list[Task] = field(default_factory=list)
    # The tasks that share a verb with the last one.
    run: list[Task] = field(default_factory=list)
    # The tasks to come must follow these, and precede those.
    earlier: list[Task] = field(default_factory=list)
    later: list[Task] = field(default_factory=list)
    # The link of the subordinate clause that is being read, and whether that opens the sentence.
    link: str = ""
    opens_with_it: bool = False
    # How many tasks came before that clause.
    opened_at: int = 0


@dataclass
class Ordering:
    draft: Draft
    sentence: Sentence = field(default_factory=Sentence)
    _previous: list[Task] = field(default_factory=list)
    _first: list[Task] = field(default_factory=list)
    _last: list[Task] = field(default_factory=list)

    def begin(self, number: int) -> None:
        self._previous = self.sentence.tasks or self._previous
        self.sentence = Sentence(number)

    def add(self, task: Task, clause: Clause, is_elliptic: bool) -> Task:
        """The task that it is, which may have been spoken of before."""
        known, sentence = self._known(task, clause), self.sentence
        if known is None:
            self._follow_on(task, clause)
            self.draft.tasks.append(task)
        covered = [t for t in self.draft.tasks if known and _is_part_of(t, task)]
        task = known or task
        task.sentence = clause.sentence
        self._relate(
            clause, [other for other in sentence.tasks or self._previous if other is not task]
        )
        pairs = [*product(sentence.earlier, [task]), *product([task], sentence.later)]
        for first, second in (pair for pair in pairs if pair[0] is not pair[1]):
            if (second, first) in self.draft.orders:  # which was only assumed
                self.draft.orders.remove((second, first))
            self.draft.orders.append((first, second))
        self._rank([task], clause)
        sentence.run = list(dict.fromkeys([*sentence.run * is_elliptic, *covered, task]))
        sentence.tasks += [task] * (known is None or clause.is_linked_by(*SUBORDINATE))
        return task

    def alone(self, clause: Clause, it: Sequence[Task] = ()) -> bool:
        """Whether it only gives an order: "the dishes first", "when that is done"."""
        tasks = self.draft.tasks
        if clause.says("(?:that|this) order"):
            self.draft.orders += pairwise(tasks)
            return True
        if self._is_placed_among_others(clause):
            return True
        if clause.has_only(cues.TIMING) and not clause.times and clause.is_linked_by(*AFTER):
            self.sentence.earlier = list(self.sentence.tasks or self._previous)
            return True
        named = self.draft.about(clause.nouns) if clause.nouns else list(it) or tasks[-1:]
        return self._rank(named, clause) and bool(named or not clause.nouns)

    def finish(self) -> None:
        draft = self.draft
        rest = [task for task in draft.tasks if task not in (*self._first, *self._last)]
        pairs = [*product(self._first, [*rest, *self._last]), *product(rest, self._last)]
        draft.orders += [(a, b) for a, b in pairs if a is not b and (b, a) not in draft.orders]

    def _is_placed_among_others(self, clause: Clause) -> bool:
        """As by the last words of "wash the mug ahead of it", and "shut it when you are done"."""
        run, links = self.sentence.run, clause.links
        if not (
            run and len(links) == 1 and links[0] in SUBORDINATE and clause.says(_WHAT_WAS_SAID)
        ):
            return False
        others = [task for task in self.draft.tasks if task not in run]
        others = others[-1:] if clause.says(f"^(?:{_THE_ONE_BEFORE})$") else others
        pairs = product(run, others) if links[0] in BEFORE else product(others, run)
        self.draft.orders += [(a, b) for a, b in pairs if (b, a) not in self.draft.orders]
        return True

    def _known(self, task: Task, clause: Clause) -> Task | None:
        is_placed = (
            clause.times or clause.is_linked_by(*SUBORDINATE) or clause.says(f"{_FIRST}|{_LAST}")
        )
        is_vague = task.strength < SPOKEN and not (task.place or task.chore.entry.last)
        for known in reversed(self.draft.tasks):
            is_within = set(known.goals) <= set(task.goals) and _shares_things(known, task)
            is_repeated = is_placed and is_within and (is_vague or task.chore is known.chore)
            if is_repeated or known.goal_texts()[-1] == task.goal_texts()[-1]:
                return known
        return None

    def _follow_on(self, task: Task, clause: Clause) -> None:
        """A second task on one thing follows the first, or is where "fetch it" was leading."""
        others = []
        # What was put in a machine is there before the machine is run.
        self.draft.orders += [(t, task) for t in self.draft.tasks if t.place in task.noun.things]
        for known in reversed([t for t in self.draft.tasks if _shares_things(t, task)]):
            entry = known.chore.entry
            is_lead = known.strength < SPOKEN or not entry.fresh
            is_fetched = entry.last and is_lead and task.place and known.sentence == clause.sentence
            if (entry.yields or is_fetched) and set(known.goals) <= set(task.goals):
                task.start, task.end = known.start, known.end
                self.draft.tasks.remove(known)
                self._first += [task] * (known in self._first)
            elif task.chore is not known.chore:
                others.append(known)
        self.draft.orders += [(task, t) if t.chore.entry.last else (t, task) for t in others[:1]]

    def _relate(self, clause: Clause, before: list[Task]) -> None:
        """Say what this clause's task, and those joined to it, must follow and precede."""
        sentence, links = self.sentence, {*clause.links, *clause.closers}
        earlier, later = sentence.earlier, sentence.later
        if link := next((link for link in clause.links if link in SUBORDINATE), ""):
            is_afterthought = "but" in clause.links or (before and link.startswith(("not", "only")))
            is_afresh = link in _OPENING and clause.is_linked_by("and", "then")
            sentence.opens_with_it = is_afresh or not (sentence.run or is_afterthought)
            sentence.link, sentence.opened_at = link, len(sentence.tasks)
            main = [] if sentence.opens_with_it else sentence.run or before
            is_result = link == "until" and clause.says("^(?:it|they) (?:is|are)")
            earlier, later = (main, []) if link in BEFORE or is_result else ([], main)
        elif links.intersection(THEN) or "after" in clause.closers or clause.says(_NEXT):
            sentence.link, earlier, later = "", before, []
        elif links.intersection(BEFOREHAND) and not clause.says(_FIRST):
            sentence.link, earlier, later = "", [], before[-1:]
        elif sentence.link and not _is_listed(clause, sentence):
            opening = sentence.tasks[sentence.opened_at :] * sentence.opens_with_it
            earlier, later = ([], opening) if sentence.link in BEFORE else (opening, [])
            sentence.link = ""
        sentence.earlier, sentence.later = list(earlier), list(later)

    def _rank(self, tasks: list[Task], clause: Clause) -> bool:
        is_first, is_last = clause.says(_FIRST), clause.says(_LAST)
        self._first += tasks * is_first
        self._last += tasks * is_last
        return is_first or is_last


def _is_listed(clause: Clause, sentence: Sentence) -> bool:
    """Whether it goes on with the subordinate clause."""
    if clause.links == [","]:
        return not sentence.opens_with_it and clause.says("^(?:the |my )?N$")
    return clause.links == ["and"] and not clause.says(_COMMAND)


def _is_part_of(part: Task, whole: Task) -> bool:
    return part.chore is whole.chore and set(part.goals) <= set(whole.goals)


def _shares_things(first: Task, second: Task) -> bool:
    """A tea in any cup has nothing to do with washing some of them."""
    abouts, takes = {first.noun.about, second.noun.about}, (first.noun.take, second.noun.take)
    is_apart = len(abouts) > 1 and ("" not in abouts or ANY in takes)
    return bool(first.noun.things) and first.is_about(second) and not is_apart
