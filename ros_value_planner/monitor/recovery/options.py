"""The edges that lead on from a failure, with what each promises."""

from collections.abc import Collection, Iterator, Sequence

from ros_value_planner.messages.recovery import Edge, Remedy
from ros_value_planner.monitor.execution.dispatch import Trouble
from ros_value_planner.monitor.execution.plan_tracker import Itinerary
from ros_value_planner.monitor.recovery.error_matrix import Sign
from ros_value_planner.monitor.recovery.plan_repair import refitted, stand_ins
from ros_value_planner.monitor.recovery.policy import RecoveryContext, RecoveryOption
from ros_value_planner.planning.avoidance import takes_any_of
from ros_value_planner.world.facts import Amounts, Fact, Step

LEVELS = {Remedy.RETRY: 1, Remedy.REDO: 1, Remedy.SUBSTITUTE: 2, Remedy.REPLAN: 3}

# A way that does without the failed step: it has been checked, or is yet to be found.
_CHECKED_CHANCE, _UNPLANNED_CHANCE = 0.9, 0.75
# What a new plan is expected to add; and the delay that costs one half.
_REPLAN_SECONDS, _HALF_COST_SECONDS = 30.0, 60.0
_NAMED = 2
# A patch that adds more steps is most likely a detour that a new plan would not make.
_MAX_GROWTH = {Remedy.REDO: 1, Remedy.SUBSTITUTE: 2}


class Edges:
    def __init__(self, itinerary: Itinerary, trouble: Trouble, suspected: frozenset[Fact]) -> None:
        self._itinerary, self._trouble = itinerary, trouble
        self._run = run = itinerary.run
        trial, graph = trouble.trial, itinerary.graph
        self._entry = run.config.error_matrix.errors[trial.error] if trial else None
        self._action = None if trouble.index is None else graph.steps[trouble.index].action
        # The steps that would fail as this one did.
        self.implicated = run.lessons.implicated_by(trial) if trial else frozenset[Fact]()
        self._suspected = suspected
        is_intact = itinerary.review()[1] is None
        doubt = run.lessons.doubt(trial) if trial else float(bool(trouble.reply))
        repeats = run.lessons.repeats(trial) if trial else 0
        self.predicament = RecoveryContext(trouble.detail, doubt, repeats, is_intact)

    def ways(self, spent: Collection[bool]) -> list[RecoveryOption]:
        """`spent` has `avoids` for each kind of new plan that was asked for in vain."""
        is_intact = self.predicament.is_intact
        is_unseen = Sign.LOST_SIGHT in self._trouble.signs and not is_intact
        ways = []
        if (is_intact or is_unseen) and self._admits(Remedy.RETRY, False):
            ways.append(self._retry(is_unseen))
        for remedy, avoids in ((Remedy.REDO, False), (Remedy.SUBSTITUTE, True)):
            if (avoids or not is_intact) and self._admits(remedy, avoids):
                ways += [*self._refits(remedy, avoids)][:1]
        for avoids in (False, True):
            if avoids not in spent and self._admits(Remedy.REPLAN, avoids):
                text = "find another way" if avoids else "make a new plan"
                ways.append(self._way(Remedy.REPLAN, avoids, text, _REPLAN_SECONDS))
        return ways

    def _admits(self, remedy: Remedy, avoids: bool) -> bool:
        is_typical = self._entry is None or remedy in self._entry.remedies
        has_culprit = bool(self._trouble.trial or self._trouble.reply)
        if not is_typical or (avoids and not has_culprit):
            return False
        return self._run.config.recovery_policy.admits(remedy, avoids, self.predicament)

    def _retry(self, is_unseen: bool) -> RecoveryOption:
        settings = ", ".join(f"{name} {value:g}" for name, value in self._parameters()[0].items())
        text = "look again" if is_unseen else "try again"
        text = f"wait, and {text}" if self._entry and self._entry.wait else text
        return self._way(Remedy.RETRY, False, text + f" with {settings}" * bool(settings), 0.0)

    def _refits(self, remedy: Remedy, avoids: bool) -> Iterator[RecoveryOption]:
        itinerary, belief = self._itinerary, self._run.belief()
        graph, implicated = itinerary.graph, self.implicated
        avoided = self._suspected | implicated if avoids else self._suspected - implicated
        planned = [graph.steps[index] for index in graph.pending]
        others = stand_ins(self._action, belief) if avoids and self._action else ()
        for renaming in (dict[str, str](), *others):
            actions = refitted(graph, belief, avoided, renaming)
            if actions is None or len(actions) > len(planned) + _MAX_GROWTH[remedy]:
                continue
            steps = itinerary.scheduled(actions, belief)
            if not (takes_any_of(steps, avoided) or itinerary.flaw_in(steps, belief)):
                new = [str(a) for a in actions if a not in {step.action for step in planned}]
                text = f"do {' and '.join(new[:_NAMED])}" if new else "go on with the other steps"
                delay = max(_length(steps) - _length(planned), 0.0)
                yield self._way(
                    remedy, avoids, text + " instead" * (avoids and bool(new)), delay, steps
                )
                return

    def _parameters(self) -> tuple[Amounts, float]:
        trial = self._trouble.trial
        return self._run.lessons.other_parameters(trial) if trial else ({}, 1.0)

    def _way(
        self,
        remedy: Remedy,
        avoids: bool,
        description: str,
        seconds: float,
        steps: tuple[Step, ...] | None = None,
    ) -> RecoveryOption:
        entry, trial, doubt = self._entry, self._trouble.trial, self.predicament.doubt
        parameters, hope = ({}, 1.0) if avoids else self._parameters()
        wait = entry.wait if entry and not avoids else 0.0
        quality = _UNPLANNED_CHANCE if remedy is Remedy.REPLAN else _CHECKED_CHANCE
        if trial:
            quality = self._run.lessons.chance(remedy, trial, quality)
        if not avoids:
            quality *= hope * (1 - doubt)
        cost = (seconds + wait) / (seconds + wait + _HALF_COST_SECONDS)
        risk = entry.severity * doubt if entry and not avoids else 0.0
        edge = Edge(remedy, LEVELS[remedy], description, quality, cost, risk)
        return RecoveryOption(edge, avoids, steps, parameters, wait)


def _length(steps: Sequence[Step]) -> float:
    return sum(step.duration for step in steps)
