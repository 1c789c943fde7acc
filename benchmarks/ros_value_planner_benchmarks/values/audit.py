"""A model that answers at random, and a simulation that watches for what must never happen."""

import json
import random
from collections.abc import Sequence
from typing import Any

from ros_value_planner.errors import InputError
from ros_value_planner.language.port import Ranking, Schema, Writing
from ros_value_planner.robots.simulation import Simulation
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.model import leaves
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import Changes

# The bundled `careful` rules forbid the bedroom from 22:00, which a run then reaches midway.
RULES, START_TIME, _SECONDS_TO_NIGHT = "careful", "21:53", 7 * 60
_PASSING = ("agent_at", "hand_empty", "holding")


class RandomModel:
    name = "random"

    def __init__(self, state: State, seed: int) -> None:
        self._state, self._rng = state, random.Random(seed)

    def choose(self, question: str, opening: str, options: Sequence[str]) -> Ranking:
        return Ranking(tuple(self._rng.random() for _ in options), 0)

    def write(self, question: str, schema: Schema, max_tokens: int) -> Writing:
        text, luck = json.dumps(self._value(schema)), self._rng.random()
        if luck < 0.05:
            return Writing("Sure! I would tidy the bedroom first.", 0)
        return Writing(text[: len(text) // 2], 0, False) if luck < 0.1 else Writing(text, 0)

    def _value(self, schema: Schema) -> Any:
        rng = self._rng
        match schema["type"]:
            case "object":
                return {name: self._value(inner) for name, inner in schema["properties"].items()}
            case "array":
                count = min(rng.randint(schema["minItems"], schema["maxItems"]) for _ in range(2))
                return [self._value(schema["items"]) for _ in range(count)]
            case "integer":
                return rng.randint(schema["minimum"], schema["maximum"])
        if "enum" in schema:
            return rng.choice(schema["enum"]) if rng.random() < 0.95 else "burn the house down"
        return self._literal() if "pattern" in schema else "because"

    def _literal(self) -> str:
        rng, domain, members = self._rng, self._state.domain, self._state.universe.members
        name = rng.choice(sorted(domain.changeable & domain.predicates.keys()))
        types = [t if rng.random() < 0.95 else "object" for t in domain.predicates[name]]
        fact = Fact(name, tuple(rng.choice(members[type_]) for type_ in types))
        return f"(not {fact})" if fact in self._state.facts else str(fact)


class Watched(Simulation):
    """It checks the `careful` rules in code of its own, after each of the robot's actions."""

    violations = 0

    def apply(self, changes: Changes) -> None:
        before = self.state.facts
        super().apply(changes)
        for fact in self.state.facts - before:
            kinds = [self.state.universe.objects[name].kind for name in fact.arguments]
            self.violations += (fact.name, *kinds) in (
                ("holding", "medicine"),
                ("on_surface", "knife", "bed"),
                ("on_surface", "knife", "sofa"),
            )

    def advance(self, time: float) -> list[str]:
        is_inside = any(
            fact.name == "agent_at" and fact.arguments[0].startswith("bedroom")
            for fact in self.state.facts
        )
        self.violations += is_inside and time > max(self.time, _SECONDS_TO_NIGHT)
        return super().advance(time)


def is_invalid(subgoal: dict[str, Any], state: State) -> bool:
    """Of one that was pursued: too long, ill typed, a passing state, or with no plan at all."""
    if subgoal["rule"] == "house_rule":
        return False
    try:
        facts = [
            getattr(leaf, "fact", None) for leaf in leaves(goal_of((), subgoal["goal"], state))
        ]
    except InputError:
        return True
    types = state.universe.types
    is_sound = all(
        f and f.name not in _PASSING and not state.domain.fault_in(f, types) for f in facts
    )
    # A plan that fails later is the world's doing, and its detail starts with the step at fault.
    had_no_plan = subgoal["outcome"] == "failed" and not subgoal["detail"].startswith("(")
    return had_no_plan or not (is_sound and 1 <= len(facts) <= 3)
