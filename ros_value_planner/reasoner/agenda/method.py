"""The default method: the generator or the adjuster drafts an agenda, and the critic reviews it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from ros_value_planner import plugins
from ros_value_planner.messages.decisions import Agenda, Option
from ros_value_planner.reasoner.agenda import generator
from ros_value_planner.reasoner.agenda.critic import Critic
from ros_value_planner.reasoner.agenda.generator import (
    ADJUSTER,
    COURSE,
    CRITIC,
    MODEL,
    RECALL,
    RULES,
    Draft,
)
from ros_value_planner.reasoner.deliberation import Conclusion, Deliberation
from ros_value_planner.reasoner.lookahead import search
from ros_value_planner.reasoner.lookahead.lookahead import Lookahead

# A new agenda gets this many times the search tries. A course has already been searched before.
_NEW_AGENDA_EFFORT = 5
_GROUNDS_BY_SOURCE = {
    COURSE: "it is next on the course already set",
    MODEL: "the model proposed it",
    RECALL: "it went well in a scene like this",
    ADJUSTER: "the adjuster proposed it after the failure",
    CRITIC: "it starts the best agenda that the critic found",
    RULES: "it gains the most each second",
}


@dataclass(frozen=True)
class AgendaMethod:
    """Decides by drafting a whole agenda and reviewing it. docs/reasoning.md gives the steps."""

    tolerance: float
    search_tries: int
    critic_rounds: int
    # Whether the model writes a whole agenda. If not, it picks only the first subgoal.
    model_writes: bool
    critics: Mapping[str, plugins.Critic] = field(default_factory=dict)

    async def decide(self, deliberation: Deliberation) -> Conclusion:
        lookahead = await deliberation.look_ahead()
        if deliberation.failed:
            deliberation.on_role("adjuster")
            draft = await generator.adjust(deliberation, lookahead, deliberation.failed)
        else:
            deliberation.on_role("generator")
            draft = await generator.draft(deliberation, lookahead, self.model_writes)
        draft = await _fill(deliberation, lookahead, draft)
        is_new = draft.source != COURSE
        if not deliberation.failed:
            draft = await generator.compare_with_recalled(deliberation, lookahead, draft)
        first_draft = lookahead.agenda(draft.source, draft.order)

        critic = Critic(deliberation, lookahead, self.tolerance)
        if self.critic_rounds:
            deliberation.on_role("critic")
            chosen, draft = await self._review(critic, draft, is_new)
        else:
            chosen = lookahead.first_leg(draft.order).option if draft.order else None
        options = tuple(lookahead.all_options())
        if chosen is None:
            grounds = "no draft passed the critic" if draft.order else ""
            return Conclusion(None, grounds, options=options)

        agenda = lookahead.agenda(draft.source, draft.order)
        runner_up_order = await deliberation.think(partial(critic.runner_up, draft.order))
        runner_up = lookahead.agenda("runner_up", runner_up_order)
        others = [runner_up]
        if first_draft.subgoals != agenda.subgoals:
            others.append(first_draft)
        return Conclusion(
            chosen,
            grounds=f"{_GROUNDS_BY_SOURCE[draft.source]}; {_comparison(agenda, runner_up)}",
            later=agenda.subgoals[1:],
            options=options,
            candidates=(agenda, *sorted(others, key=lambda other: -other.score)),
        )

    async def _review(
        self, critic: Critic, draft: Draft, is_new: bool
    ) -> tuple[Option | None, Draft]:
        """Review the draft until its first subgoal has a plan, or the rounds are used up.

        Return that subgoal's option, or None, and the last draft.
        """
        deliberation = critic.deliberation
        lookahead = critic.lookahead
        while deliberation.critic_rounds < self.critic_rounds:
            deliberation.critic_rounds += 1
            is_first_round = deliberation.critic_rounds == 1
            was_recalled = draft.source == RECALL
            effort = _NEW_AGENDA_EFFORT if is_first_round and is_new else 1
            draft = await critic.search_for_better(draft, effort * self.search_tries)
            has_left_course = draft.source != COURSE and not was_recalled
            if is_first_round and (is_new or has_left_course):
                draft = await critic.ask_model(draft)
            if not draft.order:
                break
            has_objection = critic.ask_plugins(self.critics, draft)
            if not has_objection:
                chosen = await deliberation.ground_first(lookahead, draft.order)
                if chosen:
                    return chosen, draft
            remaining = [task for task in draft.order if task in lookahead.tasks]
            source = draft.source if remaining[:1] == draft.order[:1] else CRITIC
            draft = await _fill(deliberation, lookahead, Draft(source, remaining))
        return None, draft


async def _fill(deliberation: Deliberation, lookahead: Lookahead, draft: Draft) -> Draft:
    """Extend a draft greedily, until the time is used or nothing more is worth doing."""
    work = partial(search.fill_greedily, lookahead.projector, lookahead.tasks, draft.order)
    return Draft(draft.source if draft.order else RULES, await deliberation.think(work))


def _comparison(agenda: Agenda, runner_up: Agenda) -> str:
    other = "waiting"
    if runner_up.subgoals:
        other = f"one that starts with '{runner_up.subgoals[0].description}'"
    text = f"the agenda scores {agenda.score:.2f}, and {other} scores {runner_up.score:.2f}"
    if round(runner_up.score, 2) > round(agenda.score, 2):
        text += ", which is not clearly better"
    return text
