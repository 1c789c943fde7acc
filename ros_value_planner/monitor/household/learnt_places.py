"""Making the belief say that things belong where the household has shown that it keeps them."""

from collections.abc import Sequence

from ros_value_planner.errors import InputError
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.household.conclusions import Conclusion
from ros_value_planner.monitor.household.evidence import EvidenceFile
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.safety.violations import is_safe_goal
from ros_value_planner.world.state import State
from ros_value_planner.world.values.house_rules import breaches
from ros_value_planner.world.values.preferences import is_protected


class LearntPlaces:
    """Applies learnt places to the belief, and restores the earlier ones once they are gone."""

    def __init__(self, context: MonitorContext, words: Vocabulary, file: EvidenceFile) -> None:
        self._context = context
        self._words = words
        self._file = file

    def is_safe(self, place: Fact) -> bool:
        """Whether keeping the thing there would go against no rule that protects the home."""
        config = self._context.config
        belief = self._context.belief.state
        thing, holder = place.arguments
        if belief.domain.find_error(place, belief.universe.types):
            return False
        is_floor = place.name == self._words.on_top and (
            Fact(self._words.has_top, (holder,)) not in belief.facts
        )
        if is_floor or not is_safe_goal(config.safety_rules, belief, (Literal(place),)):
            return False
        there = self._as_if_at(place, belief)
        protected = [rule for rule in config.values.rules.values() if is_protected(rule)]
        if any(thing in want.binding.values() for want in config.values.wants(there, protected)):
            return False
        if any(thing in hazard.objects for hazard in config.safety_rules.hazards(there, 0.0)):
            return False
        try:
            bans = config.house_rules.bans(belief)
        except InputError:
            return False
        return set(breaches(bans, there)) <= set(breaches(bans, self._nowhere(thing, belief)))

    async def apply(self, conclusions: Sequence[Conclusion]) -> None:
        """Correct the belief wherever it differs from these conclusions."""
        belief = self._context.belief.state
        earlier = self._file.lessons.earlier_places
        learnt = self._learnt(conclusions, belief)
        wanted = {thing: facts for thing, facts in earlier.items() if thing not in learnt} | learnt
        if unrecorded := learnt.keys() - earlier.keys():
            earlier |= {thing: self._belonging(thing, belief) for thing in unrecorded}
            self._file.save()
        corrections = []
        for thing, facts in wanted.items():
            present = self._belonging(thing, belief)
            fitting = (f for f in facts if not belief.domain.find_error(f, belief.universe.types))
            corrections += [Literal(fact, False) for fact in present if fact not in facts]
            corrections += [Literal(fact) for fact in fitting if fact not in present]
        if corrections:
            await self._context.belief.correct(corrections)
        for thing in earlier.keys() - learnt.keys():
            del earlier[thing]
            self._file.save()

    def _learnt(self, conclusions: Sequence[Conclusion], belief: State) -> dict[str, list[Fact]]:
        words = self._words
        learnt = {}
        for conclusion in conclusions:
            if conclusion.place is None:
                continue
            holder = conclusion.place.arguments[-1]
            belongs = (
                words.belongs_in if conclusion.place.name == words.inside else words.belongs_on
            )
            for name, _, kind in belief.universe.objects.values():
                is_meant = conclusion.preference.scope.thing in (name, kind)
                if is_meant and self.is_safe(Fact(conclusion.place.name, (name, holder))):
                    learnt[name] = [Fact(belongs, (name, holder))]
        return learnt

    def _belonging(self, thing: str, state: State) -> list[Fact]:
        return _facts_about(thing, (self._words.belongs_on, self._words.belongs_in), state)

    def _nowhere(self, thing: str, state: State) -> State:
        places = _facts_about(thing, (self._words.on_top, self._words.inside), state)
        return state.with_literals(Literal(fact, False) for fact in places)

    def _as_if_at(self, place: Fact, state: State) -> State:
        """Return the state in which the thing is at this place, and belongs where it first did."""
        thing = place.arguments[0]
        present = self._belonging(thing, state)
        first = self._file.lessons.earlier_places.get(thing, present)
        literals = [*(Literal(fact, False) for fact in present), *map(Literal, (*first, place))]
        return self._nowhere(thing, state).with_literals(literals)


def _facts_about(thing: str, predicates: Sequence[str], state: State) -> list[Fact]:
    patterns = (Fact(name, (thing, "?at")) for name in predicates)
    return [each.bind(binding) for each in patterns for binding in state.join([each], {})]
