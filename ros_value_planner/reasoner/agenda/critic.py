"""The critic: it projects a draft, and raises points that the generator must answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from ros_value_planner import plugins
from ros_value_planner.reasoner.agenda.generator import (
    COURSE,
    CRITIC,
    MODEL,
    RECALL,
    RULES,
    Draft,
    model_pick,
    varied,
)
from ros_value_planner.reasoner.deliberation import Deliberation
from ros_value_planner.reasoner.lookahead import search
from ros_value_planner.reasoner.lookahead.outlook import Outlook
from ros_value_planner.reasoner.lookahead.tasks import Task
from ros_value_planner.world.values.persona import weigh

_MISSED_NAMED = 2
_RIVALS_TRIED = 8


@dataclass(frozen=True)
class Critic:
    """Each review gives the draft back as the generator's answer leaves it."""

    deliberation: Deliberation
    outlook: Outlook
    tolerance: float

    def _stands(self, draft: Draft, rival: list[Task]) -> bool:
        """Whether `rival` is not clearly better: by a share of what one of its subgoals brings."""
        outlook, weights = self.outlook, self.deliberation.persona.weights
        lead = outlook.score(rival) - outlook.score(draft.order)
        if draft.source in (MODEL, RECALL) and lead > 0:
            # The model's taste, or a habit, may reorder gains, but never keep a hazard waiting.
            own, other = (outlook.project(MODEL, order).averted for order in (draft.order, rival))
            if weigh(own, weights) < weigh(other, weights) - 1e-9:
                return False
        return lead <= self.tolerance * abs(outlook.score(rival)) / max(len(rival), 1)

    async def seek_better(self, draft: Draft, tries: int) -> Draft:
        outlook, answer = self.outlook, self.deliberation.answer
        best: list[Task] = await self.deliberation.think(
            partial(search.improved, outlook.walker, outlook.tasks, draft.order, tries)
        )
        lead = outlook.score(best) - outlook.score(draft.order)
        if self._stands(draft, best):
            return draft
        if missed := [task for task in best if task not in draft.order][:_MISSED_NAMED]:
            purposes = "; ".join(dict.fromkeys(task.subgoal.purpose for task in missed))
            answer(f"missed: {purposes}", f"room made, for an agenda better by {lead:.2f}")
        else:
            answer("a better order exists", f"taken, as it is better by {lead:.2f}")
        if not (best and draft.order) or draft.source == RULES:
            return Draft(CRITIC, best)
        held, rival = draft.order[0], best[0]
        if held is rival:
            return Draft(draft.source, best)
        point = f"better first: {rival.subgoal.description}"
        if draft.source != COURSE:
            amended = Draft(draft.source, self.starting_with(held, best))
            if self._stands(amended, best):
                answer(point, f"not clearly, so first {held.subgoal.description}")
                return amended
        answer(point, f"agreed, in place of: {held.subgoal.description}")
        return Draft(CRITIC, best)

    async def ask_model(self, draft: Draft) -> Draft:
        deliberation, outlook = self.deliberation, self.outlook
        left_out = varied(task for task in outlook.viable() if task not in draft.order)
        proposal = ", then ".join(task.subgoal.description for task in draft.order[:3])
        pick = await model_pick(
            deliberation, outlook, "critic", left_out, proposal=proposal or "wait"
        )
        if pick is None:
            return draft
        deliberation.proposals += 1
        point = f"the model misses: {pick.subgoal.purpose}"
        order = await deliberation.think(
            partial(search.inserted, outlook.walker, draft.order, pick)
        )
        if order is None:
            deliberation.answer(point, "it does not fit")
        elif not self._stands(Draft(MODEL, order), draft.order):
            cost = outlook.score(draft.order) - outlook.score(order)
            deliberation.answer(point, f"left out, as making room would cost {cost:.2f}")
        else:
            deliberation.answer(point, "room made, at no clear cost")
            return Draft(draft.source if order[:1] == draft.order[:1] else CRITIC, order)
        return draft

    def hear(self, critics: Mapping[str, plugins.Critic], draft: Draft) -> bool:
        """Whether any of them objects. What it objects to is ruled out."""
        deliberation, outlook, has_objection = self.deliberation, self.outlook, False
        for name, critic in critics.items():
            try:
                objections = critic(outlook.project(*draft), deliberation.situation)
                aimed = [(outlook.order_of([s])[:1], f"{name}: {point}") for s, point in objections]
            except Exception as error:  # another package's fault must not stop the robot
                deliberation.model.bus.report_fallback(f"the critic '{name}' failed: {error!r}")
                continue
            for tasks, point in aimed:
                for task in tasks:
                    outlook.rule_out(task, point)
                    deliberation.answer(point, f"dropped: {task.subgoal.description}")
                    has_objection = True
        return has_objection

    def runner_up(self, order: list[Task]) -> list[Task]:
        """The best of the agendas that start otherwise, or else to do nothing."""
        first = order[:1] and self.outlook.first_of(order).tasks
        rivals = dict.fromkeys([*order[1:3], *self.outlook.viable()[:_RIVALS_TRIED]])
        trials = (self.starting_with(task, order) for task in rivals if task not in first)
        others = (trial for trial in trials if trial[:1] != order[:1])
        return max(others, key=self.outlook.score, default=[])

    def starting_with(self, task: Task, order: list[Task]) -> list[Task]:
        return search.filled(self.outlook.walker, self.outlook.tasks, [task, *order])
