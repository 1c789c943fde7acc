"""The two roles that draft an agenda: the generator, and the adjuster after a failure."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ros_value_planner.language.interface import array_schema, enum_schema, object_schema
from ros_value_planner.messages.decisions import AdjustRequest
from ros_value_planner.messages.memory import Recalled
from ros_value_planner.messages.people import join_with_limit
from ros_value_planner.reasoner.deliberation import Deliberation
from ros_value_planner.reasoner.lookahead import search
from ros_value_planner.reasoner.lookahead.lookahead import Lookahead
from ros_value_planner.reasoner.lookahead.tasks import Task
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.subgoals import Subgoal

# The sources of a draft.
COURSE = "course"
MODEL = "model"
RULES = "rules"
RECALL = "recall"
ADJUSTER = "adjuster"
CRITIC = "critic"

# A small model takes seconds for each option, and does not choose better among more.
_OPTIONS_TO_CHOOSE_FROM = 5
_OPTIONS_TO_WRITE_FROM = 30
_MAX_SUBGOALS_WRITTEN = 8
# A prompt shows this many recalled subgoals, and this many of an option's effects.
_RECALLED_SUBGOALS_SHOWN = 2
_EFFECTS_SHOWN = 3
# The critique names this many of the tasks that the adjuster sets aside.
_SET_ASIDE_NAMED = 3

# A memory is taken to be of this home if this share of its subgoals exist here exactly.
_SAME_HOME_SHARE = 0.7

# A recalled order is followed for this many subgoals, or to its end, whichever scores best.
_PREFIX_LENGTHS = 1, 3

FOLLOWED = "the draft follows it"


class Draft(NamedTuple):
    """An order of tasks, and who proposed its start."""

    source: str
    order: list[Task]


async def draft(deliberation: Deliberation, lookahead: Lookahead, model_writes: bool) -> Draft:
    """Draft from the course if there is one, or else from the model's proposal. It may be empty."""
    course = lookahead.performed(lookahead.order_of(deliberation.situation.course))
    if course:
        return Draft(COURSE, course)
    if model_writes:
        proposed = await _let_model_write(deliberation, lookahead)
    else:
        tasks = first_of_each_rule(lookahead.viable())
        pick = await let_model_pick(deliberation, lookahead, "generator", tasks)
        proposed = [pick] if pick else []
    order = lookahead.performed(proposed)
    deliberation.proposals += len(proposed)
    deliberation.rejections += [
        f"{task.subgoal.description}: repeated, too late or no longer called for"
        for index, task in enumerate(proposed)
        if task not in order or task in proposed[:index]
    ]
    return Draft(MODEL if order else RULES, order)


async def adjust(deliberation: Deliberation, lookahead: Lookahead, failed: AdjustRequest) -> Draft:
    """Draft after a failure: rule out what needs the failed step, and look for another way."""
    blocked = lookahead.tasks_needing(failed.action)
    for task in blocked:
        lookahead.rule_out(task, f"it needs {failed.action}, which has failed", unreachable=True)
    if blocked:
        named = join_with_limit([task.subgoal.description for task in blocked], _SET_ASIDE_NAMED)
        deliberation.add_critique(f"others need {failed.action} too", f"set aside: {named}")

    viable = lookahead.viable()
    same_purpose = [task for task in viable if task.subgoal.purpose == failed.subgoal.purpose]
    pick = await let_model_pick(
        deliberation,
        lookahead,
        "adjuster",
        same_purpose or first_of_each_rule(viable),
        proposal=failed.subgoal.description,
        failure=failed.failure,
    )
    first = same_purpose[:1]
    if pick:
        deliberation.proposals += 1
        first = [pick]
    course = lookahead.order_of(deliberation.situation.course)
    return Draft(ADJUSTER, lookahead.performed([*first, *course]))


async def compare_with_recalled(
    deliberation: Deliberation, lookahead: Lookahead, own: Draft
) -> Draft:
    """Return a draft from a recalled scene if one scores more than `own`, or else `own`."""
    recalled = deliberation.situation.recalled
    if not recalled:
        return own
    orders: list[list[Task]] = await deliberation.think(
        lambda: [best_order_from(lookahead, entry) for entry in recalled]
    )
    best = max([own.order, *(order for order in orders if order)], key=lookahead.score)
    for entry, order in zip(recalled, orders, strict=True):
        if not order:
            deliberation.record_use(entry, "none of it is called for here")
        elif order is best:
            lead = lookahead.score(order) - lookahead.score(own.order)
            deliberation.record_use(entry, f"{FOLLOWED}, as that is better by {lead:.2f}")
        else:
            deliberation.record_use(entry, "passed over for a better draft")
    return own if best is own.order else Draft(RECALL, best)


def first_of_each_rule(tasks: Iterable[Task]) -> list[Task]:
    firsts: dict[str, Task] = {}
    for task in tasks:
        firsts.setdefault(task.subgoal.rule, task)
    return list(firsts.values())


async def let_model_pick(
    deliberation: Deliberation,
    lookahead: Lookahead,
    role: str,
    tasks: Sequence[Task],
    **fields: str,
) -> Task | None:
    """Return the model's pick among the first few tasks, or None if there is no choice or answer.

    `role` names the prompt, and `fields` are filled into it.
    """
    offered = _by_phrase(deliberation, tasks, _OPTIONS_TO_CHOOSE_FROM)
    if len(offered) < 2 or not deliberation.model.model_client.model:
        return None
    purposes = dict.fromkeys(f"{task.subgoal.purpose}." for task in offered.values())
    lines = [" ".join(purposes)]
    experience = _experience_lines(deliberation, lookahead)
    if deliberation.shows_consequences:
        options = (f"- {words}: {_consequences(lookahead, t)}" for words, t in offered.items())
        lines.append(deliberation.prompts.fill("consequences", options="\n".join(options)))
    prompt = deliberation.prompt(role, situation="\n".join([*lines, *experience]), **fields)
    index = await deliberation.model.choose(role, prompt, list(offered))
    return None if index is None else list(offered.values())[index]


