"""Deciding which tasks must be done before which."""

import itertools
import re
from collections.abc import Iterable

import networkx

from ros_value_planner.reasoner.requests.linking.draft import Draft, Part, Task
from ros_value_planner.reasoner.requests.reading.meaning import NOUNS, Role

# With these words, "after" and "before" refer to another clause, and do not open their own.
_REFERS_BACK = re.compile(r"\b(?:that|this|those|which|it|them)\b|wards?\b|hand\b")
_IS_DONE = re.compile(r"\s*(?:that|this|those|these|it|they|you)\b[\w' ]*(?:done|over|finished),")


def apply_order(draft: Draft) -> None:
    """Add the pairs of tasks that the words put in an order, and those that share a thing."""
    graph: networkx.DiGraph[Task] = networkx.DiGraph()
    graph.add_nodes_from(draft.tasks)

    def order(earlier: Iterable[Task], later: Iterable[Task]) -> None:
        for first, second in itertools.product(earlier, list(later)):
            # The most explicit words are read first, and the others do not contradict them.
            if first in graph and second in graph and not networkx.has_path(graph, second, first):
                graph.add_edge(first, second)

    marked = [(part, _marker_of(part)) for part in draft.parts if part.is_timed]
    for part, marker in marked:
        if marker in (Role.AFTER, Role.BEFORE):
            own, main = _subordinate_and_main(part, draft)
            order(*((own, main) if marker is Role.AFTER else (main, own)))
            if not (own and main):
                draft.not_understood.append(part.clause.quoted)
    for earlier, later in _sequences(marked):
        order(earlier, later)
    for part, marker in marked:
        if marker is Role.FIRST:
            order(_meant_tasks(part, draft), draft.tasks)
        elif marker is Role.LAST:
            order(draft.tasks, _meant_tasks(part, draft))
        if part.clause.has(Role.IN_ORDER):
            for first, second in itertools.pairwise(draft.tasks):
                order([first], [second])
    for first, second in itertools.combinations(draft.tasks, 2):
        if first.noun.about == second.noun.about and first.involves(second.noun.things):
            order(*(([second], [first]) if first.chore.entry.last else ([first], [second])))
    reduced = networkx.transitive_reduction(graph)
    draft.orders = [edge for edge in graph.edges if reduced.has_edge(*edge)]


def _marker_of(part: Part) -> Role | None:
    """Return the clause's word of order. AFTER and BEFORE are returned for a subordinate clause."""
    roles = [span.role for span in part.clause.spans]
    for index, (role, text) in enumerate(part.clause.spans):
        if role in (Role.AFTER, Role.BEFORE):
            opens_clause = NOUNS.isdisjoint(roles[:index]) and not _REFERS_BACK.search(text)
            rest = "".join(span.text for span in part.clause.spans[index + 1 :])
            if opens_clause and part.tasks and not _IS_DONE.match(rest):
                return role
            return Role.THEN if role is Role.AFTER else Role.FIRST
    return next((role for role in (Role.FIRST, Role.LAST, Role.THEN) if role in roles), None)


def _subordinate_and_main(part: Part, draft: Draft) -> tuple[list[Task], list[Task]]:
    """Return the tasks of a clause such as "before you mop", and those that it is about."""
    before, after = ([p for p in side if p.tasks] for side in draft.neighbours(part))
    own = list(part.tasks)
    opens_anew = re.match(r"(?:and|but|then|also|oh)\b", part.clause.text)
    if before and not (after and opens_anew):
        # In "once you have put the milk and the cheese away", one verb has two things.
        if after and after[0].clause.act is part.clause.act and part.clause.text[-1] != ",":
            own += after[0].tasks
        return own, before[-1].tasks
    # In "once you have washed up and wiped the table, ...", the comma ends the clause.
    if not part.clause.text.endswith(",") and len(after) > 1 and after[0].clause.text.endswith(","):
        own += after.pop(0).tasks
    earlier = [other for other in draft.parts[: draft.parts.index(part)] if other.tasks]
    return own, [task for other in after or earlier[-1:] for task in other.tasks]


def _sequences(marked: list[tuple[Part, Role | None]]) -> Iterable[tuple[list[Task], list[Task]]]:
    """Yield the tasks before each "then", with those that follow it in its sentence."""
    earlier: list[Task] = []
    current: list[Task] = []
    sentence = 0
    for part, marker in marked:
        if part.sentence != sentence:
            sentence = part.sentence
            earlier = []
        if marker is Role.THEN and current:
            earlier, current = current, []
        elif marker is Role.FIRST and part.tasks:
            earlier, current = [], []
        current += part.tasks
        yield earlier, part.tasks


def _meant_tasks(part: Part, draft: Draft) -> list[Task]:
    """Return the clause's tasks. For a lone "first", return those of the nearest clause."""
    before, after = draft.neighbours(part)
    earlier = draft.parts[: draft.parts.index(part)]
    nearest = (part, *before[::-1], *after, *earlier[::-1])
    return next((other.tasks for other in nearest if other.tasks), [])
