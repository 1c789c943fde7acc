"""Noticing a new hazard, without the reasoner."""

from collections.abc import Callable, Iterator, Sequence

from ros_value_planner.execution.pursuit import Pursuit
from ros_value_planner.execution.run_state import RunState
from ros_value_planner.execution.safety import Errand
from ros_value_planner.memory.belief import fault_in
from ros_value_planner.messages import ports
from ros_value_planner.messages.records import Observation, Scene
from ros_value_planner.values.rules import Rule, Want
from ros_value_planner.world.facts import Literal


class Hazards:
    """Those that were there at the start, or were tried, are `known`, and left to the reasoner."""

    def __init__(
        self, run: RunState, pursuits: Sequence[Pursuit], alarm: Callable[[], None]
    ) -> None:
        rules = run.charter.values.rules.values() if run.limits.hazards_interrupt else ()
        self._rules = [rule for rule in rules if rule.interrupts]
        self._predicates = {literal.fact.name for rule in self._rules for literal in rule.goal}
        self._run = run
        self._pursuits = pursuits
        self._alarm = alarm
        self._glimpsed: Literal | None = None
        self.known = {want.goal for want in self.open()}
        if self._rules:
            # Not only the belief: this way the robot stops before scene_graph has caught up.
            run.bus.subscribe(ports.OBSERVATIONS, self._on_observation)
            run.scenes.listen(self._on_scene)

    async def worst_new(self) -> Want | None:
        if (glimpsed := self._glimpsed) is not None:
            run = self._run
            await run.scenes.arrives(
                lambda _: run.belief().holds(glimpsed), run.limits.effect_timeout
            )
            self._glimpsed = None
        pressing = filter(self._is_pressing, self._unknown())
        return max(pressing, key=lambda want: _urgency(want.rule), default=None)

    def unattended(self) -> list[Want]:
        """Those that the work in hand has made, and must not walk away from."""
        return [want for want in self._unknown() if self._is_planned(want)]

    def open(self) -> list[Want]:
        return (
            self._run.charter.values.wants(self._run.belief(), self._rules) if self._rules else []
        )

    def _unknown(self) -> list[Want]:
        wants = self.open()
        self.known.intersection_update(want.goal for want in wants)
        return [want for want in wants if want.goal not in self.known]

    def _is_planned(self, want: Want) -> bool:
        """As cooking turns a hob on, and off again."""
        return any(p.touches(literal.fact) for p in self._pursuits for literal in want.goal)

    def _is_pressing(self, want: Want) -> bool:
        """A spill does not call the robot away from a stove."""
        in_hand = {pursuit.subgoal.rule for pursuit in self._pursuits}
        rivals = (_urgency(rule) for rule in self._rules if rule.name in in_hand)
        is_free = in_hand.isdisjoint((Errand.RECHARGE, Errand.PUT_DOWN))
        is_worse = all(_urgency(want.rule) > rival for rival in rivals)
        is_wished = any(self._run.was_asked_for(Literal(f, not sign)) for f, sign in want.goal)
        return is_free and is_worse and not (is_wished or self._is_planned(want))

    def _on_scene(self, _: Scene) -> None:
        if any(map(self._is_pressing, self._unknown())):
            self._alarm()

    def _on_observation(self, observation: Observation) -> None:
        for literal in observation.literals:
            if literal.fact.name in self._predicates and next(self._made_by(literal), None):
                if not fault_in(observation, self._run.belief(), typed=False):
                    self._glimpsed = literal
                    self._alarm()
                return

    def _made_by(self, literal: Literal) -> Iterator[Want]:
        belief = self._run.belief()
        if belief.domain.fault_in(literal.fact, belief.universe.types) or belief.holds(literal):
            return
        after = belief.with_literals([literal])
        for rule in self._rules:
            for pattern, positive in rule.goal:
                if (
                    positive != literal.positive
                    and (seed := pattern.match(literal.fact, {})) is not None
                ):
                    wants = (
                        Want(rule, b) for b in after.bindings(rule.variables, rule.condition, seed)
                    )
                    yield from filter(self._is_pressing, wants)


def _urgency(rule: Rule) -> float:
    return sum(rule.loss.values())
