"""The generator: it drafts an agenda, from its course, the model's proposal or experience."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ros_value_planner.language.port import list_of, one_of, record
from ros_value_planner.messages.memory import Recalled
from ros_value_planner.reasoner.agenda.experience import (
    FOLLOWED,
    carried_over,
    completed,
    precedents,
)
from ros_value_planner.reasoner.deliberation import Deliberation
from ros_value_planner.reasoner.lookahead.consequences import consequences
from ros_value_planner.reasoner.lookahead.outlook import Outlook
from ros_value_planner.reasoner.lookahead.tasks import Task

# A small model takes seconds for each option, and chooses no better among more.
_OPTIONS_TO_CHOOSE_FROM = 5
_OPTIONS_TO_WRITE_FROM = 30
_SUBGOALS_WRITTEN = 8

COURSE, MODEL, RULES, ADJUSTER, CRITIC = "course", "model", "rules", "adjuster", "critic"
RECALL = "recall"
_RECALLED_TOLD = 2


class Draft(NamedTuple):
    source: str
    order: list[Task]


async def draft(deliberation: Deliberation, outlook: Outlook, model_writes: bool) -> Draft:
    if course := outlook.performed(outlook.order_of(deliberation.situation.course)):
        return Draft(COURSE, course)
    if model_writes:
        proposed = await _written(deliberation, outlook)
    else:
        pick = await model_pick(deliberation, outlook, "generator", varied(outlook.viable()))
        proposed = [pick] if pick else []
    order = outlook.performed(proposed)
    deliberation.proposals += len(proposed)
    deliberation.rejections += [
        f"{task.subgoal.description}: repeated, too late or no longer called for"
        for index, task in enumerate(proposed)
        if task not in order or task in proposed[:index]
    ]
    return Draft(MODEL if order else RULES, order)


async def with_experience(deliberation: Deliberation, outlook: Outlook, own: Draft) -> Draft:
    """`own`, or a recalled order if that is projected to be better. Both are filled up."""

    def drafts() -> list[tuple[Recalled, list[Task]]]:
        found = precedents(outlook, deliberation.situation.recalled)
        return [(recalled, order and completed(outlook, order)) for recalled, order in found]

    found = await deliberation.think(drafts) if deliberation.situation.recalled else []
    best = max((own.order, *(order for _, order in found if order)), key=outlook.score)
    for recalled, order in found:
        lead = outlook.score(order) - outlook.score(own.order)
        if not order:
            deliberation.note(recalled, "none of it is called for here")
        elif order is best:
            deliberation.note(recalled, f"{FOLLOWED}, as that is better by {lead:.2f}")
        else:
            deliberation.note(recalled, "passed over for a better draft")
    return own if best is own.order else Draft(RECALL, best)


def varied(tasks: Iterable[Task]) -> list[Task]:
    """The first of each rule."""
    firsts: dict[str, Task] = {}
    for task in tasks:
        firsts.setdefault(task.subgoal.rule, task)
    return list(firsts.values())


async def model_pick(
    deliberation: Deliberation, outlook: Outlook, role: str, tasks: Sequence[Task], **fields: str
) -> Task | None:
    offered = _by_phrase(deliberation, tasks, _OPTIONS_TO_CHOOSE_FROM)
    if len(offered) < 2 or not deliberation.model.advisor.model:
        return None
    told = [_purposes(offered.values()), *_experience(deliberation, outlook)]
    if deliberation.shows_consequences:
        lines = (f"- {phrase}: {consequences(outlook, task)}" for phrase, task in offered.items())
        told.insert(1, deliberation.prompts.fill("consequences", options="\n".join(lines)))
    prompt = deliberation.prompt(role, situation="\n".join(told), **fields)
    index = await deliberation.model.choose(role, prompt, list(offered))
    return None if index is None else list(offered.values())[index]


async def _written(deliberation: Deliberation, outlook: Outlook) -> list[Task]:
    offered = _by_phrase(deliberation, outlook.viable(), _OPTIONS_TO_WRITE_FROM)
    if len(offered) < 2:
        return []
    lines = [
        f"- {phrase} ({outlook.options[task].seconds:.0f} s): {task.subgoal.purpose}"
        + f"; {consequences(outlook, task)}" * deliberation.shows_consequences
        for phrase, task in offered.items()
    ]
    lines += _experience(deliberation, outlook) if deliberation.model.advisor.model else []
    minutes = f"{outlook.walker.terms.horizon / 60:.0f}"
    prompt = deliberation.prompt("agenda", options="\n".join(lines), minutes=minutes)
    schema = record(agenda=list_of(one_of(list(offered)), 1, _SUBGOALS_WRITTEN))
    longest = max(len(phrase.encode()) for phrase in offered)
    reply = await deliberation.model.write("agenda", prompt, schema, longest * _SUBGOALS_WRITTEN)
    return [offered[phrase] for phrase in reply["agenda"]] if reply else []


def _experience(deliberation: Deliberation, outlook: Outlook) -> list[str]:
    """The nearest that is of use, in this home's terms. No text of the memory's is shown."""
    for recalled in deliberation.situation.recalled:
        if order := carried_over(outlook, recalled.subgoals[:_RECALLED_TOLD]):
            deliberation.note(recalled, "the model was told of it")
            subgoals = ", then ".join(task.subgoal.description for task in order)
            return [deliberation.prompts.fill("experience", subgoals=subgoals)]
    return []


def _by_phrase(deliberation: Deliberation, tasks: Iterable[Task], limit: int) -> dict[str, Task]:
    phrases: dict[str, Task] = {}
    for task in tasks:
        phrases.setdefault(deliberation.spoken(task.subgoal.description), task)
    return dict(list(phrases.items())[:limit])


def _purposes(tasks: Iterable[Task]) -> str:
    return " ".join(dict.fromkeys(f"{task.subgoal.purpose}." for task in tasks))
