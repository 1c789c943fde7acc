"""One decision: the model proposes, the critic checks, and arithmetic has the last word."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ros_value_planner.messages.records import Critique, Option, Subgoal
from ros_value_planner.reasoning.advisor import Role
from ros_value_planner.reasoning.critic import Review

SHORTLIST = 5
MAX_REVIEWS = 4
MAX_REVIEWS_WITHOUT_A_PLAN = 8


class Pick(Protocol):
    async def __call__(
        self, role: Role, offered: Sequence[Option], proposal: Option | None = None
    ) -> Option | None:
        """The model's favourite among `offered`; None if it has nothing to say."""


@dataclass
class Deliberation:
    options: list[Option]
    pick: Pick
    review: Callable[[Option], Awaitable[Review]]
    on_stage: Callable[[str], None]
    # The model's proposal stands if its rate is within this share of the best.
    tolerance: float
    critique: list[Critique] = field(default_factory=list)
    _reviews: dict[Subgoal, Review] = field(default_factory=dict)

    async def decide(self, role: Role) -> Option | None:
        viable = [option for option in self.options if not option.objection]
        if not viable:
            return None
        shortlist = _distinct(viable)[:SHORTLIST]
        self.on_stage(role)
        proposal = await self.pick(role, shortlist)

        self.on_stage(Role.CRITIC)
        missed = None
        if proposal:
            others = [option for option in _distinct(viable) if option is not proposal]
            missed = await self.pick(Role.CRITIC, others[:SHORTLIST], proposal)
        for option in filter(None, (proposal, missed)):
            self._reviews[option.subgoal] = await self.review(option)
        await self._review_rivals(viable)

        chosen = self._best()
        if proposal:
            chosen = self._answer_for(self._reviews[proposal.subgoal], chosen)
        if missed and (overlooked := self._reviews[missed.subgoal]) is not chosen:
            point = f"overlooked: {missed.subgoal.purpose}"
            self.critique.append(Critique(point, _why_not(overlooked.option, chosen)))
        if chosen is None:
            return None
        self.critique += chosen.points
        return chosen.option

    def weighed(self, chosen: Option | None) -> list[Option]:
        """Every option, as last appraised: the chosen one, then the viable ones by rate."""
        latest = (
            self._reviews[option.subgoal].option if option.subgoal in self._reviews else option
            for option in self.options
        )
        return sorted(latest, key=lambda o: (o is not chosen, bool(o.objection), -o.rate))

    async def _review_rivals(self, viable: list[Option]) -> None:
        """Estimates are mostly optimistic, so stop at the first that a real plan already beats."""
        for count, option in enumerate(viable[:MAX_REVIEWS_WITHOUT_A_PLAN]):
            best = self._best()
            if best and (option.rate <= best.option.rate or count >= MAX_REVIEWS):
                return
            if option.subgoal not in self._reviews:
                self._reviews[option.subgoal] = await self.review(option)

    def _best(self) -> Review | None:
        sound = (review for review in self._reviews.values() if not review.option.objection)
        return max(sound, key=lambda review: review.option.rate, default=None)

    def _answer_for(self, proposal: Review, best: Review | None) -> Review | None:
        option = proposal.option
        if best and not option.objection and option.rate >= (1 - self.tolerance) * best.option.rate:
            if proposal is not best:
                point = (
                    f"to {best.option.subgoal.description} gains {best.option.rate:.2f} a minute"
                )
                self.critique.append(Critique(point, "close enough: the model's proposal stands"))
            return proposal
        point = f"the model proposed to {option.subgoal.description}"
        self.critique.append(Critique(point, _why_not(option, best)))
        return best


def _distinct(options: list[Option]) -> list[Option]:
    """The best option of each rule: a choice between two cups is no question for a model."""
    best: dict[str, Option] = {}
    for option in options:
        best.setdefault(option.subgoal.rule, option)
    return list(best.values())


def _why_not(option: Option, chosen: Review | None) -> str:
    if option.objection or chosen is None:
        return f"dropped: {option.objection}"
    return f"it can wait: {option.rate:.2f} a minute against {chosen.option.rate:.2f}"
