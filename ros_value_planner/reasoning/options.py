"""The options in a situation, and their worth: first estimated, then projected from a plan."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ros_value_planner.grounding.relaxation import Relaxation
from ros_value_planner.messages.records import Option, Situation, Subgoal
from ros_value_planner.values.ledger import Ledger, worth
from ros_value_planner.values.persona import Persona, weigh
from ros_value_planner.values.rules import Values, Want
from ros_value_planner.world.facts import Step
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import TRUE
from ros_value_planner.world.pddl.snippets import fill_in
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import successor

# Actions take longer than expected as often as not, and thinking takes time too.
_TIME_MARGIN = 1.25
NO_TIME_LEFT = "not enough time left"


def subgoal_for(want: Want) -> Subgoal:
    rule, binding = want.rule, want.binding
    return Subgoal(rule.name, want.goal, fill_in(rule.do, binding), fill_in(rule.because, binding))


def covers(subgoal: Subgoal, other: Subgoal) -> bool:
    """Whether `subgoal` is `other`, perhaps with some tidying up added."""
    return subgoal.rule == other.rule and set(other.goal) <= set(subgoal.goal)


class Appraiser:
    """Weighs subgoals for one persona in one situation."""

    def __init__(
        self, domain: Domain, values: Values, persona: Persona, situation: Situation
    ) -> None:
        self.state = situation.scene.state(domain)
        self._values = values
        self._persona = persona
        self._situation = situation

    def estimate_all(self) -> list[Option]:
        """Everything that would gain something, the best rate first."""
        relaxation, options = Relaxation(self.state), []
        settled = (
            "" if self._values.settle_when == TRUE else condition_text(self._values.settle_when)
        )
        for want in self._values.wants(self.state):
            gains = worth(want, self.state, self._situation.tallies.get(want.rule.name, 0.0))
            subgoal = replace(subgoal_for(want), condition=settled)
            if weigh(gains, self._persona.weights) > 0:
                options.append(self._option(subgoal, gains, relaxation.cost(subgoal.goal)))
        return sorted(options, key=lambda option: -option.rate)

    def project(self, subgoal: Subgoal, steps: Sequence[Step]) -> Option:
        """What this plan would really gain, with its side effects."""
        ledger = Ledger(self._values, self._situation.tallies)
        ledger.enter(self.state, self._outcome(steps))
        seconds = max((step.end for step in steps), default=0.0)
        return replace(self._option(subgoal, ledger.gains, seconds), planned=True)

    def loose_ends(self, steps: Sequence[Step]) -> list[Want]:
        """What this plan would leave open or running, the gravest first."""
        undone = self._values.met_between(self._outcome(steps), self.state)
        to_restore = [want for want in undone if want.rule.restore]
        return sorted(to_restore, key=lambda want: -sum(want.rule.gains.values()))

    def _outcome(self, steps: Sequence[Step]) -> State:
        state = self.state
        for step in steps:
            state = successor(state, step.action)
        return state

    def _option(self, subgoal: Subgoal, gains: dict[str, float], seconds: float) -> Option:
        gains = {dimension: gain for dimension, gain in gains.items() if abs(gain) > 1e-9}
        option = Option(subgoal, gains, weigh(gains, self._persona.weights), seconds)
        return replace(option, objection=self._objection_to(option))

    def _objection_to(self, option: Option) -> str:
        if any(covers(failed, option.subgoal) for failed in self._situation.set_aside):
            return "set aside after a failure"
        if math.isinf(option.seconds):
            return "no way to do it was found"
        if option.weighted_gain <= 0 or option.rate < self._persona.min_rate:
            return "not worth the time"
        if option.seconds * _TIME_MARGIN > self._situation.seconds_left:
            return NO_TIME_LEFT
        return ""
