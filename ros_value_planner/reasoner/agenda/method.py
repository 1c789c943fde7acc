"""The default method: the generator or the adjuster drafts an agenda, and the critic reviews it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from ros_value_planner import plugins
from ros_value_planner.messages.decisions import Agenda, Option
from ros_value_planner.reasoner.agenda import generator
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
from ros_value_planner.reasoner.lookahead.tasks import Task
from ros_value_planner.world.values.persona import weigh

# A new agenda gets this many times the search tries. A course has already been searched before.
_NEW_AGENDA_EFFORT = 5
# The critique names this many of the tasks that a draft has missed.
_MISSED_NAMED = 2
# This many of the best options are tried as the start of the runner-up.
_RUNNER_UP_STARTS = 8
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

    # A draft is kept unless another is better by this share of what an average subgoal scores.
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

        critic = _Critic(self, deliberation, lookahead)
        if self.critic_rounds:
            deliberation.on_role("critic")
            chosen, draft = await critic.review(draft, is_new=is_new)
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


@dataclass(frozen=True)
class _Critic:
    """Projects a draft, and raises points that the generator must answer.

    Each check records its points, and returns the draft after their answers.
    """

    method: AgendaMethod
    deliberation: Deliberation
    lookahead: Lookahead

    async def review(self, draft: Draft, *, is_new: bool) -> tuple[Option | None, Draft]:
        """Review the draft until its first subgoal has a plan, or the rounds are used up.

        Return that subgoal's option, or None, and the last draft.
        """
        deliberation = self.deliberation
        lookahead = self.lookahead
        while deliberation.critic_rounds < self.method.critic_rounds:
            deliberation.critic_rounds += 1
            is_first_round = deliberation.critic_rounds == 1
            was_recalled = draft.source == RECALL
            effort = _NEW_AGENDA_EFFORT if is_first_round and is_new else 1
            draft = await self._search_for_better(draft, effort * self.method.search_tries)
            has_left_course = draft.source != COURSE and not was_recalled
            if is_first_round and (is_new or has_left_course):
                draft = await self._ask_model(draft)
            if not draft.order:
                break
            has_objection = self._ask_plugins(draft)
            if not has_objection:
                chosen = await deliberation.ground_first(lookahead, draft.order)
                if chosen:
                    return chosen, draft
            remaining = [task for task in draft.order if task in lookahead.tasks]
            source = draft.source if remaining[:1] == draft.order[:1] else CRITIC
            draft = await _fill(deliberation, lookahead, Draft(source, remaining))
        return None, draft

    def runner_up(self, order: list[Task]) -> list[Task]:
        """Return the best order that starts with another task. It is empty if there is none."""
        first = self.lookahead.first_leg(order).tasks if order else ()
        starts = dict.fromkeys([*order[1:3], *self.lookahead.viable()[:_RUNNER_UP_STARTS]])
        trials = (self._starting_with(task, order) for task in starts if task not in first)
        others = (trial for trial in trials if trial[:1] != order[:1])
        return max(others, key=self.lookahead.score, default=[])

    async def _search_for_better(self, draft: Draft, tries: int) -> Draft:
        """Search for a better order, and take it if it is clearly better."""
        lookahead = self.lookahead
        add_critique = self.deliberation.add_critique
        best: list[Task] = await self.deliberation.think(
            partial(search.anneal, lookahead.projector, lookahead.tasks, draft.order, tries)
        )
        lead = lookahead.score(best) - lookahead.score(draft.order)
        if self._is_good_enough(draft, best):
            return draft
        missed = [task for task in best if task not in draft.order][:_MISSED_NAMED]
        if missed:
            purposes = "; ".join(dict.fromkeys(task.subgoal.purpose for task in missed))
            add_critique(f"missed: {purposes}", f"added, and the score rises by {lead:.2f}")
        else:
            add_critique("a better order exists", f"taken, as it is better by {lead:.2f}")
        if not best or not draft.order or draft.source == RULES:
            return Draft(CRITIC, best)
        own_first = draft.order[0]
        if own_first is best[0]:
            return Draft(draft.source, best)
        point = f"better first: {best[0].subgoal.description}"
        if draft.source != COURSE:
            amended = Draft(draft.source, self._starting_with(own_first, best))
            if self._is_good_enough(amended, best):
                add_critique(point, f"not clearly, so first {own_first.subgoal.description}")
                return amended
        add_critique(point, f"agreed, in place of: {own_first.subgoal.description}")
        return Draft(CRITIC, best)

    async def _ask_model(self, draft: Draft) -> Draft:
        """Ask the model what the draft has overlooked, and insert that if it costs little."""
        deliberation = self.deliberation
        lookahead = self.lookahead
        left_out = generator.first_of_each_rule(
            t for t in lookahead.viable() if t not in draft.order
        )
        proposal = ", then ".join(task.subgoal.description for task in draft.order[:3])
        pick = await generator.let_model_pick(
            deliberation, lookahead, "critic", left_out, proposal=proposal or "wait"
        )
        if pick is None:
            return draft
        deliberation.proposals += 1
        point = f"the model misses: {pick.subgoal.purpose}"
        order = await deliberation.think(
            partial(search.insert, lookahead.projector, draft.order, pick)
        )
        if order is None:
            deliberation.add_critique(point, "it does not fit")
            return draft
        if not self._is_good_enough(Draft(MODEL, order), draft.order):
            cost = lookahead.score(draft.order) - lookahead.score(order)
            deliberation.add_critique(point, f"left out, as making room would cost {cost:.2f}")
            return draft
        deliberation.add_critique(point, "added, at no clear cost")
        return Draft(draft.source if order[:1] == draft.order[:1] else CRITIC, order)

    def _ask_plugins(self, draft: Draft) -> bool:
        """Rule out what the installed critics object to, and return whether any objected."""
        deliberation = self.deliberation
        lookahead = self.lookahead
        has_objection = False
        for name, critic in self.method.critics.items():
            try:
                agenda = lookahead.agenda(draft.source, draft.order)
                objections = [
                    (lookahead.order_of([subgoal]), f"{name}: {point}")
                    for subgoal, point in critic(agenda, deliberation.situation)
                ]
            except Exception as error:  # a bug in another package must not stop the robot
                deliberation.report_fallback(f"the critic '{name}' failed: {error!r}")
                continue
            for tasks, point in objections:
                if tasks:
                    lookahead.rule_out(tasks[0], point)
                    deliberation.add_critique(point, f"dropped: {tasks[0].subgoal.description}")
                    has_objection = True
        return has_objection

    def _is_good_enough(self, draft: Draft, rival: list[Task]) -> bool:
        """Return whether `rival` is no better than the draft, within the tolerance."""
        rival_score = self.lookahead.score(rival)
        lead = rival_score - self.lookahead.score(draft.order)
        # The model's preference or a habit may reorder gains, but must never delay a hazard.
        is_preference = draft.source in (MODEL, RECALL)
        if is_preference and lead > 0 and self._averted(draft.order) < self._averted(rival) - 1e-9:
            return False
        return lead <= self.method.tolerance * abs(rival_score) / max(len(rival), 1)

    def _averted(self, order: list[Task]) -> float:
        return weigh(self.lookahead.agenda(MODEL, order).averted, self.deliberation.persona.weights)

    def _starting_with(self, task: Task, order: list[Task]) -> list[Task]:
        return search.fill_greedily(self.lookahead.projector, self.lookahead.tasks, [task, *order])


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
