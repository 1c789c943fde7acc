"""The default method: the generator or the adjuster drafts an agenda, and the critic reviews it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from ros_value_planner import plugins
from ros_value_planner.messages.decisions import Agenda, Option
from ros_value_planner.reasoner.agenda import generator
from ros_value_planner.reasoner.agenda.adjuster import adjusted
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
from ros_value_planner.reasoner.feasibility import rehearsed
from ros_value_planner.reasoner.lookahead import search
from ros_value_planner.reasoner.lookahead.outlook import Outlook

# A course has been searched for before, and a new agenda has not.
_FRESH_EFFORT = 5
_ORIGINS = {
    COURSE: "it is next on the course already set",
    MODEL: "the model proposed it",
    RECALL: "it went well in a scene like this",
    ADJUSTER: "the adjuster proposed it after the failure",
    CRITIC: "it starts the best agenda that the critic found",
    RULES: "it gains the most each second",
}


@dataclass(frozen=True)
class Agendas:
    tolerance: float
    search_tries: int
    critic_rounds: int
    model_writes: bool
    critics: Mapping[str, plugins.Critic] = field(default_factory=dict)

    async def decide(self, deliberation: Deliberation) -> Conclusion:
        outlook = await deliberation.look_ahead()
        if failed := deliberation.failed:
            deliberation.on_role("adjuster")
            draft = await adjusted(deliberation, outlook, failed)
        else:
            deliberation.on_role("generator")
            draft = await generator.draft(deliberation, outlook, self.model_writes)
        draft = await _filled(deliberation, outlook, draft)
        is_new = draft.source != COURSE
        if not failed:
            draft = await generator.with_experience(deliberation, outlook, draft)
        critic, first_draft = Critic(deliberation, outlook, self.tolerance), outlook.project(*draft)
        if self.critic_rounds:
            deliberation.on_role("critic")
            chosen, draft = await self._reviewed(critic, draft, is_new)
        else:
            chosen = outlook.first_of(draft.order).option if draft.order else None
        options = tuple(outlook.all_options())
        if chosen is None:
            grounds = "no draft passed the critic" if draft.order else ""
            return Conclusion(None, grounds, options=options)

        agenda = outlook.project(*draft)
        rival = outlook.project(
            "runner_up", await deliberation.think(partial(critic.runner_up, draft.order))
        )
        others = [rival, *([first_draft] if first_draft.subgoals != agenda.subgoals else [])]
        candidates = (agenda, *sorted(others, key=lambda other: -other.score))
        grounds = f"{_ORIGINS[draft.source]}; {_compared(agenda, rival)}"
        return Conclusion(chosen, grounds, agenda.subgoals[1:], options, candidates)

    async def _reviewed(
        self, critic: Critic, draft: Draft, is_new: bool
    ) -> tuple[Option | None, Draft]:
        deliberation, outlook = critic.deliberation, critic.outlook
        while deliberation.critic_rounds < self.critic_rounds:
            deliberation.critic_rounds += 1
            is_first_round = deliberation.critic_rounds == 1
            was_recalled = draft.source == RECALL
            effort = _FRESH_EFFORT if is_first_round and is_new else 1
            draft = await critic.seek_better(draft, effort * self.search_tries)
            if is_first_round and (is_new or not (draft.source == COURSE or was_recalled)):
                draft = await critic.ask_model(draft)
            if not draft.order:
                break
            if not critic.hear(self.critics, draft) and (
                chosen := await rehearsed(deliberation, outlook, draft.order)
            ):
                return chosen, draft
            left = [task for task in draft.order if task in outlook.tasks]
            source = draft.source if left[:1] == draft.order[:1] else CRITIC
            draft = await _filled(deliberation, outlook, Draft(source, left))
        return None, draft


async def _filled(deliberation: Deliberation, outlook: Outlook, draft: Draft) -> Draft:
    work = partial(search.filled, outlook.walker, outlook.tasks, draft.order)
    return Draft(draft.source if draft.order else RULES, await deliberation.think(work))


def _compared(agenda: Agenda, rival: Agenda) -> str:
    other = (
        f"one that starts with '{rival.subgoals[0].description}'" if rival.subgoals else "waiting"
    )
    close = (
        ", which is not clearly better" if round(rival.score, 2) > round(agenda.score, 2) else ""
    )
    return f"the agenda scores {agenda.score:.2f}, and {other} scores {rival.score:.2f}{close}"