async def _let_model_write(deliberation: Deliberation, lookahead: Lookahead) -> list[Task]:
    """Return the tasks of a whole agenda that the model writes, or none."""
    offered = _by_phrase(deliberation, lookahead.viable(), _OPTIONS_TO_WRITE_FROM)
    if len(offered) < 2:
        return []
    lines = []
    for phrase, task in offered.items():
        line = f"- {phrase} ({lookahead.options[task].seconds:.0f} s): {task.subgoal.purpose}"
        if deliberation.shows_consequences:
            line += f"; {_consequences(lookahead, task)}"
        lines.append(line)
    if deliberation.model.model_client.model:
        lines += _experience_lines(deliberation, lookahead)
    minutes = f"{lookahead.scoring.horizon / 60:.0f}"
    prompt = deliberation.prompt("agenda", options="\n".join(lines), minutes=minutes)
    schema = object_schema(
        agenda=array_schema(enum_schema(list(offered)), 1, _MAX_SUBGOALS_WRITTEN)
    )
    max_tokens = _MAX_SUBGOALS_WRITTEN * max(len(phrase.encode()) for phrase in offered)
    reply = await deliberation.model.write("agenda", prompt, schema, max_tokens)
    return [offered[phrase] for phrase in reply["agenda"]] if reply else []


def _by_phrase(deliberation: Deliberation, tasks: Iterable[Task], limit: int) -> dict[str, Task]:
    """Return the first tasks by their descriptions in plain words, without repeats."""
    phrases: dict[str, Task] = {}
    for task in tasks:
        phrases.setdefault(deliberation.in_plain_words(task.subgoal.description), task)
    return dict(list(phrases.items())[:limit])


def _experience_lines(deliberation: Deliberation, lookahead: Lookahead) -> list[str]:
    """Describe the nearest useful recalled scene for a prompt, if there is one.

    It is described by this home's tasks, so no text from the memory reaches the model.
    """
    for recalled in deliberation.situation.recalled:
        if order := tasks_for_recalled(lookahead, recalled.subgoals[:_RECALLED_SUBGOALS_SHOWN]):
            deliberation.record_use(recalled, "the model was told of it")
            subgoals = ", then ".join(task.subgoal.description for task in order)
            return [deliberation.prompts.fill("experience", subgoals=subgoals)]
    return []


def _consequences(lookahead: Lookahead, task: Task) -> str:
    """Describe for a prompt what a task leads to: its own goal first, then its side effects."""
    option = lookahead.options[task]
    changes, opened = lookahead.effects(task)
    changes.sort(key=lambda literal: (literal not in task.want.goal, not literal.positive))
    parts = [f"takes {option.seconds:.0f} s"]
    parts += [_describe_change(change) for change in changes[:_EFFECTS_SHOWN]]
    if opened:
        parts.append(f"it can then {opened[0].subgoal.description}")
    for dimension, gain in option.gains.items():
        if gain < 0:
            parts.append(f"bad for {dimension.replace('_', ' ')}")
    return "; ".join(parts)


def _describe_change(literal: Literal) -> str:
    subject, *others = literal.fact.arguments or ("the robot",)
    verb = "is" if literal.positive else "is no longer"
    return " ".join([subject, verb, literal.fact.name.replace("_", " "), *others])


def tasks_for_recalled(lookahead: Lookahead, subgoals: Sequence[Subgoal]) -> list[Task]:
    """Return the tasks for recalled subgoals. The result is empty if none of them is open here.

    In the same home these are the same subgoals. In another home, each is replaced by the best
    task of its rule.
    """
    existing = sum(bool(lookahead.order_of([subgoal])) for subgoal in subgoals)
    if existing >= _SAME_HOME_SHARE * max(len(subgoals), 3):
        return lookahead.performed(lookahead.order_of(subgoals))
    order: list[Task] = []
    for subgoal in subgoals:
        same_rule = [task for task in lookahead.tasks if task.subgoal.rule == subgoal.rule]
        if best := search.best_next(lookahead.projector, same_rule, order):
            order.append(best)
    return order


def best_order_from(lookahead: Lookahead, recalled: Recalled) -> list[Task]:
    """Return the best full order that starts as the recalled one did, or an empty one."""
    order = tasks_for_recalled(lookahead, recalled.subgoals)
    if not order:
        return []
    prefixes = dict.fromkeys(tuple(order[:length]) for length in (*_PREFIX_LENGTHS, len(order)))
    orders = (
        search.fill_greedily(lookahead.projector, lookahead.tasks, prefix) for prefix in prefixes
    )
    return max(orders, key=lookahead.score)


def describe_uses(
    recalled: Sequence[Recalled], uses: Mapping[Recalled, Sequence[str]]
) -> tuple[str, ...]:
    """Say how each recalled scene was used. The one that the draft follows comes first."""
    lines = []
    for entry in recalled:
        first = entry.subgoals[0].description if entry.subgoals else "wait"
        where = f"scene {entry.scene} of trace {entry.trace}, {entry.distance:.2f} away"
        use = "; ".join(uses.get(entry, ["not used"]))
        lines.append(f"{where}, where it chose to {first}: {use}")
    return tuple(sorted(lines, key=lambda line: FOLLOWED not in line))
