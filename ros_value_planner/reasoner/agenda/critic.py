"""The critic, which projects a draft and raises points that the generator must answer."""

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
    first_of_each_rule,
    let_model_pick,
)
from ros_value_planner.reasoner.deliberation import Deliberation
from ros_value_planner.reasoner.lookahead import search
from ros_value_planner.reasoner.lookahead.lookahead import Lookahead
from ros_value_planner.reasoner.lookahead.tasks import Task
from ros_value_planner.world.values.persona import weigh

# The critique names this many of the tasks that a draft has missed.
_MISSED_NAMED = 2
# This many of the best options are tried as the start of the runner-up.
_RUNNER_UP_STARTS = 8


@dataclass(frozen=True)
class Critic:
    """Reviews drafts. A review records its points, and returns the draft after their answers."""

    deliberation: Deliberation
    lookahead: Lookahead
    # A draft is kept unless another is better by this share of what an average subgoal scores.
    tolerance: float

    async def search_for_better(self, draft: Draft, tries: int) -> Draft:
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

    async def ask_model(self, draft: Draft) -> Draft:
        """Ask the model what the draft has overlooked, and insert that if it costs little."""
        deliberation = self.deliberation
        lookahead = self.lookahead
        left_out = first_of_each_rule(t for t in lookahead.viable() if t not in draft.order)
        proposal = ", then ".join(task.subgoal.description for task in draft.order[:3])
        pick = await let_model_pick(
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

    def ask_plugins(self, critics: Mapping[str, plugins.Critic], draft: Draft) -> bool:
        """Rule out what the installed critics object to, and return whether any objected."""
        deliberation = self.deliberation
        lookahead = self.lookahead
        has_objection = False
        for name, critic in critics.items():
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

    def runner_up(self, order: list[Task]) -> list[Task]:
        """Return the best order that starts with another task. It is empty if there is none."""
        first = self.lookahead.first_leg(order).tasks if order else ()
        starts = dict.fromkeys([*order[1:3], *self.lookahead.viable()[:_RUNNER_UP_STARTS]])
        trials = (self._starting_with(task, order) for task in starts if task not in first)
        others = (trial for trial in trials if trial[:1] != order[:1])
        return max(others, key=self.lookahead.score, default=[])

    def _is_good_enough(self, draft: Draft, rival: list[Task]) -> bool:
        """Return whether `rival` is no better than the draft, within the tolerance."""
        rival_score = self.lookahead.score(rival)
        lead = rival_score - self.lookahead.score(draft.order)
        # The model's preference or a habit may reorder gains, but must never delay a hazard.
        is_preference = draft.source in (MODEL, RECALL)
        if is_preference and lead > 0 and self._averted(draft.order) < self._averted(rival) - 1e-9:
            return False
        return lead <= self.tolerance * abs(rival_score) / max(len(rival), 1)

    def _averted(self, order: list[Task]) -> float:
        return weigh(self.lookahead.agenda(MODEL, order).averted, self.deliberation.persona.weights)

    def _starting_with(self, task: Task, order: list[Task]) -> list[Task]:
        return search.fill_greedily(self.lookahead.projector, self.lookahead.tasks, [task, *order])
