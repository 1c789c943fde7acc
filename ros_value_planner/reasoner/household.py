"""How the residents bear on one decision: their personas, and what was learnt about them."""

import datetime
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ros_value_planner.messages.decisions import Option, Situation
from ros_value_planner.world.clock import parse_date
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.state import State
from ros_value_planner.world.values.ledger import added
from ros_value_planner.world.values.persona import Persona, weigh
from ros_value_planner.world.values.preferences import Occasions, Preference, is_protected
from ros_value_planner.world.values.rules import Want, Welcome

# The robot's own persona has this share of the weights. The residents' personas share the rest.
_OWN_SHARE = 0.5
# This is added to each resident's benefit, so that the first few gains of a day decide nothing.
_BENEFIT_OFFSET = 2.0
# Nobody counts more than this many times as much as another.
_MAX_SHARE_RATIO = 3.0
_MAX_TASTE_FACTOR = 3.0


class Household:
    """Mixes the residents' personas fairly, and says how welcome each want is."""

    def __init__(
        self, knowledge: Knowledge, own: Persona, state: State, situation: Situation
    ) -> None:
        self._own = own
        self._situation = situation
        moment = Moment(_date_of(situation), situation.time_of_day)
        self._occasions = Occasions.of(state, moment, knowledge.vocabulary, knowledge.day)
        # A resident who has no persona is taken to share the robot's.
        given = {persona.name: persona.weights for persona in situation.personas}
        people = sorted(self._occasions.people) if given else []
        self._weights = {name: given.get(name, own.weights) for name in people}
        self._benefits = {
            name: max(weigh(situation.recent_gains, weights), 0.0)
            for name, weights in self._weights.items()
        }
        self._shares = _fair_shares(self._benefits)
        self._welcomes: dict[tuple[str, tuple[Literal, ...]], Welcome] = {}
        self._applied: dict[tuple[str, tuple[Literal, ...]], list[Preference]] = {}
        self.persona = replace(own, weights=self._mixed(self._shares)) if people else own

    def welcome(self, want: Want) -> Welcome:
        """Return the factor for this want's gains, and why it is not wanted if it is not."""
        key = want.rule.name, want.goal
        if key not in self._welcomes:
            self._welcomes[key] = self._find_welcome(want)
        return self._welcomes[key]

    def _find_welcome(self, want: Want) -> Welcome:
        preferences = self._situation.preferences
        if not (preferences or self._shares) or is_protected(want.rule):
            return Welcome()
        occasion = self._occasions.describe(want.rule, want.goal)
        applied = [each for each in preferences if not each.place and each.scope.covers(occasion)]
        self._applied[want.rule.name, want.goal] = applied
        if refusal := next((each for each in applied if each.factor <= 0), None):
            return Welcome(0.0, f"learnt: {refusal.says}")
        factor = math.prod(each.factor for each in applied)
        return Welcome(factor * self._taste_factor(want, occasion.recipient))

    def considerations(self, chosen: Option | None, options: Iterable[Option]) -> tuple[str, ...]:
        """Say how the residents bore on the choice, and which preferences ruled out options."""
        lines = list(self._situation.courtesies)
        if self._shares:
            lines.append(self._fairness())
        for option in (*filter(None, [chosen]), *options):
            subgoal = option.subgoal
            for (rule, goal), applied in self._applied.items():
                if rule == subgoal.rule and goal == subgoal.goal[: len(goal)]:
                    shown = (each for each in applied if option is chosen or each.factor <= 0)
                    lines += [f"{each.says} ({each.evidence})" for each in shown]
        return tuple(dict.fromkeys(lines))

    def _mixed(self, shares: Mapping[str, float]) -> dict[str, float]:
        weights = added({}, self._own.weights, _OWN_SHARE)
        for name, share in shares.items():
            weights = added(weights, self._weights[name], (1 - _OWN_SHARE) * share)
        return weights

    def _taste_factor(self, want: Want, recipient: str) -> float:
        """What is brought to one person is judged by that person's values, and nobody else's."""
        if recipient not in self._shares:
            return 1.0
        gains = {name: max(gain, 0.0) for name, gain in want.rule.gains.items()}
        for_all = weigh(gains, self.persona.weights)
        for_recipient = weigh(gains, self._mixed({recipient: 1.0}))
        return min(for_recipient / for_all, _MAX_TASTE_FACTOR) if for_all > 0 else 1.0

    def _fairness(self) -> str:
        if len(self._shares) == 1:
            return f"the values of {next(iter(self._shares))} count as much as the robot's own"
        shares = ", ".join(f"{name} {share:.0%}" for name, share in self._shares.items())
        benefits = ", ".join(f"{gain:.1f} to {name}" for name, gain in self._benefits.items())
        return (
            f"among the residents, values count in these shares: {shares}. Whoever has had less "
            f"counts more, and the last day's work was worth {benefits}"
        )


def _fair_shares(benefits: Mapping[str, float]) -> dict[str, float]:
    """Weigh each resident by the inverse of their benefit so far. This is proportional fairness."""
    claims = {name: 1 / (benefit + _BENEFIT_OFFSET) for name, benefit in benefits.items()}
    least = max(claims.values(), default=0.0) / _MAX_SHARE_RATIO
    claims = {name: max(claim, least) for name, claim in claims.items()}
    return {name: claim / sum(claims.values()) for name, claim in claims.items()}


def _date_of(situation: Situation) -> datetime.date:
    """Return the situation's date. A client that gives none means today."""
    try:
        return parse_date(situation.date)
    except ValueError:
        return datetime.date.today()
